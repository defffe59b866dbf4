// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

/// Builds the index, and then asks it for every rank and every position, and one past each.
struct use_rank_index {
  template <class Index>
  struct query {
    Index index;
    bitspan::span<int64_t> ranks;
    bitspan::span<int64_t> positions;
    BITSPAN_HOST_DEVICE void operator()(int64_t i) const {
      ranks[i] = index.rank(i);
      positions[i] = index.select(i).value_or(-1);
    }
  };

  BITSPAN_CALLS_EITHER_SIDE
  template <class On, class Mask>
  BITSPAN_HOST_DEVICE void operator()(On const& on, Mask bits, bitspan::span<uint64_t> storage,
                                      bitspan::span<int64_t> ranks, bitspan::span<int64_t> positions) const {
    auto const index = bitspan::build_rank_index(on, bits, storage);
    on.for_each(ranks.ssize(), query<decltype(index)>{index, ranks, positions});
  }
};

TEST_EVERYWHERE("find_first and find_last, set and clear", "[searches]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    for (bool const value : {false, true}) {
      auto const found = positions_of(in.bits, value);
      REQUIRE(s.run(verb::find_first{}, in.in(), value).value_or(-1) == (found.empty() ? -1 : found.front()));
      REQUIRE(s.run(verb::find_last{}, in.in(), value).value_or(-1) == (found.empty() ? -1 : found.back()));
    }
    REQUIRE(s.run(verb::find_last{}, in.in().absent(s.size), true).value_or(-1) == s.size - 1);
    REQUIRE(!s.run(verb::find_first{}, in.in().absent(s.size), false).has_value());
  });
}

TEST_EVERYWHERE("any, all and none", "[searches]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    REQUIRE(s.run(verb::any{}, in.in()) == (ones(in.bits) > 0));
    REQUIRE(s.run(verb::all{}, in.in()) == (ones(in.bits) == s.size));
    REQUIRE(s.run(verb::none{}, in.in()) == (ones(in.bits) == 0));
  });
}

TEST_EVERYWHERE("equal sees any one bit", "[searches]") {
  for_each_scenario<TestType>([](auto& s) {
    using Word = typename TestType::in_word;
    auto const in = s.input();
    auto other = in.bits;
    REQUIRE(s.run(verb::equal{}, in.in(), s.template another<Word>(other).in()));
    REQUIRE(s.run(verb::equal{}, in.in(), in.in().absent(s.size)) == (ones(in.bits) == s.size));
    if (s.size == 0) return;
    int64_t const from_an_end = s.random.any_scale(s.size);
    other[s.random.below(2) == 0 ? from_an_end : s.size - 1 - from_an_end] ^= 1;
    REQUIRE(!s.run(verb::equal{}, in.in(), s.template another<Word>(other).in()));
  });
}

TEST_EVERYWHERE("select", "[searches]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const found = positions_of(in.bits);
    for (int64_t const rank :
         {int64_t{-1}, int64_t{0}, s.random.below(length(found)), length(found) - 1, length(found)}) {
      REQUIRE(s.run(verb::select{}, in.in(), rank).value_or(-1) ==
              (rank >= 0 && rank < length(found) ? found[rank] : -1));
    }
  });
}

TEST_EVERYWHERE("rank_index", "[searches]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const storage = s.values(s.random.template values<uint64_t>(bitspan::rank_index_words(s.size)));
    auto const ranks = s.values(std::vector<int64_t>(s.size + 1, -7));
    auto const positions = s.values(std::vector<int64_t>(s.size + 1, -7));
    s.run(use_rank_index{}, in.in(), storage.out(), ranks.out(), positions.out());
    int64_t before = 0;
    ranks.require_holds(tabulate<int64_t>(s.size + 1, [&](int64_t i) { return before += i > 0 && in.bits[i - 1]; }));
    auto found = positions_of(in.bits);
    found.resize(s.size + 1, -1);
    positions.require_holds(found);
  });
}

}  // namespace test
