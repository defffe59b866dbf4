// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/types.hpp"

namespace formats::parquet {
namespace {

data_type integer_of(annotation const& logical, int32_t physical_bits) {
  bool const annotated = logical.kind == logical_type::integer;
  bool const is_signed = !annotated || logical.is_signed;
  if (physical_bits == 64) return {is_signed ? type_id::int64 : type_id::uint64};
  if (annotated && logical.bits == 8) return {is_signed ? type_id::int8 : type_id::uint8};
  if (annotated && logical.bits == 16) return {is_signed ? type_id::int16 : type_id::uint16};
  return {is_signed ? type_id::int32 : type_id::uint32};
}

data_type column_type(annotation const& logical, physical_type physical, int32_t length, bool by_spark) {
  using enum physical_type;
  logical_type const kind = logical.kind;
  bool const may_be_decimal = physical == int32 || physical == int64 || physical >= byte_array;
  bool const is_text = kind == logical_type::string || kind == logical_type::json || kind == logical_type::enumeration;
  if (kind == logical_type::null) return {type_id::null};
  if (kind == logical_type::decimal && may_be_decimal) {
    return {.id = type_id::decimal, .precision = logical.precision, .scale = logical.scale};
  }
  if (kind == logical_type::time && physical == (logical.unit == time_unit::milli ? int32 : int64)) {
    return {type_id::time, logical.unit, logical.utc};
  }
  switch (physical) {
    case boolean: return {type_id::boolean};
    case int32: return kind == logical_type::date ? data_type{type_id::date} : integer_of(logical, 32);
    case int64:
      if (kind == logical_type::timestamp) return {type_id::timestamp, logical.unit, logical.utc};
      return integer_of(logical, 64);
    case int96: return {.id = type_id::wide_timestamp, .utc = by_spark};
    case float32: return {type_id::float32};
    case float64: return {type_id::float64};
    case byte_array: return {is_text ? type_id::string : type_id::binary};
    default:
      if (kind == logical_type::float16 && length == 2) return {type_id::float16};
      return {.id = type_id::fixed_binary, .length = length};
  }
}

/// Whether the column's type holds all that the annotation means.
bool is_implied(logical_type kind, type_id id) {
  switch (kind) {
    case logical_type::none: return true;
    case logical_type::string: return id == type_id::string;
    case logical_type::integer: return id >= type_id::int8 && id <= type_id::uint64;
    case logical_type::float16: return id == type_id::float16;
    case logical_type::date: return id == type_id::date;
    case logical_type::time: return id == type_id::time;
    case logical_type::timestamp: return id == type_id::timestamp;
    default: return false;
  }
}

}  // namespace

leaf_type type_of(schema_element const& leaf, physical_type physical, spark_keys const& spark) {
  using std::to_string;
  leaf_type out{column_type(leaf.logical, physical, leaf.length, spark.are_present),
                physical,
                plain_width(physical, leaf.length),
                {}};
  data_type const& type = out.type;
  if (physical < physical_type::boolean || physical > physical_type::fixed_byte_array) {
    out.refusal = "its physical type " + to_string(static_cast<int>(physical)) + " is unknown";
  } else if (physical == physical_type::fixed_byte_array && (leaf.length < 1 || leaf.length > max_fixed_length)) {
    out.refusal = "a fixed length of " + to_string(leaf.length) + " is outside 1 to " + to_string(max_fixed_length);
  } else if (type.id == type_id::decimal &&
             (type.precision < 1 || type.precision > 38 || type.scale < 0 || type.scale > type.precision)) {
    out.refusal = "decimal(" + to_string(type.precision) + ", " + to_string(type.scale) +
                  ") is not supported: the precision is 1 to 38, and the scale at most that";
  }
  return out;
}

field_notes leaf_notes(schema_element const& leaf, leaf_type const& stored, spark_keys const& spark) {
  using enum logical_type;
  logical_type const kind = leaf.logical.kind;
  type_id const id = stored.type.id;
  field_notes notes = leaf.notes;
  parquet_notes& own = notes.parquet;
  if (kind == decimal || kind == null) {  // These are written on another physical type, with an annotation to suit it.
    own = {};
    if (id == type_id::decimal) own.decimal_width = stored.width > 0 ? smaller(stored.width, 16) : 16;
  } else {
    bool const sorts_as_bytes = kind == enumeration || kind == json || kind == bson || kind == uuid;
    own.is_unordered = own.says_more || !(is_implied(kind, id) || sorts_as_bytes);
    own.says_more = own.says_more || !is_implied(kind, id);
  }
  own.is_int96 = id == type_id::wide_timestamp;
  bool const is_instant = id == type_id::timestamp && stored.type.utc;
  notes.is_hybrid = own.is_int96 ? spark.hybrid_int96 : spark.hybrid_dates && (id == type_id::date || is_instant);
  return notes;
}

}  // namespace formats::parquet
