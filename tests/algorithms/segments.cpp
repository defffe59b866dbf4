// SPDX-License-Identifier: Apache-2.0
#include <limits>

#include "../support/scenarios.hpp"

namespace test {

/// Ascending from 0 to `size`, with empty, tiny and huge steps.
std::vector<int32_t> ragged_offsets(dice& random, int64_t size) {
  int64_t const usual = 2 + random.any_scale(2 * size);
  std::vector<int32_t> offsets{0};
  while (offsets.back() < size || random.below(2) == 0) {
    int64_t const step = random.below(50) == 0 ? random.any_scale(size + 1) : random.below(usual);
    offsets.push_back(static_cast<int32_t>(std::min(offsets.back() + step, size)));
  }
  return offsets;
}

/// Overlapping, reversed and out of range.
std::vector<bitspan::segment<int64_t>> wild_segments(dice& random, int64_t size) {
  auto const end = [&] {
    int64_t const extremes[] = {std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()};
    return random.below(10) == 0 ? extremes[random.below(2)] : random.below(size + 10) - 5;
  };
  return tabulate<bitspan::segment<int64_t>>(random.below(12),
                                             [&](int64_t) { return bitspan::segment<int64_t>{end(), end()}; });
}

model clamped_part(model const& bits, bitspan::segment<int64_t> range) {
  int64_t const begin = std::clamp<int64_t>(range.begin, 0, length(bits));
  return part(bits, begin, std::clamp<int64_t>(range.end, begin, length(bits)));
}

template <class Segment>
model pushed_down(model const& parent, Segment const& segment, model child) {
  for (int64_t const i : positions_of(parent, false)) {
    for (int64_t k = std::max<int64_t>(segment(i).begin, 0); k < std::min(segment(i).end, length(child)); ++k)
      child[k] = 0;
  }
  return child;
}

TEST_EVERYWHERE("segmented_count, _any and _all by offsets", "[segments]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const offsets = ragged_offsets(s.random, s.size);
    auto const segments = s.values(offsets).in();
    int64_t const n = length(offsets) - 1;
    auto const expected =
        tabulate<int32_t>(n, [&](int64_t i) { return ones(part(in.bits, offsets[i], offsets[i + 1])); });
    auto const counts = s.values(std::vector<int32_t>(n, -7));
    s.run(verb::segmented_count{}, in.in(), segments, counts.out());
    counts.require_holds(expected);
    s.run(verb::segmented_count{}, in.in().absent(s.size), segments, counts.out());
    counts.require_holds(tabulate<int32_t>(n, [&](int64_t i) { return offsets[i + 1] - offsets[i]; }));
    if constexpr (sizeof(typename TestType::in_word) == 1) {  // They differ from the count only in what they store.
      auto const flags = s.values(model(n, 0xAA));
      s.run(verb::segmented_any{}, in.in(), segments, flags.out());
      flags.require_holds(tabulate(n, [&](int64_t i) { return expected[i] > 0; }));
      s.run(verb::segmented_all{}, in.in(), segments, flags.out());
      flags.require_holds(tabulate(n, [&](int64_t i) { return expected[i] == offsets[i + 1] - offsets[i]; }));
    }
  });
}

TEST_ON_PROCESSORS("segments are clamped, and reversed ones are empty", "[segments]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const pairs = wild_segments(s.random, s.size);
    auto const counts = s.values(std::vector<int64_t>(pairs.size(), -7));
    s.run(verb::segmented_count{}, in.in(), s.values(pairs).in(), counts.out());
    counts.require_holds(
        tabulate<int64_t>(length(pairs), [&](int64_t i) { return ones(clamped_part(in.bits, pairs[i])); }));

    auto const child = s.output(s.size);
    auto const parent = s.input(s.random.bits(length(pairs)));
    s.run(verb::push_down_nulls{}, parent.in(), s.values(pairs).in(), child.out());
    child.require_holds(pushed_down(parent.bits, [&](int64_t i) { return pairs[i]; }, child.bits));
  });
}

TEST_ON_PROCESSORS("offsets out of order and out of range", "[segments]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto offsets = ragged_offsets(s.random, s.size);
    for (int32_t& offset : offsets)
      offset += s.random.below(20) == 0 ? static_cast<int32_t>(s.random.below(41)) - 20 : 0;
    int64_t const n = length(offsets) - 1;
    auto const segment = [&](int64_t i) { return bitspan::segment<int64_t>{offsets[i], offsets[i + 1]}; };
    auto const counts = s.values(std::vector<int32_t>(n, -7));
    s.run(verb::segmented_count{}, in.in(), s.values(offsets).in(), counts.out());
    counts.require_holds(tabulate<int32_t>(n, [&](int64_t i) { return ones(clamped_part(in.bits, segment(i))); }));
    auto const parent = s.input(s.random.bits(n));
    auto const child = s.output(s.size);
    s.run(verb::push_down_nulls{}, parent.in(), s.values(offsets).in(), child.out());
    child.require_holds(pushed_down(parent.bits, segment, child.bits));
  });
}

TEST_CASE("long segments among tiny ones", "[segments]") {
  whole_processor s;
  for (int32_t const length : {140'000, 400'000}) {
    auto const in = s.input(tabulate(3 * length + 3'000, [&](int64_t) { return s.random.below(2); }));
    auto const offsets =
        tabulate<int32_t>(1'001, [=](int64_t i) { return 3 * i + length * ((i > 40) + (i > 41) + (i > 900)); });
    auto const counts = s.values(std::vector<int32_t>(1'000, -7));
    s.run(verb::segmented_count{}, in.in(), s.values(offsets).in(), counts.out());
    counts.require_holds(
        tabulate<int32_t>(1'000, [&](int64_t i) { return ones(part(in.bits, offsets[i], offsets[i + 1])); }));
  }
}

TEST_ON_PROCESSORS("enough short segments for each warp to take many together", "[segments]") {
  TestType s;
  s.in_phase = 13;
  s.out_phase = 7;
  for (int64_t const usual : {8, 200}) {
    std::vector<int32_t> offsets{0};
    while (offsets.back() < TestType::side_type::largest * (usual == 8 ? 1 : 6)) {
      int64_t const step = s.random.below(3'000) == 0 ? s.random.below(40'000) : s.random.below(usual);
      offsets.push_back(static_cast<int32_t>(offsets.back() + step));
    }
    int64_t const size = offsets.back();
    int64_t const n = length(offsets) - 1;
    std::swap(offsets[n / 2], offsets[n / 2 + 9]);
    auto const segment = [&](int64_t i) { return bitspan::segment<int64_t>{offsets[i], offsets[i + 1]}; };
    auto const in = s.input(tabulate(size, [&](int64_t) { return s.random.below(20) != 0; }));
    auto const counts = s.values(std::vector<int32_t>(n, -7));
    s.run(verb::segmented_count{}, in.in(), s.values(offsets).in(), counts.out());
    counts.require_holds(tabulate<int32_t>(n, [&](int64_t i) { return ones(clamped_part(in.bits, segment(i))); }));
    auto const flags = s.values(model(n, 0xAA));
    s.run(verb::segmented_all{}, in.in(), s.values(offsets).in(), flags.out());
    flags.require_holds(
        tabulate(n, [&](int64_t i) { return positions_of(clamped_part(in.bits, segment(i)), false).empty(); }));
    auto const parent = s.input(tabulate(n, [&](int64_t) { return s.random.below(2); }));
    auto const child = s.template another<uint8_t>(in.bits);
    s.run(verb::push_down_nulls{}, parent.in(), s.values(offsets).in(), child.out());
    child.require_holds(pushed_down(parent.bits, segment, child.bits));
  }
}

TEST_CASE("a few long segments", "[segments]") {
  whole_processor s;
  auto const in = s.input(tabulate(2'500'000, [&](int64_t i) { return i < 1'200'000 || s.random.below(2) == 0; }));
  std::vector<int32_t> const offsets{7, 7, 1'100'000, 1'100'003, 2'499'999};
  auto const counts = s.values(std::vector<int32_t>(4, -7));
  s.run(verb::segmented_count{}, in.in(), s.values(offsets).in(), counts.out());
  counts.require_holds(
      tabulate<int32_t>(4, [&](int64_t i) { return ones(part(in.bits, offsets[i], offsets[i + 1])); }));
  auto const flags = s.values(model(4, 0xAA));
  s.run(verb::segmented_all{}, in.in(), s.values(offsets).in(), flags.out());
  flags.require_holds({1, 1, 1, 0});
}

TEST_EVERYWHERE("push_down_nulls and spread", "[segments]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const offsets = ragged_offsets(s.random, s.size);
    auto const segments = s.values(offsets).in();
    auto const parent = s.input(s.random.bits(length(offsets) - 1));
    auto const child = s.output(s.size);
    model spread;
    for (int64_t i = 0; i < length(parent.bits); ++i) spread.resize(offsets[i + 1], parent.bits[i]);
    child.require_holds(tabulate(s.size, [&](int64_t i) { return spread[i] && child.bits[i]; }),
                        s.run(verb::push_down_nulls{}, parent.in(), segments, child.counted()));
    child.require_holds(spread, s.run(verb::spread{}, parent.in(), segments, child.counted()));
  });
}

}  // namespace test
