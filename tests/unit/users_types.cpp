// SPDX-License-Identifier: Apache-2.0
//
// Words and offsets of the types that users hold, and functions of theirs that share a name with ours.
#include <algorithm>
#include <bitspan/bitspan.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <limits>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;

TEMPLATE_TEST_CASE("words of any signedness, and bytes of any type", "[users_types]", std::byte, char, signed char,
                   int32_t, long, long long) {
  constexpr int bits = width<TestType>;
  auto const all = static_cast<TestType>(~TestType{});
  std::vector<TestType> words{static_cast<TestType>(~TestType{1}), static_cast<TestType>(1), TestType{}};
  auto const& fixed = words;
  REQUIRE(count(host, bit_span{fixed}) == bits);
  REQUIRE(count(host, bit_span{fixed.data(), 0, bits}) == bits - 1);
  REQUIRE(get_mask_offset_word(fixed, 0, bits - 1, bits + 2) == 3);
  REQUIRE((bit_is_set(fixed, bits - 1) && !bit_value_or(fixed.data(), 0, true)));

  using Word = typename decltype(bit_span{words})::word_type;
  static_assert(std::is_unsigned_v<Word> && sizeof(Word) == sizeof(TestType));
  static_assert(!std::is_constructible_v<bit_span<Word>, TestType const*, int, int>);
  fill(host, bit_span<Word>{words, bits, 2 * bits}, true);
  set_mask_offset_word(words.data(), 0, 2 * bits + 1, 2 * bits + 3, 3);
  set_bit_unsafe(words, 0);
  clear_bit_unsafe(words, 2 * bits + 1);
  if constexpr (bits > 8) {
    set_bit(words, 2 * bits);
    clear_bit(words.data(), 2 * bits);
  }
  REQUIRE(words == std::vector{all, all, static_cast<TestType>(4)});

  TestType array[] = {static_cast<TestType>(5)};
  REQUIRE(count(host, bit_span{array}) + count(host, bit_span{array, 1, 3}) == 3);
}

TEST_CASE("an untyped buffer is bytes", "[users_types]") {
  struct buffer {
    uint16_t content = 0x0F01;
    void* data() { return &content; }
    static size_t size() { return 2; }
  } bytes;
  REQUIRE(count(host, bit_span{bytes}) == 5);
}

TEST_CASE("searches compare integers of any types by their values", "[users_types]") {
  constexpr uint64_t most = std::numeric_limits<uint64_t>::max();
  std::vector<uint64_t> const offsets{0, 10, most};
  REQUIRE(find_segment(offsets, 20).value() == 1);
  REQUIRE(find_segment(offsets, most - 1).value() == 1);
  REQUIRE(!find_segment(offsets, -1));
  REQUIRE(lower_bound(offsets, 11).value() == 2);
  REQUIRE(upper_bound(offsets, -5).value() == 0);
  REQUIRE(!lower_bound(std::vector<int8_t>{-3, 100}, most));
}

struct my_stream {};
int copy(my_stream const&, span<int const>, span<int>) { return 1; }
int count(bit_span<uint32_t const>) { return 2; }
template <class Word>
int fill(my_stream, bit_span<Word>, int) {
  return 3;
}

template <class T>
concept has_any = requires(T const& value) { any(value); };

TEST_CASE("a verb never takes a call that is meant for other code", "[users_types]") {
  std::vector<int> numbers(3);
  REQUIRE(copy(my_stream{}, span{numbers}, span{numbers}) == 1);
  REQUIRE(count(bit_span<uint32_t>{}) == 2);
  REQUIRE(fill(my_stream{}, bit_span<uint32_t>{}, true) == 3);
  static_assert(!has_any<bit_span<uint32_t>>);
}

}  // namespace test

TEST_CASE("the standard's algorithms work under using namespace bitspan", "[users_types]") {
  using namespace bitspan;
  std::vector<int> numbers(3);
  std::vector<int> others(3);
  fill(numbers.begin(), numbers.end(), 7);
  copy(numbers.begin(), numbers.end(), others.begin());
  transform(others.begin(), others.end(), others.begin(), [](int x) { return x + 1; });
  REQUIRE(count(others.begin(), others.end(), 8) == 3);
  REQUIRE(!equal(numbers.begin(), numbers.end(), others.begin()));
}
