// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

struct is_positive {
  bitspan::span<int32_t const> values;
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const { return values[i] > 0; }
};

/// Stores a group's worth of votes at a time, as a decoder would.
struct store_ballots {
  BITSPAN_CALLS_EITHER_SIDE
  template <class On, class Word>
  BITSPAN_HOST_DEVICE void operator()(On const& on, bitspan::span<uint8_t const> votes,
                                      bitspan::bit_span<Word> out) const {
    if constexpr (On::space != bitspan::memory_space::device) {
      for (int64_t base = 0; base < out.size(); base += on.size()) {
        int64_t const i = base + on.rank();
        bitspan::store_ballot(on, out, base, i >= out.size() || votes[i] != 0);
      }
    } else {
      on.for_each_warp((out.size() + 31) / 32, one_ballot<Word>{votes, out});
    }
  }

  template <class Word>
  struct one_ballot {
    bitspan::span<uint8_t const> votes;
    bitspan::bit_span<Word> out;
    template <class Warp>
    BITSPAN_HOST_DEVICE void operator()(Warp warp, int64_t tile) const {
      for (int64_t first = 32 * tile; first < 32 * tile + 32; first += warp.size()) {
        int64_t const i = first + warp.rank();
        bitspan::store_ballot(warp, out, first, i >= out.size() || votes[i] != 0);
      }
    }
  };
};

TEST_EVERYWHERE("pack_if", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const numbers = s.random.template values<int32_t>(s.size);
    auto const out = s.output(s.size);
    out.require_holds(tabulate(s.size, [&](int64_t i) { return numbers[i] > 0; }),
                      s.run(verb::pack_if{}, out.counted(), is_positive{s.values(numbers).in()}));
  });
}

TEST_EVERYWHERE("pack takes any byte but zero as true", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const bits = s.random.bits(s.size);
    auto const bools = s.values(tabulate(s.size, [&](int64_t i) { return bits[i] ? 1 + s.random.below(255) : 0; }));
    auto const out = s.output(s.size);
    out.require_holds(bits, s.run(verb::pack{}, bools.in(), out.counted()));
  });
}

TEST_EVERYWHERE("unpack", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const bools = s.values(model(s.size, 0xAA));
    s.run(verb::unpack{}, in.in(), bools.out());
    bools.require_holds(in.bits);
    s.run(verb::unpack{}, in.in().absent(s.size), bools.out());
    bools.require_holds(model(s.size, 1));
  });
}

TEST_CASE("unpack to more bools than a CPU's cache holds", "[conversions]") {
  whole_processor s;
  s.in_phase = 13;
  auto const in =
      s.input(tabulate(bitspan::detail::streaming_bits / 8 + 77, [](int64_t i) { return i % 67 % 3 == 0; }));
  auto const bools = s.values(model(in.bits.size(), 7));
  s.run(verb::unpack{}, in.in(), bools.out());
  bools.require_holds(in.bits);
}

TEST_EVERYWHERE("store_ballot at any bit", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const votes = s.random.bits(s.size);
    auto const out = s.output(s.size);
    s.run(store_ballots{}, s.values(votes).in(), out.out());
    out.require_holds(votes);
  });
}

TEST_EVERYWHERE("to_msb_first", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    std::vector<uint8_t> expected((s.size + 7) / 8);
    for (int64_t const i : positions_of(in.bits)) expected[i / 8] |= static_cast<uint8_t>(0x80 >> i % 8);
    auto const bytes = s.values(model(expected.size(), 0xAA));
    s.run(verb::to_msb_first{}, in.in(), bytes.out());
    bytes.require_holds(expected);
  });
}

TEST_EVERYWHERE("from_msb_first", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    int64_t const skip = s.random.below(2) * s.random.below(40);
    auto const bytes = s.random.template values<uint8_t>((skip + s.size + 7) / 8);
    auto const out = s.output(s.size);
    out.require_holds(tabulate(s.size, [&](int64_t i) { return bytes[(skip + i) / 8] >> (7 - (skip + i) % 8) & 1; }),
                      s.run(verb::from_msb_first{}, s.values(bytes).in(), out.counted(), skip));
  });
}

TEST_ON_PROCESSORS("the bit order flips in place", "[conversions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const before = s.random.template values<uint8_t>(s.size / 8);
    auto const bits = bits_of(before);
    auto flipped = before;
    overwrite(flipped, 0, tabulate(length(bits), [&](int64_t i) { return bits[i ^ 7]; }));
    auto const bytes = s.values(before);
    s.run(verb::to_msb_first{}, bitspan::bit_span{bytes.in()}, bytes.out());
    bytes.require_holds(flipped);
    s.run(verb::from_msb_first{}, bytes.in(), bitspan::bit_span{bytes.out()});
    bytes.require_holds(before);
  });
}

}  // namespace test
