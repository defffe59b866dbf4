// SPDX-License-Identifier: Apache-2.0
//
// The working memory that a page needs. The planner adds these up, and the stages allocate by them.
#pragma once

#include "parquet/read/hybrid.hpp"
#include "parquet/read/page_headers.hpp"

#include <algorithm>

namespace formats::parquet {

/// A page's levels are cut into tiles, each the work of one warp, so that a large page is as parallel as many small.
inline constexpr int32_t tile_size = 4096;
inline constexpr int32_t tile_words = bitspan::num_bitmask_words(tile_size);

inline int64_t tile_count(page_header const& page) {
  return page.type == page_type::dictionary ? 0 : divide_up(page.count, tile_size);
}

/// Of the bytes that come out of a codec.
inline int64_t inflated_size(page_header const& page) {
  return page.compressed_by == compression::none ? 0 : page.size - page.level_size();
}

/// The marks that let each word of a page's masks be decoded alone.
inline int64_t level_marks(page_header const& page, level_test top) {
  if (page.type == page_type::dictionary) return 0;
  return bitspan::num_bitmask_words(page.count) * ((top.max_repetition > 0 ? 1 : 0) + (top.min_definition > 0 ? 1 : 0));
}

/// Its values are cut likewise, into slices.
inline constexpr int32_t slice_size = 4096;
inline constexpr int32_t segments_per_slice = 32;

/// The most segments into which the chain of a page's PLAIN strings is cut.
BITSPAN_HOST_DEVICE inline int64_t string_segments(int64_t values) {
  return smaller(divide_up(values, slice_size) * segments_per_slice, divide_up(values, 16));
}

/// What it takes to reach any of a page's `values` without reading those before it. A multiple of 8.
inline int64_t unpacked_value_size(page_header const& page, leaf_type const& type, int64_t values) {
  int64_t const table = round_up((values + 1) * 4, 8);
  switch (page.values) {
    case encoding::plain:
      return type.physical == physical_type::byte_array
                 ? table + string_segments(values) * int64_t{sizeof(chain_segment)}
                 : 0;
    case encoding::delta_binary_packed: return table * (type.width / 4);
    case encoding::delta_byte_array: return table * 3;
    case encoding::byte_stream_split: return round_up(page.size, 8);
    case encoding::delta_length_byte_array: return table;
    default: return table + divide_up(values, slice_size) * 8;
  }
}

/// Until its levels are unpacked, a page may have any number of `values` up to its count.
inline int64_t working_size(page_header const& page, leaf_layout const& leaf, int64_t values) {
  constexpr int64_t descriptors = 1024;
  int64_t const bytes = int64_t{page.header_size} + page.stored_size + inflated_size(page);
  int64_t const masks = tile_count(page) * (std::ssize(leaf.tests) + 1) * (tile_size / 8 + 8);
  int64_t const unpacked = level_marks(page, leaf.top) * 8 + unpacked_value_size(page, leaf.stored, values) + masks;
  // A codec may stage its input and its output, and is done before anything is unpacked.
  return descriptors + bytes + std::max(unpacked, inflated_size(page) > 0 ? bytes : 0);
}

inline int64_t working_size(page_header const& page, leaf_layout const& leaf) {
  return working_size(page, leaf, page.count);
}

}  // namespace formats::parquet
