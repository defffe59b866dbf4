// SPDX-License-Identifier: Apache-2.0
//
// The tiles of a pass that hold a chunk, and each one's share of it.
#pragma once

#include "parquet/read/bounds.hpp"

namespace formats::parquet {

/// Of the things that one counter counts in a tile, those that belong to the chunk.
struct tile_share {
  int64_t skipped;  // Those of the tile before them.
  int64_t count;
  int64_t first;  // Their place in the chunk.
  int64_t total;  // In the whole chunk.
};

struct tile_in_chunk {
  pass_view const& in;
  int64_t leaf;
  tile_info tile;
  leaf_bounds begin;
  leaf_bounds end;
  int64_t part;  // Several warps share a tile of long strings.
  int64_t parts;

  BITSPAN_HOST_DEVICE mask_view mask(int32_t test) const { return in.mask(tile, test); }
  BITSPAN_HOST_DEVICE bool is_first() const { return tile.index == begin.tile(); }

  BITSPAN_HOST_DEVICE tile_share share(int32_t counter) const {
    auto const totals = tile.leaf.totals_in(in.totals, counter);
    int64_t const from = is_first() ? begin[counter] : totals[tile.index];
    int64_t const to = tile.index == end.tile() ? end[counter] : totals[tile.index + 1];
    return {from - totals[tile.index], to - from, from - begin[counter], end[counter] - begin[counter]};
  }
};

struct chunk_tiles {
  pass_view in;
  span<int64_t const> before;  // The parts of tiles before each leaf's, and after the last.
  span<int64_t const> begin_sums;
  span<int64_t const> end_sums;

  BITSPAN_HOST_DEVICE tile_in_chunk operator[](int64_t index) const {
    int64_t const leaf = bitspan::find_segment(before, index).value();
    leaf_info const info = in.leaves[leaf];
    leaf_bounds const begin{begin_sums, info, leaf};
    leaf_bounds const end{end_sums, info, leaf};
    int64_t const parts = (before[leaf + 1] - before[leaf]) / (end.tile() + 1 - begin.tile());
    int64_t const own = index - before[leaf];
    return {in, leaf, in.tile(info.first_tile + begin.tile() + own / parts), begin, end, own % parts, parts};
  }
};

}  // namespace formats::parquet
