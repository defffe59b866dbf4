// SPDX-License-Identifier: Apache-2.0
//
// A caller's mistakes that host code can see. Each throws, names its cause and writes nothing.
#include <bitspan/bitspan.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;

#define REFUSED(call, cause) CHECK_THROWS_WITH(call, Catch::Matchers::ContainsSubstring(cause))

/// A source of the user's, of which the library cannot know that it reads each bit at its own position.
struct users_copy {
  bit_span<uint32_t const> bits;
  int64_t size() const { return bits.size(); }
  uint64_t word(int64_t position) const { return bits.word<uint64_t>(position); }
  template <class F>
  void for_each_view(F const& f) const {
    f(bits);
  }
};

TEST_CASE("mistakes throw and write nothing", "[mistakes]") {
  std::vector<uint32_t> words(16, 0x55555555);
  std::vector<int32_t> numbers(100, 7);
  bit_span const all{words};
  auto const a = all.slice(0, 100);
  auto const b = all.slice(200, 300);
  auto const shorter = all.slice(400, 499);

  REFUSED(bit_span(words, 480, 513), "range [480, 513) is outside a size of 512");
  REFUSED(bit_span(words, 9, 8), "begins after its end");
  REFUSED(bit_span(words.data(), -1, 8), "outside");
  REFUSED(a.slice(0, 101), "outside a size of 100");
  REFUSED(a[100], "index 100 is outside a size of 100");
  REFUSED(rank(host, a, 101), "outside");
  REFUSED(host_mask<>{-1}, "[0, -1)");

  REFUSED(copy(host, a, shorter), "sizes differ: 100 and 99");
  REFUSED(transform(host, b, bit_and{}, a, shorter), "sizes differ");
  REFUSED(transform(host, b, bit_and{}, std::vector{a, shorter}), "sizes differ");
  REFUSED(transform(host, b, bit_and{}, std::vector<bit_span<uint32_t>>{}), "empty list");
  REFUSED(equal(host, a, shorter), "sizes differ");
  REFUSED(gather(host, a, numbers, shorter), "sizes differ");
  REFUSED(concatenate(host, std::vector{a, shorter}, b), "the pieces have 199 bits, but the destination has 100");
  REFUSED(copy_each(host, std::vector{a, a}, std::vector{b, shorter}), "sizes differ");
  REFUSED(segmented_count(host, a, std::vector{0, 1}, numbers), "1 segments, but room for 100");
  REFUSED(spread(host, a, std::vector{0, 1}, b), "1 segments for 100 parents");

  REFUSED(copy(host, a, all.slice(1, 101)), "overlaps");
  REFUSED(transform(host, all.slice(99, 199), bit_not{}, a), "overlaps");
  REFUSED(gather(host, a, numbers, a), "overlaps");
  REFUSED(compact(host, a, numbers, numbers), "overlaps");
  REFUSED(concatenate(host, std::vector{a}, a), "overlaps");

  REFUSED(copy_each(host, std::vector{a, a}, std::vector{all.slice(299, 399), b}), "two destinations");
  REFUSED(copy_each(host, std::vector{a, b}, std::vector{all.slice(150, 250), all.slice(400, 500)}), "overlaps");

  REFUSED(a & shorter, "sizes differ: 100 and 99");
  REFUSED(copy(host, b & ~a, all.slice(1, 101)), "overlaps");
  REFUSED(copy(host, where(span{words}.first(10), in_range{0, 1}), all.slice(0, 10)), "overlaps");
  REFUSED(compact(host, b | a, b, a), "overlaps");
  REFUSED(to_indices(host, where(numbers, in_range{0, 9}), numbers), "overlaps");
  REFUSED(copy(host, users_copy{a}, a), "overlaps");
  REFUSED(count(host, ~a | where(device_span<int32_t>{numbers.data(), 100}, in_range{0, 9})), "device memory");
  REFUSED(count(host, users_copy{bit_span{device_span<uint32_t>{words.data(), 16}}}), "device memory");

  REFUSED(fill(host, a.absent(5), true), "the destination is an absent mask");
  REFUSED(count(host, bit_span{device_span<uint32_t>{words.data(), 16}}), "device memory given to the host executor");
  std::vector<int8_t> narrow(512);
  REFUSED(to_indices(host, all, narrow), "do not fit in indices of 8 bits");
  std::vector<uint64_t> storage(1);
  REFUSED(build_rank_index(host, all, storage), "the index needs");

  REQUIRE(words == std::vector<uint32_t>(16, 0x55555555));
  REQUIRE(numbers == std::vector<int32_t>(100, 7));
}

TEST_CASE("mistakes with fields, matrices and tables throw and write nothing", "[mistakes]") {
  std::vector<uint32_t> words(16, 0x55555555);
  std::vector<int32_t> numbers(100, 7);
  std::vector<uint8_t> bytes(100, 7);
  bit_span const all{words};
  span const ten = span{numbers}.first(10);

  REFUSED(packed_span(all, 65, 1), "a field has 0 to 64 bits, not 65");
  REFUSED(packed_span(all, 5, 103), "103 fields of 5 bits are outside a size of 512");
  REFUSED(packed_span(all, 4, int64_t{1} << 62), "outside a size of 512");
  REFUSED(packed_span(all.absent(50), 5, 10), "an absent mask holds no fields");
  REFUSED(packed_span(all, 5, 10)[10], "index 10 is outside a size of 10");
  REFUSED(unpack(host, packed_span{all, 33, 10}, ten), "fields of 33 bits do not fit in values of 32");
  REFUSED(unpack(host, packed_span{all, 3, 11}, ten), "sizes differ");
  REFUSED(pack(host, span{words}.first(2), packed_span{all.slice(60, 70), 5, 2}), "overlaps");
  REFUSED(copy(host, where(packed_span{all, 1, 10}, in_range{0, 1}), all.slice(0, 10)), "overlaps");

  bit_matrix const wide{all, 3, 10};
  bit_matrix const tall{all.slice(100, 512), 10, 3, 40};
  REFUSED(bit_matrix(all, 3, 10, 9), "no matrix has 3 rows of 10 at a pitch of 9");
  REFUSED(bit_matrix(all, 3, 13, 250), "3 rows at a pitch of 250 are outside a size of 512");
  REFUSED(transpose(host, wide, bit_matrix{all.slice(100, 512), 10, 4}), "sizes differ");
  REFUSED(transpose(host, wide, bit_matrix{all.slice(29, 512), 10, 3}), "overlaps");
  REFUSED(transpose(host, tall, std::vector{wide[0], wide[1], all.slice(15, 25)}), "two destinations");
  REFUSED(transpose(host, tall, bit_matrix{all.absent(30), 3, 10}), "the destination is an absent mask");
  REFUSED(copy_each(host, wide, bit_matrix{all, 3, 10, 11}), "overlaps");
  REFUSED(pack(host, span_2d{bytes, 3, 11}, wide), "sizes differ");
  REFUSED(to_csr(host, wide, ten, span{numbers}.last(50)), "10 offsets for 3 rows");
  REFUSED(to_csr(host, wide, ten.first(4), ten), "overlaps");
  REFUSED(fill_where_clear(host, wide, span_2d{numbers, 3, 9}, 0), "masks of 10 bits for rows of 9");
  REFUSED(fill_where_clear(host, wide, span_2d{numbers, 3, 10}, 0, ten), "overlaps");
  REFUSED(from_roaring(host, bytes, all, -1), "no window of 512 positions begins at -1");

  auto const column = filtered_column::values(ten, span{numbers}.last(10));
  REFUSED(filtered_column::fixed_width(3, bytes), "100 bytes do not make values of 3");
  REFUSED(filtered_column::values(numbers, device_span<int32_t>{numbers.data(), 5}), "both host and device memory");
  REFUSED(compact_each(host, all.slice(0, 11), std::vector{column}), "column 0 has 10 rows, but the mask has 11");
  REFUSED(compact_each(host, wide[0], std::vector{column, column}), "two destinations");
  REFUSED(compact_each(host, wide[0], std::vector{filtered_column::values(ten, ten)}), "overlaps");
  REFUSED(compact_each(host, wide[0], std::vector{filtered_column::bits(wide[1], wide[0])}), "overlaps");

  REQUIRE(words == std::vector<uint32_t>(16, 0x55555555));
  REQUIRE(numbers == std::vector<int32_t>(100, 7));
  REQUIRE(bytes == std::vector<uint8_t>(100, 7));
}

}  // namespace test
