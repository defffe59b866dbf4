// SPDX-License-Identifier: Apache-2.0
//
// What the reader needs of a file's footer.
#pragma once

#include "common/io.hpp"
#include "common/schema.hpp"
#include "parquet/format.hpp"

#include <optional>
#include <string>
#include <vector>

namespace formats::parquet {

/// A logical type, or the one that a converted type stands for.
struct annotation {
  logical_type kind = logical_type::none;
  int32_t precision = 0;
  int32_t scale = 0;
  int32_t bits = 0;
  bool is_signed = true;
  bool utc = true;
  time_unit unit = time_unit::milli;
};

struct schema_element {
  std::string name;
  std::optional<physical_type> type;
  int32_t length = 0;
  repetition repeats = repetition::required;
  int32_t children = 0;
  annotation logical;
  field_notes notes;
};

struct column_chunk {
  int64_t begin = 0;  // Of its first page.
  int64_t end = 0;    // Of its room: where the next chunk or the footer begins. Old writers understate its size.
  int64_t levels = 0;
  int64_t uncompressed_size = 0;
  byte_range offset_index;  // Unchecked.
  compression compressed_by = compression::none;
  bool encrypted = false;
  bool elsewhere = false;  // In another file.
};

struct row_group {
  int64_t first_row = 0;
  int64_t rows = 0;
  std::vector<column_chunk> chunks;
};

struct footer {
  std::vector<schema_element> elements;
  std::vector<row_group> row_groups;
  int64_t rows = 0;
  table_notes notes{origin_format::parquet};
};

footer read_footer(source const& file);

}  // namespace formats::parquet
