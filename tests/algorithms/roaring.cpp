// SPDX-License-Identifier: Apache-2.0
#include "../support/roaring_model.hpp"
#include "../support/scenarios.hpp"

namespace test {

using bitspan::roaring_error;

/// What a call reports, or throws.
template <class Scenario, class Out>
roaring_error read_window(Scenario& s, bool is_64, std::vector<uint8_t> const& bytes, Out out, int64_t first) try {
  auto const in = s.values(bytes).in();
  auto const error =
      is_64 ? s.run(verb::from_roaring64{}, in, out, first) : s.run(verb::from_roaring{}, in, out, first);
  REQUIRE((error == roaring_error::none || !Scenario::side_type::sees_values));
  return error;
} catch (bitspan::damaged_roaring const& damage) {
  return damage.error;
}

/// A few sets: at the start, across the end of 32 bits, and at the end of the positions.
struct some_sets {
  struct one {
    bool is_64;
    int64_t first_key;
    roaring_set set;
    std::vector<uint8_t> bytes;
  };
  std::vector<one> all;

  explicit some_sets(int n) {
    dice random;
    for (int i = 0; i < n; ++i) {
      bool const is_64 = i % 2 == 0;
      int64_t const keys[] = {0, is_64 ? 65'533 : 65'529, is_64 ? (int64_t{1} << 47) - 80 : 7};
      auto const set = random_set(random, keys[i % 3], 6);
      all.push_back({is_64, keys[i % 3], set, is_64 ? serialised64(set, random) : serialised(set, random)});
    }
  }
};

TEST_EVERYWHERE("any window of a Roaring bitmap", "[roaring]") {
  some_sets const sets{36};
  int turn = 0;
  for_each_scenario<TestType>([&](auto& s) {
    if (TestType::side_type::is_exhaustive && s.size <= 130 && turn++ % 17 != 0) return;
    auto const& [is_64, first_key, set, bytes] = sets.all[s.random.below(length(sets.all))];
    int64_t const boundary = (first_key + s.random.below(9)) << 16;
    int64_t const first = std::max<int64_t>(boundary - s.random.below(2) * s.random.any_scale(70'000), 0);
    auto const out = s.output(s.size);
    REQUIRE(read_window(s, is_64, bytes, out.out(), first) == roaring_error::none);
    out.require_holds(window_of(set, first, s.size));
  });
}

TEST_ON_EACH_EXECUTOR("damage to a Roaring bitmap is named", "[roaring]") {
  TestType s;
  // Runs of 5 and 6, and of 9; then an array of 1 and 2.
  model const sound{0x3B, 0x30, 1, 0, 1, 0, 0, 2, 0, 1, 0, 1, 0, 2, 0, 5, 0, 1, 0, 9, 0, 0, 0, 1, 0, 2, 0};
  model const with_offsets{0x3A, 0x30, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 16, 0, 0, 0, 3, 0};
  auto const read = [&](model const& bytes, bool is_64 = false) {
    return read_window(s, is_64, bytes, s.output(65'540).out(), 0);
  };
  auto const changed = [&](model bytes, size_t at, uint8_t byte, bool is_64 = false) {
    bytes.resize(std::max(bytes.size(), at + 1));
    bytes[at] = byte;
    return read(bytes, is_64);
  };
  auto const out = s.output(65'540);
  REQUIRE(read_window(s, false, sound, out.out(), 0) == roaring_error::none);
  out.require_holds(window_of({{0, {5, 6, 9}}, {1, {1, 2}}}, 0, 65'540));
  CHECK(changed(sound, 0, 0x3C) == roaring_error::bad_header);
  CHECK(changed(sound, 9, 0) == roaring_error::bad_keys);
  CHECK(changed(sound, 7, 3) == roaring_error::bad_container);
  CHECK(changed(sound, 19, 6) == roaring_error::bad_container);
  CHECK(changed(sound, 25, 1) == roaring_error::bad_container);
  CHECK(changed(sound, 27, 0) == roaring_error::extra_bytes);
  CHECK(changed(with_offsets, 12, 15) == roaring_error::bad_offset);
  CHECK(changed(with_offsets, 6, 2) == roaring_error::bad_header);
  CHECK(changed(with_offsets, 17, 0, true) == roaring_error::bad_header);
  for (int64_t size = 0; size < length(sound); ++size) CHECK(read(part(sound, 0, size)) == roaring_error::cut_short);

  model past_the_end = sound;
  past_the_end[15] = past_the_end[16] = 0xFF;
  past_the_end[13] = past_the_end[7] = 1;
  past_the_end.erase(past_the_end.begin() + 19, past_the_end.begin() + 23);
  CHECK(read(past_the_end) == roaring_error::bad_container);

  roaring_set const dense{{0, tabulate<int>(5'000, [](int64_t i) { return 2 * i; })}};
  model bitset{0x3A, 0x30, 0, 0, 1, 0, 0, 0, 0, 0, 0x87, 0x13, 16, 0, 0, 0};
  append_container(bitset, dense.at(0), false);
  CHECK(changed(bitset, 16, 0x55) == roaring_error::none);
  CHECK(changed(bitset, 16, 0x57) == roaring_error::bad_container);

  model buckets{2, 0, 0, 0, 0, 0, 0, 0};
  for (int const high : {3, 4}) {
    append(buckets, high, 4);
    append(buckets, 12'346, 8);
  }
  CHECK(changed(buckets, 20, 9, true) == roaring_error::none);
  CHECK(changed(buckets, 20, 3, true) == roaring_error::bad_keys);
  CHECK(changed(buckets, 3, 0xFF, true) == roaring_error::cut_short);
  CHECK(changed(buckets, 0, 1, true) == roaring_error::extra_bytes);
}

TEST_ON_PROCESSORS("a damaged Roaring bitmap is read within its bytes", "[roaring]") {
  some_sets const sets{18};
  TestType s;
  int64_t refused = 0;
  for (int64_t turn = 0; turn < turns(600); ++turn) {
    auto const& sound = sets.all[turn % 18];
    auto bytes = sound.bytes;
    bytes[s.random.any_scale(2 * length(bytes)) % length(bytes)] ^= static_cast<uint8_t>(1 << s.random.below(8));
    if (turn % 5 == 0) bytes.resize(s.random.below(length(bytes)));
    s.where = static_cast<layout>(turn / 18 % 2);
    auto const out = s.values(std::vector<uint32_t>(7 * 2'048));
    refused +=
        read_window(s, sound.is_64, bytes, bitspan::bit_span{out.out()}, sound.first_key << 16) != roaring_error::none;
  }
  REQUIRE(refused > turns(600) / 2);
}

}  // namespace test
