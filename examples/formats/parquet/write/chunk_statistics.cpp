// SPDX-License-Identifier: Apache-2.0
#include "parquet/write/chunk_statistics.hpp"

#include "common/error.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// A column in pieces that are each worth a block.
void add_ranges(std::vector<row_range>& ranges, int64_t index, column const& values) {
  int64_t const step = values.type.is_text() ? 1 << 14 : 1 << 16;
  for (int64_t row = 0; row < values.size; row += step) {
    ranges.push_back({index, row, smaller(row + step, values.size)});
  }
}

bool has_nanos(context& ctx, column const& values) {
  return values.type.id == type_id::wide_timestamp && ctx.on.sum(values.size, [=] KERNEL(int64_t row) {
    return values.validity[row] && values.values<wide_time>()[row].nanos % 1000 != 0 ? 1 : 0;
  }) > 0;
}

}  // namespace

void time_survey::add(context& ctx, table const& rows, int32_t from, int32_t field) {
  column const& values = rows.columns[from];
  if (values.type.id != type_id::wide_timestamp) return;
  std::vector<row_range> ranges;
  add_ranges(ranges, 0, values);
  seen& times = fields_[field];
  for (statistics const& part : compute_statistics(ctx, {values}, ranges)) times.all.merge(part);
  times.has_nanos = times.has_nanos || has_nanos(ctx, values);
}

void time_survey::add(context& ctx, table const& rows) {
  for (int32_t index = 0; index < std::ssize(rows.columns); ++index) add(ctx, rows, index, index);
}

void time_survey::read_ahead(context& ctx, schema const& fields, write_options const& options) {
  std::vector<std::string> names;
  for (int32_t const top : fields[0].children) {
    bool has_times = false;
    for (int32_t index = top, end = fields.subtree_end(top); index < end; ++index) {
      has_times = has_times || fields[index].type.id == type_id::wide_timestamp;
    }
    if (has_times) names.push_back(fields[top].name);
  }
  if (names.empty() || !options.read_ahead) return;
  auto const origin = project(fields, names).origin;
  for (auto const from = options.read_ahead(names); from->has_next();) {
    table const rows = from->read_chunk();
    for (int32_t index = 0; index < std::ssize(rows.columns); ++index) add(ctx, rows, index, origin.at(index));
  }
}

void time_survey::choose_units(schema const& fields, std::vector<storage>& stored) const {
  for (auto const& [index, times] : fields_) {
    auto const chosen = store_wide_timestamps(stored[index], fields[index].type.utc, times.all, times.has_nanos);
    if (!chosen) fail("column ", fields.path(index), ": no Parquet timestamp has both its range and its precision");
    stored[index] = *chosen;
  }
}

std::vector<statistics> summarise_chunks(context& ctx, page_set const& set) {
  std::vector<column> columns;
  columns.reserve(set.chunks.size());
  std::vector<row_range> ranges;
  for (chunk_job const& chunk : set.chunks) {
    add_ranges(ranges, std::ssize(columns), chunk.values);
    columns.push_back(chunk.values);
  }
  std::vector<statistics> all(columns.size());
  auto const of_ranges = compute_statistics(ctx, columns, ranges);
  for (std::size_t i = 0; i < ranges.size(); ++i) all[ranges[i].column].merge(of_ranges[i]);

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
