// SPDX-License-Identifier: Apache-2.0
//
// Counting within a tile, and from single tiles to sums over all tiles before.
#pragma once

#include "parquet/read/pass.hpp"

namespace formats::parquet {

/// Of the first `values` strings of a tile.
template <class Group>
BITSPAN_HOST_DEVICE int64_t count_characters(Group group, pass_view const& in, tile_info const& tile, int64_t values) {
  value_table const table = in.values(tile.page);
  int64_t const first = in.first_value(tile);
  return group.sum(values, [&](int64_t i) { return table.size(table.entry(first + i)); });
}

/// In place. The last element comes in as zero and leaves as the total.
template <class Group>
BITSPAN_HOST_DEVICE void accumulate_counts(Group group, span<int64_t> counts) {
  group.exclusive_scan(
      counts.ssize(), [&](int64_t i) { return counts[i]; }, [&](int64_t i, int64_t sum, int64_t) { counts[i] = sum; });
}

}  // namespace formats::parquet
