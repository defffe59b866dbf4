#include "parquet/write/chunk_statistics.hpp"

#include "common/error.hpp"

namespace formats::parquet::inline SIDE {
namespace {

bool has_nanos(context& ctx, column const& values) {
  return values.type.id == type_id::wide_timestamp && ctx.on.sum(values.size, [=] KERNEL(int64_t row) {
    return values.validity[row] && values.values<wide_time>()[row].nanos % 1000 != 0 ? 1 : 0;
  }) > 0;
}

}  // namespace

void choose_time_units(context& ctx, schema const& fields, table const& first_rows, std::vector<storage>& stored) {
  for (int32_t index = 0; index < fields.size(); ++index) {
    column const& values = first_rows.columns[index];
    if (values.type.id != type_id::wide_timestamp) continue;
    statistics const all = compute_statistics(ctx, {values}, {{0, 0, values.size}}).front();
    auto const chosen = store_wide_timestamps(stored[index], values.type.utc, all, has_nanos(ctx, values));
    if (!chosen) fail("column ", fields.path(index), ": no Parquet timestamp has both its range and its precision");
    stored[index] = *chosen;
  }
}

std::vector<statistics> summarise_chunks(context& ctx, page_set const& set) {
  std::vector<column> columns;
  columns.reserve(set.chunks.size());
  for (chunk_job const& chunk : set.chunks) columns.push_back(chunk.values);
  std::vector<row_range> ranges;
  ranges.reserve(set.pages.size());
  for (page_job const& page : set.pages)
    ranges.push_back({page.chunk, page.extent.entries.begin, page.extent.entries.end});

  std::vector<statistics> all(columns.size());
  auto const of_pages = compute_statistics(ctx, columns, ranges);
  for (std::size_t i = 0; i < ranges.size(); ++i) all[ranges[i].column].merge(of_pages[i]);

  for (std::size_t i = 0; i < all.size(); ++i) {
    chunk_job const& chunk = set.chunks[i];
    data_type const type = chunk.values.type;
    if (holds(chunk.stored, type, all[i], has_nanos(ctx, chunk.values))) continue;
    fail("column ", set.fields.path(chunk.field),
         type.id == type_id::decimal ? ": a decimal has more digits than its precision"
                                     : ": a timestamp does not fit the unit that the first row group's settled");
  }
  return all;
}

}  // namespace formats::parquet::inline SIDE
