// SPDX-License-Identifier: Apache-2.0
//
// What a file says beside its names and types. A reader puts it in the schema and a writer takes it from there, so no
// kernel sees it.
#pragma once

#include "common/base.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace formats {

struct key_value {
  std::string key;
  std::optional<std::string> value;
};

using key_values = std::vector<key_value>;

/// The value of the first pair with this key: empty if it has none, and nothing if there is no such pair.
inline std::optional<std::string> find_key(key_values const& pairs, std::string_view key) {
  for (key_value const& pair : pairs) {
    if (pair.key == key) return pair.value.value_or("");
  }
  return std::nullopt;
}

struct text_list {
  std::vector<uint8_t> characters;
  std::vector<int64_t> offsets{0};
};

struct parquet_notes {
  std::string logical_type;  // As Thrift bytes. If there is neither of these, the column's type gives both.
  std::optional<int32_t> converted_type;
  bool says_more = false;     // They mean more than the column's type does, as UUID does beside `fixed_binary`.
  bool is_unordered = false;  // Bytes or numbers are not, or are not known to be, in the order of the values.
  bool is_int96 = false;
  int32_t decimal_width = 0;        // The bytes that held a decimal, which may have more digits than it should.
  std::optional<int32_t> group_id;  // The field id of a list's or a map's repeated group.
  /// Of text that Arrow's schema calls a dictionary. Each chunk gets one that begins with these.
  std::shared_ptr<text_list const> categories;
};

struct orc_notes {
  key_values attributes;
  std::optional<uint32_t> text_kind;  // ORC's number for char or for varchar.
  std::optional<uint32_t> max_length;
};

struct field_notes {
  std::optional<int32_t> id;
  bool is_hybrid = false;  // Its days before 15 October 1582 are those of the Julian calendar.
  parquet_notes parquet;
  orc_notes orc;
};

enum class origin_format : uint8_t { none, parquet, orc };

/// The keys that a file had and its copy lacks, each with the reason.
using left_out_keys = std::map<std::string, std::string>;

struct table_notes {
  origin_format origin = origin_format::none;
  key_values metadata;
  left_out_keys left_out;
};

}  // namespace formats
