// SPDX-License-Identifier: Apache-2.0
//
// The numbers in this file are the field ids of parquet.thrift.
#include "parquet/write/schema_elements.hpp"

#include "common/metadata.hpp"

#include <algorithm>
#include <bit>

namespace formats::parquet {
namespace {

std::string_view name_of(schema const& fields, int32_t index) {
  field const& parent = fields[fields[index].parent];
  if (parent.type.id == type_id::list) return "element";
  if (parent.type.id == type_id::map) return parent.children.front() == index ? "key" : "value";
  return fields[index].name;
}

std::string_view repeated_group_name(data_type type) { return type.id == type_id::map ? "key_value" : "list"; }

bool is_signed(type_id id) { return id < type_id::uint8; }

logical_type logical_type_of(data_type type, storage const& stored) {
  switch (type.id) {
    case type_id::null: return logical_type::null;
    case type_id::int8:
    case type_id::int16:
    case type_id::uint8:
    case type_id::uint16:
    case type_id::uint32:
    case type_id::uint64: return logical_type::integer;
    case type_id::float16: return logical_type::float16;
    case type_id::decimal: return logical_type::decimal;
    case type_id::date: return logical_type::date;
    case type_id::time: return logical_type::time;
    case type_id::timestamp:
    case type_id::wide_timestamp:
      return stored.physical == physical_type::int96 ? logical_type::none : logical_type::timestamp;
    case type_id::string: return logical_type::string;
    case type_id::list: return logical_type::list;
    case type_id::map: return logical_type::map;
    default: return logical_type::none;
  }
}

/// For older readers.
converted_type converted_type_of(logical_type logical, data_type type, time_unit unit) {
  auto const after = [](converted_type first, int steps) {
    return static_cast<converted_type>(static_cast<int>(first) + steps);
  };
  bool const is_time = logical == logical_type::time || logical == logical_type::timestamp;
  if (is_time && unit == time_unit::nano) return converted_type::none;
  switch (logical) {
    case logical_type::string: return converted_type::utf8;
    case logical_type::map: return converted_type::map;
    case logical_type::list: return converted_type::list;
    case logical_type::decimal: return converted_type::decimal;
    case logical_type::date: return converted_type::date;
    case logical_type::time: return after(converted_type::time_millis, static_cast<int>(unit));
    case logical_type::timestamp: return after(converted_type::timestamp_millis, static_cast<int>(unit));
    case logical_type::integer:
      return after(is_signed(type.id) ? converted_type::int8 : converted_type::uint8,
                   std::countr_zero(static_cast<unsigned>(type.width())));
    default: return converted_type::none;
  }
}

void write_annotations(thrift_writer& out, field const& column, storage const& stored) {
  if (parquet_notes const& read = column.notes.parquet; read.converted_type || !read.logical_type.empty()) {
    if (read.converted_type) out.i32(6, *read.converted_type);
    if (!read.logical_type.empty()) out.encoded_structure(10, read.logical_type);
    return;
  }
  data_type const type = meant_type(column);
  logical_type const logical = logical_type_of(type, stored);
  if (logical == logical_type::none) return;
  if (auto const old = converted_type_of(logical, type, stored.unit); old != converted_type::none) out.i32(6, old);
  if (logical == logical_type::decimal) {
    out.i32(7, type.scale);
    out.i32(8, type.precision);
  }
  auto const parameters = [&] {
    if (logical == logical_type::decimal) {
      out.i32(1, type.scale);
      out.i32(2, type.precision);
    } else if (logical == logical_type::integer) {
      out.i8(1, type.width() * 8);
      out.boolean(2, is_signed(type.id));
    } else if (logical == logical_type::time || logical == logical_type::timestamp) {
      out.boolean(1, type.utc);
      out.structure(2, [&] { out.structure(static_cast<int>(stored.unit) + 1, [] {}); });
    }
  };
  out.structure(10, [&] { out.structure(static_cast<int>(logical), parameters); });
}

void write_id(thrift_writer& out, std::optional<int32_t> id) {
  if (id) out.i32(9, *id);
}

void write_field(thrift_writer& out, schema const& fields, int32_t index, storage const& stored) {
  data_type const type = fields[index].type;
  auto const children = fields[index].children.size();
  out.structure([&] {
    if (!type.is_nested()) out.i32(1, stored.physical);
    if (stored.physical == physical_type::fixed_byte_array) out.i32(2, stored.width);
    out.i32(3, stored.optional ? repetition::optional : repetition::required);
    out.text(4, name_of(fields, index));
    if (type.is_nested()) out.i32(5, type.is_repeated() ? 1 : children);
    write_annotations(out, fields[index], stored);
    write_id(out, fields[index].notes.id);
  });
  if (!type.is_repeated()) return;
  out.structure([&] {
    out.i32(3, repetition::repeated);
    out.text(4, repeated_group_name(type));
    out.i32(5, children);
    write_id(out, fields[index].notes.parquet.group_id);
  });
}

}  // namespace

void write_schema(thrift_writer& out, schema const& fields, std::vector<storage> const& stored) {
  int64_t elements = 0;
  for (int32_t index = 0; index < fields.size(); ++index) elements += fields[index].type.is_repeated() ? 2 : 1;
  out.list(2, thrift_type::structure, elements);
  out.structure([&] {
    out.text(4, "schema");
    out.i32(5, fields[0].children.size());
    write_id(out, fields[0].notes.id);
  });
  for (int32_t index = 1; index < fields.size(); ++index) write_field(out, fields, index, stored[index]);
}

std::vector<std::string_view> path_in_schema(schema const& fields, int32_t index) {
  std::vector<std::string_view> names;
  for (; index > 0; index = fields[index].parent) {
    if (fields[index].type.is_repeated()) names.push_back(repeated_group_name(fields[index].type));
    names.push_back(name_of(fields, index));
  }
  std::ranges::reverse(names);
  return names;
}

}  // namespace formats::parquet
