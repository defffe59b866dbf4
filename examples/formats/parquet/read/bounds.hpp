// SPDX-License-Identifier: Apache-2.0
//
// Stage 4: where a row begins in each leaf, and how large the rows between two such places are. These stages size the
// output, so they run before it exists: they see a const pass, and do not include the header that describes a table.
#pragma once

#include "parquet/read/pass.hpp"

namespace formats::parquet {

/// A leaf's place in a pass: each of its counters' sum before that place, and then the tile that holds it.
class leaf_bounds {
 public:
  BITSPAN_HOST_DEVICE leaf_bounds(span<int64_t const> all, leaf_info const& leaf, int64_t leaf_index)
      : sums_{in(all, leaf, leaf_index)} {}

  BITSPAN_HOST_DEVICE int64_t operator[](int32_t counter) const { return sums_[counter]; }
  BITSPAN_HOST_DEVICE int64_t tile() const { return sums_.back(); }

  template <class Sum>
  BITSPAN_HOST_DEVICE static span<Sum> in(span<Sum> all, leaf_info const& leaf, int64_t leaf_index) {
    return all.subspan(leaf.first_test + 2 * leaf_index, leaf.tests + 2);
  }

 private:
  span<int64_t const> sums_;
};

struct row_bounds {
  int64_t row = 0;
  buffer<int64_t> sums;  // The `leaf_bounds` of every leaf.
  std::vector<int64_t> host_sums;

  leaf_bounds of(std::vector<leaf_info> const& leaves, int64_t leaf) const {
    return {view_of(host_sums), leaves[leaf], leaf};
  }
};

inline namespace SIDE {

/// For a row that begins in the pass, or the end of its rows.
row_bounds find_bounds(context& ctx, pass const& pages, planner const& plan, int64_t row);

/// The end of the chunk that starts at `begin`: near the most rows, up to `end_row`, that fit in `limit` bytes.
row_bounds end_of_chunk(context& ctx, pass const& pages, planner const& plan, row_bounds const& begin, int64_t end_row,
                        int64_t limit);

/// The bytes that the columns of rows [begin, end) take, up to `unlimited`.
int64_t output_size(pass const& pages, row_bounds const& begin, row_bounds const& end);

}  // namespace SIDE
}  // namespace formats::parquet
