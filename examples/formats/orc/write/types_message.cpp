// SPDX-License-Identifier: Apache-2.0
#include "orc/write/types_message.hpp"

#include "common/error.hpp"
#include "common/metadata.hpp"
#include "orc/format.hpp"

namespace formats::orc {
namespace {

key_values attributes_of(field const& column, origin_format origin) {
  key_values attributes = column.notes.orc.attributes;
  auto const add = [&](std::string_view key, std::string value) {
    if (!find_key(attributes, key)) attributes.push_back({std::string{key}, std::move(value)});
  };
  if (column.notes.id) add(id_attribute, std::to_string(*column.notes.id));
  // Spark has no name for ORC's instants, and opens a file with one only if this gives its own.
  if (origin != origin_format::orc && kind_of(column.type) == type_kind::instant)
    add(spark_type_attribute, "timestamp");
  return attributes;
}

void add_type(proto::Footer& footer, schema const& fields, int32_t index) {
  field const& from = fields[index];
  proto::Type& type = *footer.add_types();
  type.set_kind(from.notes.orc.text_kind.value_or(static_cast<uint32_t>(kind_of(from.type))));
  if (from.notes.orc.max_length) type.set_max_length(*from.notes.orc.max_length);
  add_pairs(*type.mutable_attributes(), attributes_of(from, fields.notes().origin));
  for (int32_t const child : from.children) {
    type.add_children(child);
    if (from.type.id == type_id::structure) type.add_names(fields[child].name);
  }
  if (kind_of(from.type) != type_kind::decimal) return;
  int32_t const precision = from.type.id == type_id::uint64 ? 20 : from.type.precision;
  if (precision < 1 || precision > 38 || from.type.scale < 0 || from.type.scale > precision) {
    fail("column ", fields.path(index), " is a decimal(", precision, ", ", from.type.scale, "), which ORC cannot hold");
  }
  type.set_precision(precision);
  type.set_scale(from.type.scale);
}

}  // namespace

void add_types(proto::Footer& footer, schema const& fields) {
  for (int32_t index = 0; index < fields.size(); ++index) add_type(footer, fields, index);
  footer.set_calendar(
      static_cast<uint32_t>(fields[0].notes.is_hybrid ? calendar_kind::hybrid : calendar_kind::proleptic));
}

void add_pairs(google::protobuf::RepeatedPtrField<proto::Pair>& out, key_values const& pairs) {
  for (key_value const& pair : pairs) {
    proto::Pair& added = *out.Add();
    added.set_key(pair.key);
    if (pair.value) added.set_value(*pair.value);
  }
}

}  // namespace formats::orc
