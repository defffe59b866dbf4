// SPDX-License-Identifier: Apache-2.0
#include <limits>
#include <utility>

#include "../support/scenarios.hpp"

namespace test {

struct record_position {
  bitspan::span<int64_t> by_rank;
  BITSPAN_HOST_DEVICE void operator()(int64_t position, int64_t rank) const { by_rank[rank] += position; }
};

/// Mostly exact, else too little or too much.
int64_t room_for(dice& random, int64_t wanted) { return random.below(3) == 0 ? random.below(wanted + 40) : wanted; }

/// Positions below `size`, and some that are not.
template <class Index>
std::vector<Index> indices_into(dice& random, int64_t size, int64_t n) {
  int64_t const nulls[] = {-1, size, size + 1, std::numeric_limits<Index>::min(),
                           static_cast<int64_t>(std::numeric_limits<Index>::max())};
  return tabulate<Index>(n,
                         [&](int64_t) { return random.below(8) == 0 ? nulls[random.below(5)] : random.below(size); });
}

template <class T>
std::vector<T> kept(model const& bits, std::vector<T> const& values, std::vector<T> rest) {
  auto const found = positions_of(bits);
  for (size_t i = 0; i < std::min(found.size(), rest.size()); ++i) rest[i] = values[found[i]];
  return rest;
}

template <class T>
std::vector<T> expanded(model const& bits, std::vector<T> const& values) {
  size_t rank = 0;
  return tabulate<T>(length(bits), [&](int64_t i) { return bits[i] && rank < values.size() ? values[rank++] : T{}; });
}

TEST_EVERYWHERE("to_indices and for_each_set_bit", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    int64_t const room = room_for(s.random, ones(in.bits));
    std::vector<int32_t> const before(room, -7);
    auto const out = s.values(before);
    run_with_room(s, ones(in.bits), room, verb::to_indices{}, in.in(), out.out());
    out.require_holds(kept(in.bits, tabulate<int32_t>(s.size, [](int64_t i) { return i; }), before));

    auto const visited = s.values(std::vector<int64_t>(ones(in.bits)));
    REQUIRE(s.run(verb::for_each_set_bit{}, in.in(), record_position{visited.out()}) == ones(in.bits));
    visited.require_holds(positions_of(in.bits));
  });
}

struct record_rank {
  bitspan::span<int64_t> by_position;
  BITSPAN_HOST_DEVICE void operator()(int64_t position, int64_t rank, bool is_set) const {
    by_position[position] += 1 + 2 * rank + is_set;
  }
};

TEST_ON_EACH_EXECUTOR("for_each_bit", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const visited = s.values(std::vector<int64_t>(s.size));
    REQUIRE(s.run(verb::for_each_bit{}, in.in(), record_rank{visited.out()}) == ones(in.bits));
    int64_t rank = 0;
    visited.require_holds(
        tabulate<int64_t>(s.size, [&](int64_t i) { return 1 + 2 * (rank += in.bits[i]) - in.bits[i]; }));
  });
}

struct take_bit {
  bitspan::bit_span<uint32_t> waiting;
  record_position record;
  BITSPAN_HOST_DEVICE void operator()(int64_t position, int64_t rank) const {
    bitspan::clear_bit(waiting.words(), waiting.begin_bit() + position);
    record(position, rank);
  }
};

TEST_ON_PROCESSORS("for_each_set_bit may clear each bit that it is given", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const mask = s.output(s.size);
    auto const visited = s.values(std::vector<int64_t>(ones(mask.bits)));
    s.run(verb::for_each_set_bit{}, mask.out(), take_bit{mask.out(), {visited.out()}});
    visited.require_holds(positions_of(mask.bits));
    mask.require_holds(model(s.size));
  });
}

TEST_EVERYWHERE("gather", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input(s.random.bits(s.random.below(2 * s.size)));
    auto const map = indices_into<int32_t>(s.random, length(in.bits), s.size);
    auto const out = s.output(s.size);
    out.require_holds(
        tabulate(s.size, [&](int64_t i) { return map[i] >= 0 && map[i] < length(in.bits) && in.bits[map[i]]; }),
        s.run(verb::gather{}, in.in(), s.values(map).in(), out.counted()));
  });
}

TEMPLATE_TEST_CASE("gather at the ends of an index type", "[selections]", int8_t, uint8_t, int16_t, uint32_t,
                   uint64_t) {
  for_each_scenario<whole_processor>([](auto& s) {
    auto const in = s.input();
    auto const map = indices_into<TestType>(s.random, s.size, 70);
    auto const out = s.output(length(map));
    auto const expected = tabulate(length(map), [&](int64_t i) {
      return std::cmp_greater_equal(map[i], 0) && std::cmp_less(map[i], s.size) && in.bits[map[i]];
    });
    out.require_holds(expected, s.run(verb::gather{}, in.in(), s.values(map).in(), out.counted()));
  });
}

TEST_EVERYWHERE("scatter and from_indices", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto map = indices_into<int64_t>(s.random, s.size, s.random.below(s.size + 2));
    std::sort(map.begin(), map.begin() + s.random.below(length(map) + 1));  // So that neighbours share words.
    auto const out = s.output(s.size);
    auto const wanted = s.random.bits(s.size);  // Writes to one position agree, so that their order is free.
    auto const is_valid = [&](int64_t index) { return index >= 0 && index < s.size; };
    auto const in = s.input(tabulate(length(map), [&](int64_t i) { return !is_valid(map[i]) || wanted[map[i]]; }));
    model scattered = out.bits;
    model named(s.size, 0);
    for (int64_t const index : map) {
      if (is_valid(index)) scattered[index] = wanted[index], named[index] = 1;
    }
    out.require_holds(scattered, s.run(verb::scatter{}, in.in(), s.values(map).in(), out.counted()));
    out.require_holds(named, s.run(verb::from_indices{}, s.values(map).in(), out.counted()));
  });
}

template <class T, class Scenario>
void require_moves_of(Scenario& s) {
  auto const in = s.input();
  auto const all = s.random.template values<T>(s.size);
  auto const few = s.random.template values<T>(room_for(s.random, ones(in.bits)));
  auto const compacted = s.values(few);
  run_with_room(s, ones(in.bits), length(few), verb::compact{}, in.in(), s.values(all).in(), compacted.out());
  compacted.require_holds(kept(in.bits, all, few));
  auto const spread = s.values(all);
  run_with_room(s, ones(in.bits), length(few), verb::expand{}, in.in(), s.values(few).in(), spread.out());
  spread.require_holds(expanded(in.bits, few));
}

TEST_ON_PROCESSORS("scatter of a crowd of writes to a few bytes", "[selections]") {
  TestType s;
  auto const in = s.input(tabulate(100'000, [&](int64_t i) { return i % 20 < 10 ? s.random.below(2) : i % 2; }));
  auto const out = s.template another<uint8_t>(model(20, 0));
  s.run(verb::scatter{}, in.in(), s.values(tabulate<int32_t>(100'000, [](int64_t i) { return i % 20; })).in(),
        out.out());
  s.run(verb::fill{}, out.out().slice(0, 10), false);  // Any of their writes may have won.
  out.require_holds(tabulate(20, [](int64_t i) { return i >= 10 && i % 2 != 0; }));
}

TEST_EVERYWHERE("compact and expand of values", "[selections]") {
  for_each_scenario<TestType>([](auto& s) { require_moves_of<typename TestType::out_word>(s); });
}

TEST_ON_PROCESSORS("compact and expand of values of 2 bytes", "[selections]") {
  for_each_scenario<TestType>([](auto& s) { require_moves_of<int16_t>(s); });
}

template <class T>
struct three_of {
  T a, b, c;
};

template <class T, class Scenario>
void require_moves_of_triples(Scenario& s) {
  using triple = three_of<T>;
  auto const in = s.input();
  auto const numbered = [](int64_t i) { return triple{1, static_cast<T>(i), static_cast<T>(i >> 8)}; };
  auto const all = tabulate<triple>(s.size, numbered);
  auto const few = kept(in.bits, all, std::vector<triple>(ones(in.bits)));
  auto const compacted = s.values(std::vector<triple>(few.size()));
  REQUIRE(s.run(verb::compact{}, in.in(), s.values(all).in(), compacted.out()) == length(few));
  compacted.require_holds(few);
  auto const spread = s.values(all);
  REQUIRE(s.run(verb::expand{}, in.in(), compacted.in(), spread.out()) == length(few));
  spread.require_holds(expanded(in.bits, few));
}

TEST_ON_EACH_EXECUTOR("compact and expand of values of 3 and 12 bytes", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    require_moves_of_triples<uint8_t>(s);
    if (s.size <= 2'900'000) require_moves_of_triples<int32_t>(s);  // More would not fit in an arena.
  });
}

TEST_EVERYWHERE("compact and expand of bits", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    using Word = typename TestType::in_word;
    auto const in = s.input();
    int64_t const room = room_for(s.random, ones(in.bits));
    auto const all = s.template another<Word>(s.random.bits(s.size));
    auto const compacted = s.output(room);
    run_with_room(s, ones(in.bits), room, verb::compact{}, in.in(), all.in(), compacted.out());
    compacted.require_holds(kept(in.bits, all.bits, model(room, 0)));
    auto const few = s.template another<Word>(s.random.bits(room));
    auto const spread = s.output(s.size);
    run_with_room(s, ones(in.bits), room, verb::expand{}, in.in(), few.in(), spread.out());
    spread.require_holds(expanded(in.bits, few.bits));
  });
}

TEST_CASE("selections of masks that give each warp a long part", "[selections]") {
  whole_processor s;
  s.in_phase = 13;
  s.size = whole_processor::side_type::largest * 10;
  // Stretches of every density, from none to all.
  auto const in =
      s.input(tabulate(s.size, [&](int64_t i) { return s.random.below(1'000) < (1 << i / 50'000 % 11) - 1; }));
  auto const all = s.random.values<uint8_t>(s.size);
  auto const few = kept(in.bits, all, std::vector<uint8_t>(ones(in.bits)));
  auto const compacted = s.values(std::vector<uint8_t>(few.size()));
  s.run(verb::compact{}, in.in(), s.values(all).in(), compacted.out());
  compacted.require_holds(few);
  auto const spread = s.values(all);
  s.run(verb::expand{}, in.in(), compacted.in(), spread.out());
  spread.require_holds(expanded(in.bits, few));
  auto const odd = s.another<uint32_t>(tabulate(s.size, [&](int64_t i) { return all[i] % 2; }));
  auto const out = s.another<uint8_t>(model(s.size, 1));
  s.run(verb::compact{}, in.in(), odd.in(), out.out());
  out.require_holds(kept(in.bits, odd.bits, model(s.size, 0)));
}

TEST_ON_PROCESSORS("compact of bits clears a destination far longer than its mask", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const all = s.template another<uint32_t>(s.random.bits(s.size));
    auto const out = s.output(s.size + 3000);
    REQUIRE(s.run(verb::compact{}, in.in(), all.in(), out.out()) == ones(in.bits));
    out.require_holds(kept(in.bits, all.bits, model(s.size + 3000, 0)));
  });
}

}  // namespace test
