// SPDX-License-Identifier: Apache-2.0
#include <array>
#include <bitspan/bitspan.hpp>
#include <bitspan/testing/guarded_buffer.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cuda/std/span>
#include <span>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;

static_assert(std::is_trivially_copyable_v<span<int>> && sizeof(span<int>) == sizeof(cuda::std::span<int>));
static_assert(std::is_convertible_v<std::vector<int>&, host_span<int const>>);
static_assert(!std::is_constructible_v<device_span<int>, std::vector<int>&>);
static_assert(!std::is_constructible_v<device_span<int>, host_span<int>>);
static_assert(!std::is_constructible_v<host_span<int>, std::vector<int> const&>);
static_assert(!std::is_constructible_v<host_span<int const>, std::vector<int>>, "a temporary would dangle");

TEST_CASE("a span converts to and from the standard ones", "[spans]") {
  std::array numbers{1, 2, 3, 4, 5};
  host_span<int> const ours = cuda::std::span<int>{numbers.data(), numbers.size()};
  cuda::std::span<int> const theirs = ours.subspan(1, 3);
  std::span<int const> const standard = ours.last(2);
  REQUIRE(std::vector(theirs.begin(), theirs.end()) == std::vector{2, 3, 4});
  REQUIRE(std::vector(standard.begin(), standard.end()) == std::vector{4, 5});
  REQUIRE(span{standard}.front() == 4);
}

TEST_CASE("a span checks its bounds", "[spans]") {
  int numbers[]{1, 2, 3};
  span const all{numbers};
  REQUIRE(all.back() == 3);
  REQUIRE(all.subspan(3).empty());
  REQUIRE_THROWS_AS(all[3], std::out_of_range);
  REQUIRE_THROWS_AS(all[-1], std::out_of_range);
  REQUIRE_THROWS_AS(span<int>{}.front(), std::out_of_range);
  REQUIRE_THROWS_AS(all.subspan(2, 2), std::invalid_argument);
  REQUIRE_THROWS_AS(all.subspan(2, SIZE_MAX - 1), std::invalid_argument);
  REQUIRE_THROWS_AS(all.last(4), std::invalid_argument);
  REQUIRE_THROWS_AS(all.slice(2, 1), std::invalid_argument);
  REQUIRE_THROWS_AS(span(all.data(), -1), std::invalid_argument);
}

TEST_CASE("index 2^31 of a byte span (cuDF 17971)", "[spans]") {
  constexpr int64_t index = int64_t{1} << 31;
  testing::guarded_host_buffer<uint8_t> const bytes{index + 1};
  bytes.data()[index] = 42;
  REQUIRE(bytes.view()[index] == 42);
  REQUIRE(bytes.view().subspan(index).front() == 42);
}

TEST_CASE("a pointer and a size are not two bools (CCCL 7619)", "[spans]") {
  bool const flags[5]{};
  REQUIRE(span<bool const>{&flags[0], 5}.size() == 5);
}

TEST_CASE("the last row of a matrix needs no padding", "[spans]") {
  std::vector numbers{1, 2, 0, 3, 4};
  span_2d const matrix{numbers, 2, 2, 3};
  REQUIRE(matrix[1].back() == 4);
  REQUIRE_THROWS_AS(matrix[2], std::out_of_range);
  REQUIRE_THROWS_AS(matrix[0][2], std::out_of_range);
  REQUIRE_THROWS_AS(span_2d(numbers, 2, 3), std::invalid_argument);
  REQUIRE_THROWS_AS(span_2d(numbers, 2, 2, 1), std::invalid_argument);
  REQUIRE_THROWS_AS(span_2d(numbers, int64_t{1} << 62, 4), std::invalid_argument);
}

static_assert(!std::is_convertible_v<maybe_index, int64_t>);

TEST_CASE("a search past the last offset gives no index (cuDF 15690)", "[spans]") {
  std::vector const offsets{2, 4, 4, 9};
  for (int position = 0; position < 11; ++position) {
    auto const index = [&](auto found) { return found == offsets.end() ? -1 : found - offsets.begin(); };
    REQUIRE(bitspan::lower_bound(offsets, position).value_or(-1) == index(std::ranges::lower_bound(offsets, position)));
    REQUIRE(bitspan::upper_bound(offsets, position).value_or(-1) == index(std::ranges::upper_bound(offsets, position)));
  }
  REQUIRE(tabulate<int>(11, [&](int64_t i) { return find_segment(offsets, i).value_or(-1); }) ==
          std::vector{-1, -1, 0, 0, 2, 2, 2, 2, 2, -1, -1});
  REQUIRE_THROWS_AS(find_segment(offsets, 9).value(), std::out_of_range);
  REQUIRE_FALSE(find_segment(span<int>{}, 0));
}

TEST_CASE("a segment found among unsorted offsets still holds the position", "[spans]") {
  dice random;
  for (int turn = 0; turn < 2000; ++turn) {
    auto const offsets = random.values<int8_t>(random.below(12));
    int64_t const position = random.below(256) - 128;
    if (auto const found = find_segment(offsets, position)) {
      REQUIRE(offsets.at(found.value()) <= position);
      REQUIRE(position < offsets.at(found.value() + 1));
    }
  }
}

}  // namespace test
