// SPDX-License-Identifier: Apache-2.0
//
// The type tree of a table, flat and in pre-order, so that no walk over it needs recursion.
#pragma once

#include "common/notes.hpp"

#include <string>
#include <vector>

namespace formats {

enum class type_id : uint8_t {
  null,  // No values: every row is null.
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  float32,
  float64,
  decimal,         // int128_t
  date,            // int32_t days since 1970
  time,            // Units since midnight: int32_t for milliseconds, else int64_t.
  timestamp,       // int64_t units since 1970
  wide_timestamp,  // A `wide_time`, for nanoseconds outside the years 1677 to 2262.
  string,
  binary,
  fixed_binary,
  list,  // One child.
  map,   // Two children: the keys and the values.
  structure,
};

enum class time_unit : uint8_t { milli, micro, nano };

BITSPAN_HOST_DEVICE constexpr int64_t units_per_second(time_unit unit) {
  return unit == time_unit::milli ? 1'000 : unit == time_unit::micro ? 1'000'000 : 1'000'000'000;
}

struct wide_time {
  int64_t seconds;  // Since 1970.
  int64_t nanos;    // In [0, 1e9).
};

struct data_type {
  type_id id = type_id::structure;
  time_unit unit = time_unit::nano;  // Of a time or a timestamp.
  bool utc = false;                  // A timestamp is an instant, not a reading of a wall clock.
  int32_t precision = 0;             // Of a decimal: 1 to 38.
  int32_t scale = 0;                 // Of a decimal: 0 to its precision.
  int32_t length = 0;                // Of a fixed_binary.

  bool operator==(data_type const&) const = default;

  BITSPAN_HOST_DEVICE constexpr bool is_text() const { return id == type_id::string || id == type_id::binary; }
  BITSPAN_HOST_DEVICE constexpr bool is_repeated() const { return id == type_id::list || id == type_id::map; }
  BITSPAN_HOST_DEVICE constexpr bool is_nested() const { return is_repeated() || id == type_id::structure; }
  BITSPAN_HOST_DEVICE constexpr bool has_offsets() const { return is_text() || is_repeated(); }

  /// Bytes a value, or 0 where values are bits, vary in size or live in children.
  BITSPAN_HOST_DEVICE constexpr int32_t width() const {
    switch (id) {
      case type_id::int8:
      case type_id::uint8: return 1;
      case type_id::int16:
      case type_id::uint16:
      case type_id::float16: return 2;
      case type_id::int32:
      case type_id::uint32:
      case type_id::float32:
      case type_id::date: return 4;
      case type_id::int64:
      case type_id::uint64:
      case type_id::float64:
      case type_id::timestamp: return 8;
      case type_id::time: return unit == time_unit::milli ? 4 : 8;
      case type_id::decimal:
      case type_id::wide_timestamp: return 16;
      case type_id::fixed_binary: return length;
      default: return 0;
    }
  }
};

struct field {
  std::string name;
  data_type type;
  bool nullable = true;
  int32_t parent = -1;
  int32_t depth = 0;
  std::vector<int32_t> children;
  field_notes notes;

  /// The notes do not count: a table of one fits the other.
  bool operator==(field const& other) const {
    return name == other.name && type == other.type && nullable == other.nullable && children == other.children;
  }
};

inline constexpr int32_t max_nesting = 100;

/// Field 0 is the struct of the table's columns. A field comes after its parent and before its next sibling.
class schema {
 public:
  schema() : fields_{field{"", {}, false, -1, 0, {}, {}}} {}

  /// Appends a child to `parent`, in pre-order, and returns its index. Throws a format_error past `max_nesting`.
  int32_t add(int32_t parent, std::string name, data_type type, bool nullable = true, field_notes notes = {});

  int32_t size() const { return static_cast<int32_t>(fields_.size()); }
  field const& operator[](int64_t index) const { return fields_.at(index); }
  /// One past the last descendant of a field.
  int32_t subtree_end(int32_t index) const;
  /// The dotted path of a field, quoted for a message.
  std::string path(int64_t index) const;

  /// Those of the top-level columns.
  std::vector<std::string> names() const;

  table_notes const& notes() const { return notes_; }
  table_notes& notes() { return notes_; }
  field_notes& notes_of(int32_t index) { return fields_.at(index).notes; }

  bool operator==(schema const& other) const { return fields_ == other.fields_; }

 private:
  std::vector<field> fields_;
  table_notes notes_;
};

struct projection {
  schema fields;
  std::vector<int32_t> origin;  // For each of `fields`, its index in the whole schema.
};

/// The named top-level columns in the order given, or all for no names. Throws a format_error for a name that
/// no column has, or more than one.
projection project(schema const& whole, std::vector<std::string> const& names);

}  // namespace formats
