// SPDX-License-Identifier: Apache-2.0
#include "parquet/write/time_units.hpp"

#include "common/error.hpp"
#include "parquet/write/chunk_statistics.hpp"

#include <algorithm>
#include <set>

namespace formats::parquet::inline SIDE {
namespace {

/// For a column of nanoseconds, wide or not.
bool has_nanos(context& ctx, column const& values) {
  bool const is_wide = values.type.id == type_id::wide_timestamp;
  return ctx.on.sum(values.size, [=] KERNEL(int64_t row) {
    if (!values.validity[row]) return 0;
    return (is_wide ? values.values<wide_time>()[row].nanos : values.values<int64_t>()[row]) % 1000 != 0 ? 1 : 0;
  }) > 0;
}

column in_micros(context& ctx, column values, table& storage) {
  auto const nanos = values.values<int64_t>();
  auto const micros = storage.keep(ctx.space.allocate<int64_t>(values.size));
  ctx.on.for_each(values.size, [=] KERNEL(int64_t row) { micros[row] = nanos[row] / 1000; });
  values.data = view_as<uint8_t const>(micros);
  values.type.unit = time_unit::micro;
  return values;
}

struct seen_times {
  bool is_wide = false;
  bool has_nanos = false;
  statistics all;  // Only of wide timestamps, as any unit has the range of the others.

  bool is_settled() const { return has_nanos && !is_wide; }
};

using time_survey = std::map<int32_t, seen_times>;

void add_times(context& ctx, seen_times& times, column const& values) {
  if (times.is_wide) times.all.merge(summarise_columns(ctx, {values}).front());
  times.has_nanos = times.has_nanos || has_nanos(ctx, values);
}

/// The top-level columns that are not settled. A name that two share selects neither, so then it asks for all.
std::vector<std::string> columns_to_read(schema const& fields, time_survey const& survey) {
  std::set<int32_t> columns;
  for (auto const& [index, times] : survey) {
    int32_t top = index;
    while (fields[top].depth > 1) top = fields[top].parent;
    if (!times.is_settled()) columns.insert(top);
  }
  std::map<std::string_view, int> uses;
  for (int32_t const top : fields[0].children) ++uses[fields[top].name];
  std::vector<std::string> names;
  for (int32_t const top : columns) {
    if (uses[fields[top].name] > 1) return {};
    names.push_back(fields[top].name);
  }
  return names;
}

void read_ahead(context& ctx, schema const& fields, write_options const& options, time_survey& survey) {
  auto const all_settled = [&] {
    return std::ranges::all_of(survey, [](auto const& s) { return s.second.is_settled(); });
  };
  if (all_settled()) return;
  auto const names = columns_to_read(fields, survey);
  auto const origin = project(fields, names).origin;
  for (auto const from = options.read_ahead(names); from->has_next() && !all_settled();) {
    table const rows = from->read_chunk();
    for (std::size_t i = 0; i < rows.columns.size(); ++i) {
      if (survey.contains(origin.at(i))) add_times(ctx, survey.at(origin[i]), rows.columns[i]);
    }
  }
}

}  // namespace

void choose_time_units(context& ctx, schema const& fields, std::vector<batch> const& first, bool are_all,
                       write_options const& options, std::vector<storage>& stored) {
  // ORC's timestamps have no unit. They stay nanoseconds unless every value can be seen.
  bool const may_narrow = fields.notes().origin == origin_format::orc && (are_all || options.read_ahead);
  time_survey survey;
  for (int32_t index = 1; index < fields.size(); ++index) {
    type_id const id = fields[index].type.id;
    if (id == type_id::timestamp && may_narrow && stored[index].unit == time_unit::nano) survey[index] = {};
    if (id == type_id::wide_timestamp && !fields[index].notes.parquet.is_int96) survey[index] = {.is_wide = true};
  }
  for (batch const& each : first) {
    for (auto& [index, times] : survey) add_times(ctx, times, each.rows.columns[index]);
  }
  if (!are_all && options.read_ahead) read_ahead(ctx, fields, options, survey);

  for (auto const& [index, times] : survey) {
    storage& leaf = stored[index];
    leaf.unit = times.has_nanos ? time_unit::nano : time_unit::micro;
    if (!times.is_wide || holds(leaf, fields[index], times.all)) continue;
    store_as_int96(leaf);
    // INT96 cannot say that it is an instant.
    if (fields[index].type.utc || !holds(leaf, fields[index], times.all)) {
      fail("column ", fields.path(index), ": no Parquet timestamp has both its range and its precision");
    }
  }
}

void fit_time_units(context& ctx, schema const& fields, std::vector<storage> const& stored, table& rows) {
  for (int32_t index = 1; index < fields.size(); ++index) {
    column& values = rows.columns[index];
    bool const narrows = values.type.id == type_id::timestamp && stored[index].unit != values.type.unit;
    if (!narrows && (values.type.id != type_id::wide_timestamp || stored[index].unit == time_unit::nano)) continue;
    if (has_nanos(ctx, values)) fail("column ", fields.path(index), unit_is_settled);
    if (narrows) values = in_micros(ctx, values, rows);
  }
}

}  // namespace formats::parquet::inline SIDE
