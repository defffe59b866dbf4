// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.hpp>
#include <catch2/catch_test_macros.hpp>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;

TEST_CASE("bit_planes compare as their numbers do", "[bit_planes]") {
  dice random{1};
  for (int turn = 0; turn < 2'000; ++turn) {
    int const width = turn % 9;
    bit_planes planes{width};
    std::vector<int> numbers;
    while (numbers.size() < 32) {
      auto const first = static_cast<int>(numbers.size());
      auto const count = static_cast<int>(random.below(33 - first));
      if (random.below(3) == 0) {
        auto const same = static_cast<int>(random.below(1 << width));
        planes.set(first, count, same);
        numbers.resize(first + count, same);
        continue;
      }
      int64_t const phase = random.below(8);
      auto const bytes = random.values<uint8_t>((phase + count * width + 7) / 8);
      planes.set(first, packed_span{bit_span{bytes, phase, phase + count * width}, width, count});
      for (int64_t at = phase; length(numbers) < first + count; at += width) {
        numbers.push_back(0);
        for (int bit = 0; bit < width; ++bit) numbers.back() |= (bytes[(at + bit) / 8] >> (at + bit) % 8 & 1) << bit;
      }
    }
    for (int const value : {-1, 0, 1, static_cast<int>(random.below(1 << width)), (1 << width) - 1, 1 << width}) {
      uint32_t expected = 0;
      for (int i = 0; i < 32; ++i) expected |= uint32_t{numbers[i] >= value} << i;
      REQUIRE(planes.at_least(value) == expected);
    }
  }
}

TEST_CASE("bit_planes refuse what does not fit", "[bit_planes]") {
  uint32_t const words[4]{};
  REQUIRE_THROWS_AS(bit_planes{9}, std::invalid_argument);
  REQUIRE_THROWS_AS(bit_planes{2}.set(30, 3, 1), std::invalid_argument);
  REQUIRE_THROWS_AS(bit_planes{2}.set(1, packed_span{bit_span{words}, 2, 32}), std::invalid_argument);
  REQUIRE_THROWS_AS(bit_planes{2}.set(0, packed_span{bit_span{words}, 3, 32}), std::invalid_argument);
}

}  // namespace test
