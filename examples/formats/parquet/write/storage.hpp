// SPDX-License-Identifier: Apache-2.0
//
// How each field of a table is stored in Parquet.
#pragma once

#include "common/statistics.hpp"
#include "parquet/format.hpp"
#include "parquet/levels.hpp"

#include <optional>

namespace formats::parquet {

struct storage {
  physical_type physical = physical_type::int32;
  int32_t width = 0;                 // Of a PLAIN value.
  time_unit unit = time_unit::nano;  // Of a time or a timestamp.
  bool optional = false;
  field_levels levels;
};

/// One for each field. A wide timestamp starts out in microseconds, unless it was INT96. Throws a format_error for what
/// Parquet lacks.
std::vector<storage> plan_storage(schema const& fields);

void store_as_int96(storage& leaf);

/// Whether a leaf's storage has the range of these statistics.
bool holds(storage const& leaf, field const& column, statistics const& all);

struct encoded_bounds {
  std::string min;
  std::string max;
};

/// The smallest and the largest value as PLAIN bytes, if they are short and every reader orders the column's
/// values by them.
std::optional<encoded_bounds> encode_bounds(storage const& leaf, field const& column, statistics const& all);

/// Writes the low bytes of a number. Only decimals have their highest byte first.
BITSPAN_HOST_DEVICE inline void store_integer(int128_t value, bool big_endian, span<uint8_t> out) {
  for (int64_t i = 0; i < out.ssize(); ++i) {
    out[big_endian ? out.ssize() - 1 - i : i] = static_cast<uint8_t>(value >> i * 8);
  }
}

/// From the nanoseconds of `integer_at` to what a wide timestamp is stored as.
BITSPAN_HOST_DEVICE inline int128_t stored_time(storage const& leaf, int128_t nanos) {
  if (leaf.physical == physical_type::int64) return leaf.unit == time_unit::micro ? nanos / 1000 : nanos;
  constexpr int64_t day = 86'400 * nanos_per_second;
  int128_t const days = divide_down(nanos, day);
  return (days + julian_day_of_1970) << 64 | (nanos - days * day);
}

}  // namespace formats::parquet
