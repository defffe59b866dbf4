// SPDX-License-Identifier: Apache-2.0
#include "common/metadata.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/struct.pb.h>
#include <utf8_validity.h>

#include <algorithm>
#include <set>

namespace formats {
namespace {

constexpr std::string_view spark_version = "org.apache.spark.version";
constexpr std::string_view spark_schema = "org.apache.spark.sql.parquet.row.metadata";
constexpr std::string_view spark_hybrid_dates = "org.apache.spark.legacyDateTime";
constexpr std::string_view spark_hybrid_int96 = "org.apache.spark.legacyINT96";

/// These list all columns in order, with their types, their units of time and whether they can be null.
bool is_stored_schema(std::string_view key) {
  static std::set<std::string_view> const keys{"ARROW:schema",
                                               "avro.schema",
                                               "huggingface",
                                               "iceberg.schema",
                                               "parquet.avro.schema",
                                               "parquet.proto.class",
                                               "parquet.proto.descriptor",
                                               "pig.schema",
                                               "thrift.class",
                                               "thrift.descriptor"};
  return keys.contains(key);
}

template <class IsUntrue>
void leave_out(table_notes& notes, char const* reason, IsUntrue const& is_untrue) {
  std::erase_if(notes.metadata, [&](key_value const& pair) {
    if (!is_untrue(pair)) return false;
    notes.left_out.emplace(pair.key, reason);
    return true;
  });
}

using json = google::protobuf::Value;

/// Text that is not JSON gives an empty value.
json parse(key_value const& pair) {
  json value;
  return google::protobuf::json::JsonStringToMessage(pair.value.value_or(""), &value).ok() ? value : json{};
}

json const& member(json const& object, std::string const& name) {
  auto const& members = object.struct_value().fields();
  return members.contains(name) ? members.at(name) : json::default_instance();
}

/// GeoParquet names its geometry columns, and those that hold their bounding boxes.
bool geo_names_any(json const& geo, std::set<std::string> const& names) {
  for (auto const& [name, column] : member(geo, "columns").struct_value().fields()) {
    auto const& box = member(member(member(column, "covering"), "bbox"), "xmin").list_value().values();
    if (names.contains(name) || (!box.empty() && names.contains(box[0].string_value()))) return true;
  }
  return false;
}

/// pandas lists an index that is a column by its name, and a range of row numbers as an object.
bool counts_rows(json const& pandas) {
  return std::ranges::any_of(member(pandas, "index_columns").list_value().values(), &json::has_struct_value);
}

bool is_before(std::string const& version, std::pair<int, int> release) {
  std::vector<std::string> const parts = absl::StrSplit(version, '.');
  std::pair<int, int> own;
  return parts.size() > 1 && absl::SimpleAtoi(parts[0], &own.first) && absl::SimpleAtoi(parts[1], &own.second) &&
         own < release;
}

/// Both writers rebase the dates of the other format.
void leave_out_hybrid_calendar(table_notes& notes) {
  leave_out(notes, "it tells Spark that dates are on the hybrid calendar, and they are not", [](key_value const& pair) {
    spark_keys const alone{{pair}};
    return alone.hybrid_int96 || pair.key == spark_hybrid_dates || pair.key == spark_hybrid_int96;
  });
}

bool widens_in_orc(field const& column) {
  using enum type_id;
  type_id const id = column.type.id;
  return column.notes.parquet.says_more || column.notes.parquet.categories || id == null ||
         (id >= uint8 && id <= float16) || id == time || id == fixed_binary;
}

bool has_twin_in_parquet(field const& column, key_value const& attribute) {
  if (attribute.key == id_attribute) return column.notes.id.has_value();
  if (attribute.key != spark_type_attribute && attribute.key != "iceberg.long-type") return false;
  return meant_type(column) != column.type || attribute.value == "timestamp" || attribute.value == "string" ||
         attribute.value == "LONG";
}

}  // namespace

spark_keys::spark_keys(key_values const& metadata)
    : zone{find_key(metadata, "org.apache.spark.timeZone").value_or("")} {
  auto const version = find_key(metadata, spark_version);
  are_present = version || find_key(metadata, spark_schema);
  hybrid_dates = version && (is_before(*version, {3, 0}) || find_key(metadata, spark_hybrid_dates));
  hybrid_int96 = version && (is_before(*version, {3, 1}) || find_key(metadata, spark_hybrid_int96));
}

data_type meant_type(field const& column) {
  if (column.type.id != type_id::int64) return column.type;
  key_values const& attributes = column.notes.orc.attributes;
  if (find_key(attributes, spark_type_attribute) == "timestamp_ntz") return {type_id::timestamp, time_unit::micro};
  if (find_key(attributes, "iceberg.long-type") == "TIME") return {type_id::time, time_unit::micro};
  return column.type;
}

void note_column_selection(schema const& whole, projection& chosen) {
  if (chosen.fields.size() == whole.size() && std::ranges::is_sorted(chosen.origin)) return;
  std::set<std::string> dropped;
  for (int32_t const column : whole[0].children) dropped.insert(whole[column].name);
  for (int32_t const column : chosen.fields[0].children) dropped.erase(chosen.fields[column].name);
  leave_out(chosen.fields.notes(), "it describes other columns than those selected", [&](key_value const& pair) {
    if (pair.key == "geo") return geo_names_any(parse(pair), dropped);
    return pair.key == "pandas" ? !dropped.empty() : pair.key == spark_schema || is_stored_schema(pair.key);
  });
}

void note_row_selection(table_notes& notes) {
  leave_out(notes, "it counts other rows than those selected", [](key_value const& pair) {
    return pair.key == "hive.acid.stats" || (pair.key == "pandas" && counts_rows(parse(pair)));
  });
}

table_notes notes_for_orc(schema const& fields) {
  table_notes notes = fields.notes();
  leave_out(notes, "it lists the input's stripes", [](auto const& pair) { return pair.key == "hive.acid.key.index"; });
  if (notes.origin != origin_format::parquet) return notes;
  leave_out_hybrid_calendar(notes);
  bool widens = false;
  bool loses_detail = false;
  for (int32_t index = 1; index < fields.size(); ++index) {
    field const& column = fields[index];
    bool const is_key = fields[column.parent].type.id == type_id::map && column.parent + 1 == index;
    widens = widens || widens_in_orc(column);
    loses_detail = loses_detail || (!column.nullable && !is_key) || column.type.id == type_id::timestamp ||
                   column.type.id == type_id::wide_timestamp;
  }
  leave_out(notes, "it describes a column whose type is wider in ORC", [&](key_value const& pair) {
    return is_stored_schema(pair.key) ? widens || loses_detail
                                      : widens && (pair.key == "pandas" || pair.key == spark_schema);
  });
  return notes;
}

table_notes notes_for_parquet(schema const& fields, bool has_int96) {
  table_notes notes = fields.notes();
  if (notes.origin == origin_format::parquet) return notes;
  leave_out_hybrid_calendar(notes);
  leave_out(notes, "it would make instants of the wall clocks in INT96",
            [&](key_value const& pair) { return has_int96 && spark_keys{{pair}}.are_present; });
  // Polars opens no file with such a pair.
  leave_out(notes, "Parquet's metadata is text, and it is not UTF-8", [](key_value const& pair) {
    return !utf8_range::IsStructurallyValid(pair.key) || !utf8_range::IsStructurallyValid(pair.value.value_or(""));
  });
  for (int32_t index = 0; index < fields.size(); ++index) {
    for (key_value const& attribute : fields[index].notes.orc.attributes) {
      if (has_twin_in_parquet(fields[index], attribute)) continue;
      notes.left_out.emplace(attribute.key, "it is an attribute of a type, which Parquet has no place for");
    }
  }
  return notes;
}

}  // namespace formats
