// SPDX-License-Identifier: Apache-2.0
#include <cmath>

#include "../support/scenarios.hpp"

namespace test {

/// A type of the user's, which a value converts to.
struct extent {
  int32_t low = INT32_MAX;
  int32_t high = INT32_MIN;
  int64_t count = 0;

  extent() = default;
  BITSPAN_HOST_DEVICE explicit extent(int32_t value) : low{value}, high{value}, count{1} {}
  bool operator==(extent const&) const = default;
};

struct widen {
  BITSPAN_HOST_DEVICE extent operator()(extent a, extent const& b) const {
    a.low = b.low < a.low ? b.low : a.low;
    a.high = b.high > a.high ? b.high : a.high;
    a.count += b.count;
    return a;
  }
};

TEST_ON_EACH_EXECUTOR("reduce to a type of the user's", "[reductions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const values = s.random.template values<int32_t>(s.size);
    extent expected;
    for (int64_t const i : positions_of(in.bits)) expected = widen{}(expected, extent{values[i]});
    REQUIRE(s.run(verb::reduce{}, in.in(), s.values(values).in(), extent{}, widen{}) == expected);
  });
}

TEST_ON_PROCESSORS("a floating-point sum is the same on every run, wherever its inputs lie", "[reductions]") {
  TestType s;
  s.where = layout::amid_junk;
  constexpr int64_t size = TestType::side_type::largest;
  auto const bits = tabulate(size, [&](int64_t) { return s.random.below(2); });
  auto const values = tabulate<float>(
      size, [&](int64_t i) { return bits[i] ? 1e3 / static_cast<double>(1 + s.random.any_scale(size)) : NAN; });
  double exact = 0;
  for (int64_t const i : positions_of(bits)) exact += values[i];
  auto const sum = [&] {
    return s.run(verb::reduce{}, s.template another<uint32_t>(bits).in(), s.values(values).in(), 0.0F, add{});
  };
  float const first = sum();
  REQUIRE(std::abs(first - exact) < 1e-2 * exact);
  for (int turn = 0; turn < 10; ++turn) REQUIRE(sum() == first);
}

}  // namespace test
