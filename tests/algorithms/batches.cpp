// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

/// Masks of `s.size` bits in all. The first few have guarded buffers of their own, and some are empty or absent.
template <class Scenario>
struct pieces {
  std::vector<bitspan::bit_span<typename Scenario::in_word const>> views;
  std::vector<int64_t> starts{0};
  model bits;

  explicit pieces(Scenario& s) {
    auto const pool = s.input();
    int64_t const usual = 2 + s.size / 3000 + s.random.any_scale(2 * s.size);
    while (length(bits) < s.size || s.random.below(2) == 0) {
      int64_t const step = s.random.below(50) == 0 ? s.random.any_scale(s.size + 1) : s.random.below(usual);
      int64_t const size = std::min(step, s.size - length(bits));
      int64_t const from = s.random.below(s.size - size + 1);
      model content = part(pool.bits, from, from + size);
      if (s.random.below(8) == 0) {
        views.push_back(pool.in().absent(size));
        content.assign(size, 1);
      } else if (views.size() < 6) {
        views.push_back(s.template another<typename Scenario::in_word>(content).in());
      } else {
        views.push_back(pool.in().slice(from, from + size));
      }
      bits.insert(bits.end(), content.begin(), content.end());
      starts.push_back(length(bits));
    }
  }
};

TEST_EVERYWHERE("concatenate", "[batches]") {
  for_each_scenario<TestType>([](auto& s) {
    pieces const in{s};
    auto const out = s.output(s.size);
    out.require_holds(in.bits, s.run(verb::concatenate{}, s.list(in.views), out.counted()));
  });
}

TEST_EVERYWHERE("count_each", "[batches]") {
  for_each_scenario<TestType>([](auto& s) {
    pieces const in{s};
    auto const counts = s.values(std::vector<int64_t>(in.views.size(), -7));
    s.run(verb::count_each{}, s.list(in.views), counts.out());
    counts.require_holds(tabulate<int64_t>(
        length(in.views), [&](int64_t i) { return ones(part(in.bits, in.starts[i], in.starts[i + 1])); }));
  });
}

TEST_EVERYWHERE("copy_each and fill_each on neighbours that share words", "[batches]") {
  for_each_scenario<TestType>([](auto& s) {
    pieces const in{s};
    auto const out = s.output(s.size);
    auto places = tabulate<decltype(out.out())>(
        length(in.views), [&](int64_t i) { return out.out().slice(in.starts[i], in.starts[i + 1]); });
    s.run(verb::copy_each{}, s.list(in.views), s.list(places));
    out.require_holds(in.bits);

    bool const value = s.random.below(2) == 0;
    model expected = in.bits;
    for (int64_t i = 0; i < length(places); ++i) {
      if (i % 3 == 2) {
        places[i] = {};
      } else {
        std::fill(expected.begin() + in.starts[i], expected.begin() + in.starts[i + 1], value);
      }
    }
    s.run(verb::fill_each{}, s.list(places), value);
    out.require_holds(expected);
  });
}

}  // namespace test
