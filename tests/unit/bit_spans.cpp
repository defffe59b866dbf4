// SPDX-License-Identifier: Apache-2.0
#include <thread>

#include "../support/scenarios.hpp"

namespace test {

using bitspan::bit_span;

static_assert(std::is_trivially_copyable_v<bit_span<uint8_t>>);
static_assert(std::random_access_iterator<bit_span<uint8_t>::iterator>);
static_assert(std::is_convertible_v<bit_span<uint8_t>, bit_span<uint8_t const>>);
static_assert(!std::is_constructible_v<bit_span<uint8_t>, bit_span<uint8_t const>>);
static_assert(!std::is_constructible_v<bit_span<uint8_t const>, std::vector<uint8_t>, int, int>);

TEST_EVERYWHERE("iterators over bits, set bits and runs", "[bit_spans]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    REQUIRE(model(in.in().begin(), in.in().end()) == in.bits);
    auto const set = bitspan::set_bits(in.in());
    REQUIRE(std::vector(set.begin(), set.end()) == positions_of(in.bits));
    model rebuilt;
    bool alternates = true;
    for (auto const [begin, end, value] : bitspan::runs(in.in())) {
      alternates &= begin == length(rebuilt) && begin < end && (begin == 0 || rebuilt.back() != value);
      rebuilt.resize(end, value);
    }
    REQUIRE(alternates);
    REQUIRE(rebuilt == in.bits);
  });
}

TEST_EVERYWHERE("a view loads and stores a word at any position", "[bit_spans]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const out = s.output(s.size);
    int64_t const at = s.random.below(s.size + 2);
    auto const clipped = [&](int64_t position) { return std::min(position, s.size); };
    std::vector<uint64_t> word(1);
    overwrite(word, 0, part(out.bits, clipped(at), clipped(at + 64)));
    REQUIRE(out.in().template word<uint64_t>(at) == word[0]);
    REQUIRE(out.in().template word<uint8_t>(at) == static_cast<uint8_t>(word[0]));

    int64_t const count = s.random.below(65);
    out.out().store(at, ~word[0], count);
    out.require_holds(tabulate(s.size, [&](int64_t i) { return out.bits[i] ^ (i >= at && i < at + count); }));
  });
}

TEST_CASE("an absent mask reads as all set", "[bit_spans]") {
  auto const absent = bit_span<uint32_t>::absent(70);
  REQUIRE(model(absent.begin(), absent.end()) == model(70, 1));
  REQUIRE(absent.slice(60, 70).word(0) == 0x3FF);
  REQUIRE((*bitspan::runs(absent).begin()).end == 70);
}

TEST_CASE("a host mask owns its bits", "[bit_spans]") {
  bitspan::host_mask<uint64_t> mask{65, true};
  REQUIRE(mask.words().size() == 2);
  mask.bits().set(64, false);
  auto const copy = mask;
  bitspan::fill(bitspan::host, mask, false);
  REQUIRE(bitspan::count(bitspan::host, copy) == 64);
  REQUIRE(bitspan::none(bitspan::host, mask));
}

TEST_CASE("threads write disjoint ranges of one word", "[bit_spans]") {
  uint32_t word[1]{};
  int lost[2]{};
  auto const flicker = [&](int which) {
    bit_span const mine{word, 10 * which, 10 * which + 10};
    for (int turn = 0; turn < 100'000; ++turn) {
      bitspan::fill(bitspan::host, mine, turn % 2 == 1);
      lost[which] += (__atomic_load_n(word, __ATOMIC_RELAXED) >> 10 * which & 0x3FF) != (turn % 2 == 1 ? 0x3FFU : 0U);
    }
  };
  std::thread other{flicker, 1};
  flicker(0);
  other.join();
  REQUIRE(lost[0] + lost[1] == 0);
  REQUIRE(word[0] == 0xFFFFF);
}

}  // namespace test
