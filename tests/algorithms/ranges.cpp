// SPDX-License-Identifier: Apache-2.0
//
// The executors' own operations on ranges of indices.
#include <numeric>

#include "../support/scenarios.hpp"

namespace test {

struct element {
  bitspan::span<int32_t const> values;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const { return values[i]; }
};

struct add_to {
  bitspan::span<int64_t> out;
  BITSPAN_HOST_DEVICE void operator()(int64_t i, int64_t before = 1, int64_t value = 0) const {
    out[i] += before + value;
  }
};

/// Adds one to each of `out`, and then the running sum of the values. Returns their total.
struct visit_and_scan {
  BITSPAN_CALLS_EITHER_SIDE
  template <class On>
  BITSPAN_HOST_DEVICE auto operator()(On const& on, element value, add_to add) const {
    on.for_each(add.out.ssize(), add);
    return on.exclusive_scan(add.out.ssize(), value, add);
  }
};

struct sum {
  BITSPAN_CALLS_EITHER_SIDE
  template <class On>
  BITSPAN_HOST_DEVICE auto operator()(On const& on, element value) const {
    return on.sum(value.values.ssize(), value);
  }
};

TEST_EVERYWHERE("for_each, exclusive_scan and sum", "[ranges]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const numbers = s.random.template values<int32_t>(s.size);
    std::vector<int64_t> expected(s.size);
    std::inclusive_scan(numbers.begin(), numbers.end(), expected.begin(), std::plus{}, int64_t{1});
    int64_t const total = std::accumulate(numbers.begin(), numbers.end(), int64_t{0});
    element const value{s.values(numbers).in()};
    auto const out = s.values(std::vector<int64_t>(s.size));
    REQUIRE(s.run(visit_and_scan{}, value, add_to{out.out()}) == total);
    out.require_holds(expected);
    REQUIRE(s.run(sum{}, value) == total);
  });
}

/// Each index tries for one of a few bits, and counts 1 if it was the first.
struct claim {
  bitspan::bit_span<uint32_t> seen;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const { return !seen.test_and_set(i % seen.size()); }
};

struct count_claims {
  BITSPAN_CALLS_EITHER_SIDE
  template <class On>
  BITSPAN_HOST_DEVICE auto operator()(On const& on, claim f) const {
    return on.sum(50 * f.seen.size(), f);
  }
};

TEST_ON_PROCESSORS("test_and_set gives each clear bit to one caller", "[ranges]") {
  TestType s;
  s.out_phase = 13;
  auto const seen = s.output(3'000);
  REQUIRE(s.run(count_claims{}, claim{seen.out()}) == 3'000 - ones(seen.bits));
  seen.require_holds(model(3'000, 1));
}

}  // namespace test
