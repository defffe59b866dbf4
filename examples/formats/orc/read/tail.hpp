// SPDX-License-Identifier: Apache-2.0
//
// The end of an ORC file, checked: its codec, its columns and its stripes.
#pragma once

#include "common/io.hpp"
#include "orc/read/blocks.hpp"

namespace formats::orc {

/// Of one column in one row group, or in one stripe that has no row index.
inline constexpr int64_t most_group_rows = int64_t{1} << 31;

struct stripe_extent {
  int64_t offset;
  int64_t streams_size;
  int64_t footer_size;
  int64_t first_row;
  int64_t rows;
};

struct stored_column {
  int64_t id;      // In the file. A root that the reader put above a lone column has -1.
  type_kind kind;  // Every kind of string is `string`.
};

struct file_tail {
  block_codec compression;
  bool is_from_java = false;
  int64_t index_stride = 0;
  int64_t rows = 0;
  std::vector<stripe_extent> stripes;
  schema fields;  // Those selected.
  std::vector<stored_column> columns;
};

/// `names` selects top-level columns; none selects all.
file_tail read_tail(source const& file, std::vector<std::string> const& names);

}  // namespace formats::orc
