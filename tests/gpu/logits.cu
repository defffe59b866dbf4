// SPDX-License-Identifier: Apache-2.0
//
// A batch of logits that is larger than the cache has its own kernel, which loads and stores vectors.
#include <catch2/catch_template_test_macros.hpp>

#include "../support/workload.cuh"

namespace test {

using namespace bitspan;

TEMPLATE_TEST_CASE("token masks on a batch larger than the cache", "[logits]", uint8_t, uint16_t, uint32_t, uint64_t) {
  skip_without_gpu();
  constexpr int64_t vocabulary = 150'001;
  constexpr int64_t columns = vocabulary + 2'000;
  constexpr int64_t pitch = columns + 2;  // Odd, so that rows start at every alignment.
  constexpr int64_t row_words = vocabulary / 32 + 1;
  constexpr int64_t rows = (int64_t{65} << 20) / sizeof(TestType) / columns;
  dice random{sizeof(TestType)};
  auto words = random.values<uint32_t>(rows * row_words);
  for (int64_t i = 0; i < rows * row_words; ++i) {
    uint32_t const rare = words[i] & words[i] >> 1 & words[i] >> 2 & words[i] >> 3;
    uint32_t const densities[] = {0, rare, words[i], ~rare, ~0U};
    words[i] = densities[i / 100 % 5];
  }
  auto expected = tabulate<TestType>((rows - 1) * pitch + columns, [](int64_t i) { return i % 251; });
  gpu_array const masks{words};
  gpu_array const logits{expected};
  fill_where_clear(device{nullptr}, bit_matrix{bit_span{masks.view()}, rows, vocabulary, 32 * row_words},
                   span_2d{logits.view(), rows, columns, pitch}, 255);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < columns; ++i) {
      if (i >= vocabulary || (words[row * row_words + i / 32] >> i % 32 & 1U) == 0) expected[row * pitch + i] = 255;
    }
  }
  bool const is_right = logits.fetch(nullptr) == expected;
  REQUIRE(is_right);
}

}  // namespace test
