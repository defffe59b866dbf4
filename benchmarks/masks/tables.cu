// SPDX-License-Identifier: Apache-2.0
//
// `compact_each` with half of the rows kept, or one in 64. Its list of columns is in host memory.
#include "data.cuh"

namespace bench {

using bitspan::filtered_column;

struct selection {
  masks in;
  array<int32_t> positions;
  span<int32_t> at;

  selection(bitspan::device const& gpu, int64_t rows, int sparseness = 1)
      : in{rows, sparseness, 1},
        positions{rows},
        at{positions.view().first(to_indices(gpu, in.view(0), positions.view()))} {}
};

void nullable_columns(harness const& timer, int64_t columns, int64_t rows, int sparseness = 1) {
  bitspan::device const gpu{timer.stream()};
  selection const keep{gpu, rows, sparseness};
  int64_t const kept = keep.at.ssize();
  auto const values = random_values(columns * rows);
  array<int32_t> const results{columns * rows};
  masks const validity{columns * rows, 1, 2};
  array<int64_t> const counts{2 * columns};
  bitspan::span_2d const from{values.view(), columns, rows};
  bitspan::span_2d const to{results.view(), columns, rows};
  bitspan::bit_matrix const valid{validity.view(0, 0), columns, rows};
  bitspan::bit_matrix const new_valid{validity.view(1, 0), columns, rows};
  std::vector<filtered_column> list;
  for (int64_t i = 0; i < columns; ++i) {
    list.push_back(filtered_column::values(from[i], to[i]));
    list.push_back(filtered_column::bits(valid[i], new_valid[i]));
  }
  auto const is_wrong = [=, at = keep.at] __device__(int64_t i) {
    int64_t const column = i / kept;
    int64_t const rank = i % kept;
    return to[column][rank] != from[column][at[rank]] || bit(new_valid[column], rank) != bit(valid[column], at[rank]);
  };
  auto const miscounted = [=, counted = counts.view()] __device__(int64_t i) {
    return bit(new_valid[i / kept], i % kept) - (i % kept == 0 ? counted[2 * (i / kept) + 1] : 0);
  };
  timer.run(rows,
            {"table_" + std::to_string(columns) + (sparseness > 1 ? "_sparse" : ""), columns * rows * 33 / 8,
             columns * kept * 33 / 8, [&](int) { return compact_each(gpu, keep.in.view(0), list, counts.view()); },
             [&] { return tally(columns * kept, is_wrong) + (tally(columns * kept, miscounted) != 0); }});
}

/// A string has `mean` bytes, give or take 8.
void strings(harness const& timer, char const* name, int64_t rows, int64_t mean) {
  bitspan::device const gpu{timer.stream()};
  selection const keep{gpu, rows};
  auto const starts = tabulate<int32_t>(rows + 1, [mean] __device__(int64_t i) { return mean * i + hash(i) % 9; });
  auto const text = tabulate<char>(mean * rows + 8, [] __device__(int64_t i) { return hash(i); });
  array<int32_t> const new_starts{rows + 1};
  array<char> const new_text{mean * rows + 8};
  auto const offsets = starts.view();
  auto const new_offsets = new_starts.view();
  std::vector const list{filtered_column::strings(offsets, text.view(), new_offsets, new_text.view())};
  auto const is_wrong = [=, at = keep.at, chars = text.view(), new_chars = new_text.view()] __device__(int64_t i) {
    int const size = offsets[at[i] + 1] - offsets[at[i]];
    bool differs = new_offsets[0] != 0 || new_offsets[i + 1] - new_offsets[i] != size;
    for (int k = 0; k < size && !differs; ++k) differs = new_chars[new_offsets[i] + k] != chars[offsets[at[i]] + k];
    return differs;
  };
  timer.run(rows, {name, (mean + 4) * rows, (mean + 4) * rows / 2,
                   [&](int) { return compact_each(gpu, keep.in.view(0), list); },
                   [&] { return tally(keep.at.ssize(), is_wrong); }});
}

void tables(harness const& timer) {
  for (int64_t const rows : {10'000, 1'000'000, 50'000'000}) nullable_columns(timer, 10, rows);
  nullable_columns(timer, 1'000, 100'000);
  nullable_columns(timer, 10, 50'000'000, 6);
  strings(timer, "table_strings", 50'000'000, 12);
  strings(timer, "table_strings", 10'000, 12);
  strings(timer, "table_strings_100", 6'000'000, 100);
  strings(timer, "table_strings_1000", 600'000, 1'000);
}

}  // namespace bench
