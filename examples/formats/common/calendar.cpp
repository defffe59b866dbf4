// SPDX-License-Identifier: Apache-2.0
#include "common/calendar.hpp"

#include "common/context.hpp"
#include "common/metadata.hpp"
#include "common/time_zone.hpp"
#include "common/values.hpp"

namespace formats::inline SIDE {
namespace {

/// The calendars are two days apart in the year 0, and then differ by the leap days of three centuries in four. Such
/// a day, like 29 February 1500, becomes 1 March, as it does in Spark.
BITSPAN_HOST_DEVICE int64_t proleptic_day(int64_t day) {
  if (day >= first_gregorian_day) return day;
  constexpr int64_t march_of_year_0 = -719'470;
  int64_t const year = divide_down(4 * (day - march_of_year_0) + 3, 4 * 365 + 1);  // Counted from March.
  return day + 2 - divide_down(year, 100) + divide_down(year, 400);
}

/// Spark keeps an instant's wall clock, which before 1900 it took from Java's TimeZone.
struct clock_rebase {
  int64_t java_offset = 0;
  zone_view by_wall_clock;

  /// The seconds to add to a time.
  BITSPAN_HOST_DEVICE int64_t shift(int64_t seconds) const {
    if (seconds >= start_of_1900) return 0;
    int64_t const day = divide_down(seconds + java_offset, seconds_per_day);
    int64_t const to_wall_clock = java_offset + (proleptic_day(day) - day) * seconds_per_day;
    return to_wall_clock - by_wall_clock.offset_at(seconds + to_wall_clock);
  }
};

clock_rebase clock_of(context& ctx, table_notes const& notes, table& storage) {
  if (notes.origin != origin_format::parquet) return {};
  zone_table const zone = load_zone(spark_keys{notes.metadata}.zone, /*is_from_java=*/true).by_wall_clock();
  return {zone.standard_offset(),
          {storage.keep(ctx.space.upload(zone.changes)), storage.keep(ctx.space.upload(zone.offsets))}};
}

bool has_old_values(context& ctx, column const& values) {
  return ctx.on.sum(values.size, [=] KERNEL(int64_t row) {
    if (!values.validity[row]) return 0;
    if (values.type.id == type_id::date) return values.values<int32_t>()[row] < first_gregorian_day ? 1 : 0;
    return time_at(values, row).seconds < start_of_1900 ? 1 : 0;
  }) > 0;
}

void rebase_values(context& ctx, column const& values, clock_rebase clock, span<uint8_t> out) {
  ctx.on.for_each(values.size, [=] KERNEL(int64_t row) {
    bool const is_valid = values.validity[row];
    if (values.type.id == type_id::date) {
      view_as<int32_t>(out)[row] = is_valid ? static_cast<int32_t>(proleptic_day(values.values<int32_t>()[row])) : 0;
      return;
    }
    wide_time const time = is_valid ? time_at(values, row) : wide_time{0, 0};
    int64_t const shift = clock.shift(time.seconds);
    if (values.type.id == type_id::wide_timestamp) {
      view_as<wide_time>(out)[row] = {time.seconds + shift, time.nanos};
    } else {
      view_as<int64_t>(out)[row] = values.values<int64_t>()[row] + shift * units_per_second(values.type.unit);
    }
  });
}

}  // namespace

void rebase(context& ctx, schema const& fields, table& rows) {
  std::optional<clock_rebase> clock;
  for (int32_t index = 1; index < fields.size(); ++index) {
    column& values = rows.columns[index];
    type_id const id = values.type.id;
    // 64 bits of nanoseconds begin in 1677, and Spark writes none.
    bool const can_be_old = id == type_id::date || id == type_id::wide_timestamp ||
                            (id == type_id::timestamp && values.type.unit != time_unit::nano);
    if (!fields[index].notes.is_hybrid || !can_be_old || !has_old_values(ctx, values)) continue;
    if (!clock && id != type_id::date) clock = clock_of(ctx, fields.notes(), rows);
    auto const out = rows.keep(ctx.space.allocate<uint8_t>(values.size * values.type.width()));
    rebase_values(ctx, values, clock.value_or(clock_rebase{}), out);
    values.data = out;
  }
}

}  // namespace formats::inline SIDE
