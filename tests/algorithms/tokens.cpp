// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

TEST_EVERYWHERE("fill_where_clear with one mask for all rows", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    int64_t const rows = 1 + s.random.below(2);
    int64_t const pitch = s.size + s.random.below(3);
    auto values = s.random.template values<int32_t>((rows - 1) * pitch + s.size);
    auto const out = s.values(values);
    if (rows == 1) {
      s.run(verb::fill_where_clear{}, in.in(), out.out(), -1);
    } else {
      s.run(verb::fill_where_clear{}, in.in(), bitspan::span_2d{out.out(), rows, s.size, pitch}, -1);
    }
    for (int64_t const i : positions_of(in.bits, false)) values[i] = values[(rows - 1) * pitch + i] = -1;
    out.require_holds(values);
  });
}

TEST_ON_PROCESSORS("fill_where_clear with a mask for each row", "[selections]") {
  for_each_scenario<TestType>([](auto& s) {
    int64_t const rows = s.random.below(6);
    int64_t const columns = s.size / 4;
    int64_t const words_per_row = (columns + 31) / 32 + s.random.below(2);
    auto const words = s.random.template values<uint32_t>(rows * words_per_row);
    auto const bits = bits_of(words);
    auto const values = s.random.template values<int32_t>(rows * columns);
    auto const out = s.values(values);
    s.run(verb::fill_where_clear{}, bitspan::span_2d{s.values(words).in(), rows, words_per_row},
          bitspan::span_2d{out.out(), rows, columns}, -1);
    out.require_holds(tabulate<int32_t>(rows * columns, [&](int64_t i) {
      return bits[i / columns * words_per_row * 32 + i % columns] ? values[i] : -1;
    }));
  });
}

/// Logits past the vocabulary are filled if they are in the view, and left if they are only in its pitch.
template <class T, class Scenario>
void require_masked_logits(Scenario& s) {
  int64_t const rows = s.random.below(5);
  int64_t const vocabulary = s.size / 4;
  int64_t const columns = vocabulary + s.random.below(2) * s.random.below(70);
  int64_t const pitch = columns + s.random.below(9);
  int64_t const mask_pitch = vocabulary + s.random.below(40);
  auto const allowed = s.input(s.random.bits(rows * mask_pitch));
  auto const chosen = tabulate<int32_t>(s.random.below(6), [&](int64_t) { return s.random.below(rows + 2) - 1; });
  bool const takes_all = s.random.below(2) == 0;
  auto logits = s.random.template values<T>(rows * pitch);
  auto const out = s.values(logits);
  bitspan::bit_matrix const masks{allowed.in(), rows, vocabulary, mask_pitch};
  bitspan::span_2d const matrix{out.out(), rows, columns, pitch};
  if (takes_all) {
    s.run(verb::fill_where_clear{}, masks, matrix, T{7});
  } else {
    s.run(verb::fill_where_clear{}, masks, matrix, T{7}, s.values(chosen).in());
  }
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < columns && (takes_all || std::count(chosen.begin(), chosen.end(), row) > 0); ++i) {
      if (i >= vocabulary || allowed.bits[row * mask_pitch + i] == 0) logits[row * pitch + i] = 7;
    }
  }
  out.require_holds(logits);
}

TEST_ON_EACH_EXECUTOR("token masks on 16-bit logits", "[tokens]") {
  for_each_scenario<TestType>([](auto& s) { require_masked_logits<std::uint16_t>(s); });
}

TEST_ON_PROCESSORS("token masks on values of other widths", "[tokens]") {
  for_each_scenario<TestType>([](auto& s) {
    require_masked_logits<uint8_t>(s);
    require_masked_logits<int32_t>(s);
    require_masked_logits<int64_t>(s);
  });
}

}  // namespace test
