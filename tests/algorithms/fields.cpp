// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

using bitspan::lsb_first;
using bitspan::msb_first;

struct has_odd_ones {
  BITSPAN_HOST_DEVICE bool operator()(uint64_t field) const { return bitspan::popcount(field) % 2 != 0; }
};

/// Random fields in exactly the words that hold them, with junk in the other bits of those.
template <class Scenario, class Order, class T>
struct some_fields {
  static constexpr bool is_msb_first = std::is_same_v<Order, msb_first>;
  using word = std::conditional_t<is_msb_first, uint8_t, typename Scenario::in_word>;
  int field_bits;
  int64_t phase;
  std::vector<T> values;
  std::vector<word> junk;

  explicit some_fields(Scenario& s)
      : field_bits{static_cast<int>(s.random.below(width<T> + 1))},
        phase{s.in_phase % width<word>},
        values{tabulate<T>(s.size / 2,
                           [&](int64_t) { return field_bits == 0 ? 0 : s.random.word() >> (64 - field_bits); })},
        junk{s.random.template values<word>(bits() == 0 ? 0 : (phase + bits() - 1) / width<word> + 1)} {}

  int64_t bits() const { return field_bits * length(values); }

  std::vector<word> packed() const {
    auto words = junk;
    for (int64_t at = 0; at < bits(); ++at) {
      int64_t const of_field = is_msb_first ? field_bits - 1 - at % field_bits : at % field_bits;
      int64_t const of_word = is_msb_first ? 7 - (phase + at) % 8 : (phase + at) % width<word>;
      uint64_t const bit = static_cast<uint64_t>(values[at / field_bits]) >> of_field & 1;
      word& holder = words[(phase + at) / width<word>];
      holder = static_cast<word>((holder & ~(uint64_t{1} << of_word)) | bit << of_word);
    }
    return words;
  }

  template <class Word>
  auto view(bitspan::span<Word> words) const {
    return bitspan::packed_span{bitspan::bit_span{words.data(), phase, phase + bits()}, field_bits, length(values),
                                Order{}};
  }
};

template <class Order, class T, class Scenario>
void require_both_ways(Scenario& s) {
  some_fields<Scenario, Order, T> const fields{s};
  auto const words = s.values(fields.junk);
  REQUIRE(s.run(verb::pack{}, s.values(fields.values).in(), fields.view(words.out())) == 0);
  words.require_holds(fields.packed());
  auto const values = s.values(std::vector<T>(fields.values.size(), 77));
  s.run(verb::unpack{}, fields.view(words.in()), values.out());
  values.require_holds(fields.values);
}

template <class Order, class Scenario>
void require_where(Scenario& s) {
  some_fields<Scenario, Order, uint64_t> const fields{s};
  auto const all = bitspan::where(fields.view(s.values(fields.packed()).in()), has_odd_ones{});
  int64_t const first = s.random.below(2) * s.random.below(all.size());
  auto const out = s.output(all.size() - first);
  out.require_holds(
      tabulate(all.size() - first, [&](int64_t i) { return __builtin_parityll(fields.values[first + i]); }),
      s.run(verb::copy{}, all.slice(first, all.size()), out.counted()));
}

TEST_EVERYWHERE("fields in Parquet's order", "[fields]") {
  for_each_scenario<TestType>([](auto& s) {
    require_both_ways<lsb_first, uint32_t>(s);
    require_where<lsb_first>(s);
  });
}

TEST_ON_EACH_EXECUTOR("fields in ORC's order", "[fields]") {
  for_each_scenario<TestType>([](auto& s) {
    require_both_ways<msb_first, int64_t>(s);
    require_where<msb_first>(s);
  });
}

struct value_at {
  bitspan::span<uint64_t const> values;
  BITSPAN_HOST_DEVICE uint64_t operator()(int64_t i) const { return values[i]; }
};

TEST_ON_EACH_EXECUTOR("fields from a function", "[fields]") {
  for_each_scenario<TestType>([](auto& s) {
    some_fields<TestType, msb_first, uint64_t> const fields{s};
    auto const words = s.values(fields.junk);
    REQUIRE(s.run(verb::pack_with{}, fields.view(words.out()), value_at{s.values(fields.values).in()}) == 0);
    words.require_holds(fields.packed());
  });
}

TEST_ON_PROCESSORS("fields of values of other widths", "[fields]") {
  for_each_scenario<TestType>([](auto& s) {
    require_both_ways<msb_first, std::int8_t>(s);
    require_both_ways<lsb_first, uint64_t>(s);
  });
}

TEST_ON_PROCESSORS("a predicate on fields selects values, beside a mask", "[fields]") {
  for_each_scenario<TestType>([](auto& s) {
    some_fields<std::decay_t<decltype(s)>, lsb_first, int32_t> const fields{s};
    auto const valid = s.input(s.random.bits(length(fields.values)));
    std::vector<int32_t> expected;
    for (int64_t const i : positions_of(valid.bits)) {
      if (fields.values[i] >= 3 && fields.values[i] < 1'000'000) expected.push_back(static_cast<int32_t>(i));
    }
    auto const out = s.values(std::vector<int32_t>(expected.size()));
    auto const wanted = bitspan::where(fields.view(s.values(fields.packed()).in()), bitspan::in_range{3, 1'000'000});
    REQUIRE(s.run(verb::to_indices{}, wanted & valid.in(), out.out()) == length(expected));
    out.require_holds(expected);
  });
}

TEST_ON_EACH_EXECUTOR("pack counts the values that are too wide", "[fields]") {
  TestType s;
  for (int const field_bits : {0, 1, 13, 31}) {
    auto values = std::vector<uint32_t>(1'000, (1U << field_bits) - 1);
    for (size_t i = 4; i < values.size(); i += 5) values[i] = ~0U;
    auto const out = s.output(1'000 * field_bits);
    run_with_room(s, 200, 0, verb::pack{}, s.values(values).in(), bitspan::packed_span{out.out(), field_bits, 1'000});
    out.require_holds(model(out.bits.size(), 1));
  }
}

}  // namespace test
