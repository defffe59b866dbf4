// SPDX-License-Identifier: Apache-2.0
//
// Ranges of rows from several tables, joined into one.
#pragma once

#include "common/locate.hpp"

namespace formats {

/// The rows between the first and the last location.
struct table_piece {
  table whole;
  locations bounds;

  location const& begin(int64_t field) const { return bounds.at(field, 0); }
  location const& end(int64_t field) const { return bounds.at(field, bounds.rows - 1); }
};

inline namespace SIDE {

/// In the result, the offsets of a list or a map start at 0 and end at the size of its children. A single piece
/// keeps its buffers but for those offsets. Three launches at most.
table concatenate(context& ctx, schema const& fields, std::vector<table_piece> const& pieces);

}  // namespace SIDE
}  // namespace formats
