// SPDX-License-Identifier: Apache-2.0
//
// Expressions, and a user's own source, in place of a mask.
#include <numeric>

#include "../support/scenarios.hpp"

namespace test {

/// The bits of a mask from its last to its first. It uses only what the docs give a user.
template <class Word>
struct reversed {
  bitspan::bit_span<Word const> bits;

  BITSPAN_HOST_DEVICE int64_t size() const { return bits.size(); }
  BITSPAN_HOST_DEVICE uint64_t word(int64_t position) const {
    uint64_t word = ~uint64_t{0};  // What lies past the end must not matter.
    for (int i = 0; i < 64 && position + i < size(); ++i) word ^= uint64_t{!bits[size() - 1 - position - i]} << i;
    return word;
  }
  template <class F>
  BITSPAN_HOST_DEVICE void for_each_view(F const& f) const {
    f(bits);
  }
};

template <class Mask>
struct modelled {
  Mask mask;
  model bits;
};

/// `a & ~b | where(values, in_range)`, on mixed words, with `b` sometimes absent.
template <class Scenario>
auto with_values(Scenario& s) {
  auto const a = s.input();
  auto const b = s.template another<uint64_t>(s.random.bits(s.size));
  auto const chosen = s.random.bits(s.size);
  auto const values =
      s.values(tabulate<int32_t>(s.size, [&](int64_t i) { return chosen[i] ? i % 90 - 40 : 50 + i % 7; }));
  bool const absent = s.random.below(5) == 0;
  auto const mask =
      (a.in() & ~(absent ? b.in().absent(s.size) : b.in())) | bitspan::where(values.in(), bitspan::in_range{-40, 50U});
  return modelled<decltype(mask)>{
      mask, tabulate(s.size, [&](int64_t i) { return (a.bits[i] && !absent && !b.bits[i]) || chosen[i]; })};
}

template <class Scenario>
auto with_users_source(Scenario& s) {
  auto const a = s.input();
  auto const b = s.template another<uint32_t>(s.random.bits(s.size));
  auto const mask = reversed<typename Scenario::in_word>{a.in()} ^ b.in();
  return modelled<decltype(mask)>{mask,
                                  tabulate(s.size, [&](int64_t i) { return a.bits[s.size - 1 - i] != b.bits[i]; })};
}

template <class Scenario, class Mask>
void require_stored_counted_and_listed(Scenario& s, modelled<Mask> const& in) {
  auto const out = s.output(s.size);
  out.require_holds(in.bits, s.run(verb::copy{}, in.mask, out.counted()));
  int64_t const begin = s.random.below(s.size + 1);
  REQUIRE(s.run(verb::count{}, in.mask.slice(begin, s.size)) == ones(part(in.bits, begin, s.size)));
  auto const found = s.values(std::vector<int64_t>(ones(in.bits)));
  REQUIRE(s.run(verb::to_indices{}, in.mask, found.out()) == ones(in.bits));
  found.require_holds(positions_of(in.bits));
}

TEST_ON_EACH_EXECUTOR("an expression on every executor", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) { require_stored_counted_and_listed(s, with_values(s)); });
}

template <class Scenario, class Mask>
void require_searches(Scenario& s, modelled<Mask> const& in) {
  auto const set = positions_of(in.bits);
  auto const clear = positions_of(in.bits, false);
  REQUIRE(s.run(verb::find_first{}, in.mask, true).value_or(-1) == (set.empty() ? -1 : set.front()));
  REQUIRE(s.run(verb::find_last{}, in.mask, false).value_or(-1) == (clear.empty() ? -1 : clear.back()));
  REQUIRE(s.run(verb::select{}, in.mask, length(set) / 2).value_or(-1) == (set.empty() ? -1 : set[set.size() / 2]));
  std::vector<int32_t> const offsets{0, static_cast<int32_t>(s.size / 3), static_cast<int32_t>(s.size)};
  auto const counts = s.values(std::vector<int64_t>(2));
  s.run(verb::segmented_count{}, in.mask, s.values(offsets).in(), counts.out());
  counts.require_holds({ones(part(in.bits, 0, offsets[1])), ones(part(in.bits, offsets[1], s.size))});
}

template <class Scenario, class Mask>
void require_selections(Scenario& s, modelled<Mask> const& in) {
  auto const set = positions_of(in.bits);
  auto const numbers = s.values(tabulate<int64_t>(s.size, [](int64_t i) { return i; }));
  auto const kept = s.values(std::vector<int64_t>(set.size()));
  s.run(verb::compact{}, in.mask, numbers.in(), kept.out());
  kept.require_holds(set);
  REQUIRE(s.run(verb::reduce{}, in.mask, numbers.in(), int64_t{0}, add{}) ==
          std::accumulate(set.begin(), set.end(), int64_t{0}));
  s.run(verb::fill_where_clear{}, in.mask, numbers.out(), -1);
  numbers.require_holds(tabulate<int64_t>(s.size, [&](int64_t i) { return in.bits[i] ? i : -1; }));

  auto const other = s.template another<uint32_t>(s.random.bits(s.size));
  auto const few = s.output(length(set));
  s.run(verb::compact{}, in.mask, ~other.in(), few.out());
  few.require_holds(tabulate(length(set), [&](int64_t i) { return !other.bits[set[i]]; }));
  auto const out = s.output(s.size);
  s.run(verb::expand{}, in.mask, ~few.in(), out.out());
  out.require_holds(tabulate(s.size, [&](int64_t i) { return in.bits[i] && other.bits[i]; }));
}

template <class Scenario, class Mask>
void require_conversions(Scenario& s, modelled<Mask> const& in) {
  auto const bools = s.values(model(s.size, 0xAA));
  s.run(verb::unpack{}, in.mask, bools.out());
  bools.require_holds(in.bits);
  std::vector<uint8_t> flipped((s.size + 7) / 8);
  auto const bytes = s.values(flipped);
  for (int64_t const i : positions_of(in.bits)) flipped[i / 8] |= static_cast<uint8_t>(0x80 >> i % 8);
  s.run(verb::to_msb_first{}, in.mask, bytes.out());
  bytes.require_holds(flipped);

  model const backward(in.bits.rbegin(), in.bits.rend());
  auto const map = s.values(tabulate<int32_t>(s.size, [&](int64_t i) { return s.size - 1 - i; }));
  auto const gathered = s.output(s.size);
  s.run(verb::gather{}, in.mask, map.in(), gathered.out());
  gathered.require_holds(backward);
  auto const scattered = s.output(s.size);
  s.run(verb::scatter{}, in.mask, map.in(), scattered.out());
  scattered.require_holds(backward);
  auto const doubled = s.output(2 * s.size);
  s.run(verb::spread{}, in.mask, s.values(tabulate<int32_t>(s.size + 1, [](int64_t i) { return 2 * i; })).in(),
        doubled.out());
  doubled.require_holds(tabulate(2 * s.size, [&](int64_t i) { return in.bits[i / 2]; }));
}

TEST_ON_PROCESSORS("an expression of values in each verb", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) {
    require_searches(s, with_values(s));
    require_selections(s, with_values(s));
    require_conversions(s, with_values(s));
  });
}

TEST_ON_PROCESSORS("a user's own source in the verbs", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) {
    require_stored_counted_and_listed(s, with_users_source(s));
    require_searches(s, with_users_source(s));
    auto const a = s.input();
    model const backward(a.bits.rbegin(), a.bits.rend());
    require_conversions(s, modelled<reversed<uint32_t>>{{a.in()}, backward});
  });
}

TEST_ON_PROCESSORS("compact of the values that its own mask tests, and an index of an expression", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const numbers = s.random.template values<int32_t>(s.size);
    std::vector<int32_t> positive;
    std::ranges::copy_if(numbers, std::back_inserter(positive), [](int32_t x) { return x > 0; });
    auto const values = s.values(numbers).in();
    auto const mask = bitspan::where(values, bitspan::in_range{1, INT64_MAX});
    auto const kept = s.values(std::vector<int32_t>(positive.size()));
    REQUIRE(s.run(verb::compact{}, mask, values, kept.out()) == length(positive));
    kept.require_holds(positive);

    auto const storage = s.values(std::vector<uint64_t>(bitspan::rank_index_words(s.size)));
    auto const selected = s.values(std::vector<int64_t>(positive.size()));
    s.run(select_and_rank{}, mask, storage.out(), selected.out());
    selected.require_holds(positions_of(tabulate(s.size, [&](int64_t i) { return numbers[i] > 0; })));
  });
}

TEST_ON_PROCESSORS("an expression reads its destination in place", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const out = s.output(s.size);
    auto const in = with_values(s);
    s.run(verb::copy{}, out.in() ^ in.mask, out.out());
    out.require_holds(tabulate(s.size, [&](int64_t i) { return out.bits[i] != in.bits[i]; }));
  });
}

template <class Word, int Count>
struct alignas(Count == 3 ? sizeof(Word) : Count * sizeof(Word)) several {
  Word words[Count];
};

/// Values are even multiples of 5, or odd ones. It notes any other, which must have come from outside the view.
struct is_odd_value {
  bitspan::span<int32_t> strays;
  template <class Word, int Count>
  BITSPAN_HOST_DEVICE bool operator()(several<Word, Count> const& value) const {
    if (value.words[0] % 5 != 0) strays[0] = 1;
    return value.words[Count - 1] % 2 != 0;
  }
};

template <class T, class Scenario>
void require_where_of(Scenario& s) {
  auto const bits = s.random.bits(s.size);
  auto const values = s.values(tabulate<T>(s.size, [&](int64_t i) {
    T value{};
    for (auto& word : value.words) word = bits[i] ? 15 : 10;
    return value;
  }));
  auto const strays = s.values(std::vector<int32_t>(1));
  auto const out = s.output(s.size);
  s.run(verb::copy{}, bitspan::where(values.in(), is_odd_value{strays.out()}), out.out());
  out.require_holds(bits);
  strays.require_holds({0});
}

TEST_ON_PROCESSORS("where takes values of any size, and sees none outside its view", "[expressions]") {
  for_each_scenario<TestType>([](auto& s) {
    require_where_of<several<uint8_t, 1>>(s);
    require_where_of<several<int16_t, 1>>(s);
    require_where_of<several<int64_t, 1>>(s);
    require_where_of<several<int32_t, 3>>(s);
    require_where_of<several<int64_t, 2>>(s);
  });
}

}  // namespace test
