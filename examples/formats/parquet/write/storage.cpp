// SPDX-License-Identifier: Apache-2.0
#include "parquet/write/storage.hpp"

#include "common/error.hpp"
#include "common/metadata.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace formats::parquet {
namespace {

/// The fewest bytes that hold every decimal of a precision.
int32_t decimal_length(int32_t precision) {
  int32_t bytes = 1;
  while (bytes < 16 && power_of_ten(precision) > int128_t{1} << (bytes * 8 - 1)) ++bytes;
  return bytes;
}

bool has_precision(data_type decimal, statistics const& all) {
  return all.min > -power_of_ten(decimal.precision) && all.max < power_of_ten(decimal.precision);
}

storage storage_of(field const& column) {
  using enum physical_type;
  data_type const type = meant_type(column);
  switch (type.id) {
    case type_id::boolean: return {boolean};
    case type_id::float32: return {float32, 4};
    case type_id::float64: return {float64, 8};
    case type_id::string:
    case type_id::binary: return {byte_array};
    case type_id::float16:
    case type_id::fixed_binary: return {fixed_byte_array, type.width()};
    case type_id::decimal:
      return {fixed_byte_array, larger(decimal_length(type.precision), column.notes.parquet.decimal_width)};
    case type_id::wide_timestamp: return {int64, 8, time_unit::micro};
    default: return type.width() == 8 ? storage{int64, 8, type.unit} : storage{int32, 4, type.unit};
  }
}

/// On what the smallest and the largest value say of the others.
bool readers_agree(storage const& leaf, field const& column, statistics const& all) {
  // Spark and DuckDB put NaN above every number, and the format leaves it out of the bounds.
  if (all.nans > 0 || leaf.physical == physical_type::int96 || column.notes.parquet.is_unordered) return false;
  return column.type.id != type_id::decimal || has_precision(column.type, all);
}

/// The bits of a value that came from a float of this width.
int128_t real_bits(double value, int32_t width) {
  if (width == 8) return std::bit_cast<uint64_t>(value);
  if (width == 4) return std::bit_cast<uint32_t>(static_cast<float>(value));
  int magnitude = 0;  // Positive halves are in the order of their bits.
  for (int bit = 0x4000; bit > 0; bit /= 2) {
    if (half_to_float(static_cast<std::uint16_t>(magnitude | bit)) <= std::abs(value)) magnitude |= bit;
  }
  return magnitude | (std::signbit(value) ? 0x8000 : 0);
}

}  // namespace

std::vector<storage> plan_storage(schema const& fields) {
  std::vector<storage> all(fields.size());
  for (int32_t index = 1; index < fields.size(); ++index) {
    field const& here = fields[index];
    field const& parent = fields[here.parent];
    if (here.type.is_nested() && here.children.empty()) {
      fail("column ", fields.path(index), ": Parquet cannot hold a struct without fields");
    }
    if (here.type.id == type_id::fixed_binary && here.type.length < 1) {
      fail("column ", fields.path(index), ": Parquet cannot hold a fixed length of ", here.type.length);
    }
    bool const is_key = parent.type.id == type_id::map && parent.children.front() == index;
    field_levels const above = all[here.parent].levels;
    field_levels const at = parent.type.is_repeated() ? above.repeated() : above;
    all[index] = storage_of(here);
    if (here.notes.parquet.is_int96) store_as_int96(all[index]);
    all[index].optional = (here.nullable || here.type.id == type_id::null) && !is_key;
    all[index].levels = all[index].optional ? at.optional() : at;
  }
  return all;
}

void store_as_int96(storage& leaf) {
  leaf.physical = physical_type::int96;
  leaf.width = plain_width(leaf.physical, 0);
  leaf.unit = time_unit::nano;
}

bool holds(storage const& leaf, field const& column, statistics const& all) {
  if (all.valid == 0) return true;
  // A decimal from Parquet has as many bytes as it had there.
  if (column.type.id == type_id::decimal)
    return column.notes.parquet.decimal_width > 0 || has_precision(column.type, all);
  if (column.type.id != type_id::wide_timestamp) return true;
  int128_t const limit = int128_t{1} << (leaf.width * 8 - 1);
  // Some readers take INT96's day as unsigned, so one before the first Julian day is written only where it was read.
  bool const is_new_int96 = leaf.physical == physical_type::int96 && !column.notes.parquet.is_int96;
  return stored_time(leaf, all.min) >= (is_new_int96 ? 0 : -limit) && stored_time(leaf, all.max) < limit;
}

std::optional<encoded_bounds> encode_bounds(storage const& leaf, field const& column, statistics const& all) {
  data_type const type = column.type;
  if (all.valid == 0 || !readers_agree(leaf, column, all)) return std::nullopt;
  if (is_bytes(type)) {
    bool const is_cut = std::max(std::ssize(all.text_min), std::ssize(all.text_max)) > statistics::longest_text;
    return is_cut ? std::nullopt : std::optional<encoded_bounds>{{all.text_min, all.text_max}};
  }
  auto const encode = [&](int128_t integer, double real) {
    if (type.id == type_id::wide_timestamp) integer = stored_time(leaf, integer);
    std::string bytes(std::max(leaf.width, 1), '\0');
    store_integer(is_real(type) ? real_bits(real, leaf.width) : integer, type.id == type_id::decimal,
                  view_as<uint8_t>(view_of(bytes)));
    return bytes;
  };
  // A zero must bound both zeros.
  return encoded_bounds{encode(all.min, all.real_min == 0 ? -0.0 : all.real_min),
                        encode(all.max, all.real_max == 0 ? 0.0 : all.real_max)};
}

}  // namespace formats::parquet
