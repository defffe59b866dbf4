// SPDX-License-Identifier: Apache-2.0
//
// From Parquet's schema to a table's fields, and the tests on levels that give each field's masks and offsets.
#pragma once

#include "parquet/read/types.hpp"

namespace formats::parquet {

/// A question to ask of each pair of levels. The answers are a mask, and everything else follows from such masks.
struct level_test {
  uint8_t max_repetition = 0;
  uint8_t min_definition = 0;

  bool operator==(level_test const&) const = default;
};

/// Every leaf's first test: does the level begin a row?
inline constexpr int32_t row_test = 0;

/// A field on the way down to a leaf, with indexes into that leaf's tests.
struct path_step {
  int32_t field = 0;
  bool owned = false;    // Leaves share the fields above them. The first leaf below a field decodes it.
  int32_t entries = 0;   // The level begins an entry of the field.
  int32_t valid = 0;     // It begins an entry that is not null. Only if `owned`.
  int32_t elements = 0;  // It begins an element of this list or map.
};

struct leaf_layout {
  int32_t chunk = 0;  // Its place in each row group.
  leaf_type stored;
  level_test top;  // The largest levels. A level that passes this test has a value in the page.
  int32_t value_test = 0;
  std::vector<level_test> tests;
  std::vector<path_step> path;

  int32_t field() const { return path.back().field; }
};

struct file_layout {
  schema fields;
  std::vector<leaf_layout> leaves;
};

/// Of the named top-level columns, or of all for no names.
file_layout layout_of(footer const& file, std::vector<std::string> const& columns);

}  // namespace formats::parquet
