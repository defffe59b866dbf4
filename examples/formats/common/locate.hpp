// SPDX-License-Identifier: Apache-2.0
//
// Where a row of a table begins in each of its columns, through any depth of lists.
#pragma once

#include "common/side.hpp"
#include "common/table.hpp"

namespace formats {

struct location {
  int64_t row = 0;    // In the column itself.
  int64_t inner = 0;  // In its characters or its children: the offset at `row`, or `row` if it has no offsets.
};

/// The locations of several rows in every column.
struct locations {
  int64_t rows = 0;
  std::vector<location> all;

  location const& at(int64_t field, int64_t nth_row) const { return all.at(field * rows + nth_row); }
};

inline namespace SIDE {

struct context;

/// A row may be the table's end. One launch, or none if no column has offsets.
locations locate(context& ctx, schema const& fields, table const& whole, std::vector<int64_t> const& rows);

}  // namespace SIDE
}  // namespace formats
