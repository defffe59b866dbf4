// SPDX-License-Identifier: Apache-2.0
//
// Also built against a words.hpp that takes the end bit as inclusive, where it must fail.
#include <bitspan/words.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <set>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;

/// Words that note which of them are touched.
template <class Word>
struct watched {
  mutable std::vector<Word> words;
  mutable std::set<int64_t> touched;

  Word& operator[](int64_t index) const {
    touched.insert(index);
    return words[index];
  }
};

static_assert(size_in_bits<bitmask_type>() == 32);
static_assert(word_index(31) == 0 && word_index(32) == 1 && intra_word_index(33) == 1);
static_assert(word_index<uint8_t>(int64_t{1} << 40) == int64_t{1} << 37 && word_index<uint64_t>(127U) == 1);
static_assert(num_bitmask_words(0) == 0 && num_bitmask_words(32) == 1 && num_bitmask_words(33) == 2);
static_assert(num_bitmask_words(INT32_MAX) == 67'108'864);  // cuDF 20857
static_assert(num_bitmask_words<uint64_t>(UINT64_MAX) == uint64_t{1} << 58);
static_assert(bitmask_allocation_size_bytes(0) == 0 && bitmask_allocation_size_bytes(513) == 128);
static_assert(bitmask_allocation_size_bytes(9, 1) == 2 && bitmask_allocation_size_bytes(INT32_MAX) == 1U << 28);
constexpr uint32_t two_words[]{0xF0000000, 0xFFFFFFFF};
static_assert(get_mask_offset_word(two_words, 0, 28, 34) == 0x3F && bit_is_set(two_words, 28));
static_assert(popcount(uint64_t{0xF0F0} << 40) == 8 && compress_bits(0b1010U, 0b1110U) == 0b101);

TEMPLATE_TEST_CASE("a word at any bit touches exactly the words that hold it", "[words]", uint8_t, uint32_t, uint64_t) {
  constexpr int w = width<TestType>;
  dice random;
  auto const words = random.values<TestType>(5);
  auto const bits = bits_of(words);
  for (int begin = 0; begin <= 2 * w; ++begin) {
    for (int end = begin; end <= 3 * w; ++end) {
      for (int index = 0; index <= (end - begin) / w + 1; ++index) {
        int const first = std::min(begin + index * w, end);
        int const last = std::min(first + w, end);
        std::set<int64_t> holders;
        if (first < last) holders = {first / w, (last - 1) / w};

        std::vector<TestType> expected(1);
        overwrite(expected, 0, part(bits, first, last));
        watched<TestType> const source{words, {}};
        bool const read = get_mask_offset_word(source, index, begin, end) == expected[0];

        auto const value = random.values<TestType>(1);
        expected = words;
        overwrite(expected, first, part(bits_of(value), 0, last - first));
        watched<TestType> const destination{words, {}};
        set_mask_offset_word(destination, index, begin, end, value[0]);

        if (read && source.touched == holders && destination.words == expected && destination.touched == holders)
          continue;
        FAIL("word " << index << " of [" << begin << ", " << end << ")");
      }
    }
  }
  SUCCEED();
}

TEMPLATE_TEST_CASE("a word that the range does not have touches nothing", "[words]", uint8_t, uint32_t, uint64_t) {
  watched<TestType> const words{std::vector<TestType>(9, 0x55), {}};
  auto const require_nothing = [&](auto index, int64_t begin, int64_t end) {
    REQUIRE(get_mask_offset_word(words, index, begin, end) == 0);
    set_mask_offset_word(words, index, begin, end, 1);
    REQUIRE(words.touched.empty());
  };
  for (int64_t const index : {int64_t{-1}, INT64_MIN, int64_t{1} << 58, int64_t{1} << 59, int64_t{1} << 61, INT64_MAX})
    require_nothing(index, 3, 70);
  require_nothing(UINT64_MAX, 3, 70);
  require_nothing(0, -1, 70);
  require_nothing(0, INT64_MAX, INT64_MIN);
  REQUIRE(set_least_significant_bits<TestType>(int64_t{1} << 32) == static_cast<TestType>(~TestType{0}));
}

TEST_CASE("ranges that end with their buffer (cuDF 9196)", "[words]") {
  watched<uint32_t> const source{std::vector<uint32_t>(257, 0x55555555), {}};
  REQUIRE(get_mask_offset_word(source, 0, 512, 512) == 0);
  REQUIRE(get_mask_offset_word(source, 0, 480, 512) == 0x55555555);
  REQUIRE(get_mask_offset_word(source, 0, 8160, 8192) == 0x55555555);
  REQUIRE(source.touched == std::set<int64_t>{15, 255});
}

TEMPLATE_TEST_CASE("low and high bits, up to the whole word", "[words]", uint8_t, uint32_t, uint64_t) {
  constexpr int w = width<TestType>;
  for (int n = 0; n <= w; ++n) {
    REQUIRE(bits_of(std::vector{set_least_significant_bits<TestType>(n)}) ==
            tabulate(w, [n](int64_t i) { return i < n; }));
    REQUIRE(bits_of(std::vector{set_most_significant_bits<TestType>(n)}) ==
            tabulate(w, [n](int64_t i) { return i >= w - n; }));
  }
}

TEMPLATE_TEST_CASE("single bits", "[words]", uint8_t, uint32_t, uint64_t) {
  dice random;
  auto words = random.values<TestType>(3);
  auto bits = bits_of(words);
  for (int turn = 0; turn < 500; ++turn) {
    int64_t const i = random.below(length(bits));
    REQUIRE(bit_is_set(words.data(), i) == (bits[i] != 0));
    REQUIRE(bit_value_or(words.data(), i, turn % 2 == 0) == (bits[i] != 0));
    REQUIRE(bit_value_or(static_cast<TestType const*>(nullptr), i, turn % 2 == 0) == (turn % 2 == 0));
    bits[i] = turn % 2 != 0;
    if (sizeof(TestType) == 1 || turn % 4 < 2) {
      bits[i] != 0 ? set_bit_unsafe(words.data(), i) : clear_bit_unsafe(words.data(), i);
    } else if constexpr (sizeof(TestType) > 1) {
      bits[i] != 0 ? set_bit(words.data(), i) : clear_bit(words.data(), i);
    }
    REQUIRE(bits_of(words) == bits);
  }
}

TEMPLATE_TEST_CASE("counting and moving the bits of a word", "[words]", uint8_t, uint32_t, uint64_t) {
  constexpr int w = width<TestType>;
  auto const word_of = [](model const& bits) {
    std::vector<TestType> word(1);
    overwrite(word, 0, bits);
    return word[0];
  };
  dice random;
  for (int turn = 0; turn < 2000; ++turn) {
    auto const chosen = random.bits(w);
    auto const values = random.bits(w);
    auto const places = positions_of(chosen);
    TestType const mask = word_of(chosen);
    REQUIRE(bitspan::popcount(mask) == length(places));
    REQUIRE(lowest_set_bit(mask) == (places.empty() ? w : places.front()));
    REQUIRE(highest_set_bit(mask) == (places.empty() ? -1 : places.back()));
    REQUIRE(flip_bit_order(mask) == word_of(tabulate(w, [&](int64_t i) { return chosen[i ^ 7]; })));
    REQUIRE(tabulate<int64_t>(length(places), [&](int64_t r) { return select_in_word(mask, static_cast<int>(r)); }) ==
            places);
    REQUIRE(compress_bits(word_of(values), mask) ==
            word_of(tabulate(length(places), [&](int64_t r) { return values[places[r]]; })));
    model expanded(w);
    for (size_t r = 0; r < places.size(); ++r) expanded[places[r]] = values[r];
    REQUIRE(expand_bits(word_of(values), mask) == word_of(expanded));
  }
}

}  // namespace test
