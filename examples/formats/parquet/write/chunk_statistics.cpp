// SPDX-License-Identifier: Apache-2.0
#include "parquet/write/chunk_statistics.hpp"

#include "common/error.hpp"

namespace formats::parquet::inline SIDE {

std::vector<statistics> summarise_columns(context& ctx, std::vector<column> const& columns) {
  std::vector<row_range> ranges;  // Each is worth a block.
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    column const& values = columns[index];
    int64_t const step = values.type.is_text() ? 1 << 14 : 1 << 16;
    for (int64_t row = 0; row < values.size; row += step) {
      ranges.push_back({index, row, smaller(row + step, values.size)});
    }
  }
  std::vector<statistics> all(columns.size());
  auto const of_ranges = compute_statistics(ctx, columns, ranges);
  for (std::size_t i = 0; i < ranges.size(); ++i) all[ranges[i].column].merge(of_ranges[i]);
  return all;
}

std::vector<statistics> summarise_chunks(context& ctx, page_set const& set) {
  std::vector<column> columns;
  columns.reserve(set.chunks.size());
  for (chunk_job const& chunk : set.chunks) columns.push_back(chunk.values);
  auto all = summarise_columns(ctx, columns);
  for (std::size_t i = 0; i < all.size(); ++i) {
    chunk_job const& chunk = set.chunks[i];
    if (holds(chunk.stored, set.fields[chunk.field], all[i])) continue;
    fail("column ", set.fields.path(chunk.field),
         chunk.values.type.id == type_id::decimal ? ": a decimal has more digits than its precision" : unit_is_settled);
  }
  return all;
}

}  // namespace formats::parquet::inline SIDE
