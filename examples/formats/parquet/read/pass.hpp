// SPDX-License-Identifier: Apache-2.0
//
// A pass: some pages of every leaf, in the kernels' memory. Nothing here can name an output buffer.
#pragma once

#include "common/context.hpp"
#include "common/error_word.hpp"
#include "parquet/read/planner.hpp"
#include "parquet/read/value_table.hpp"

namespace formats::parquet {

enum class fault : uint8_t { levels, level_range, row_start, values, dictionary_index, lengths, decimal_size };

struct page_info {
  bytes_view repetitions;  // A V1 page has its levels at the front of `data`, until stage 2 finds them.
  bytes_view definitions;
  bytes_view data;

  int64_t first_mark = 0;  // Of its levels.
  int32_t leaf = 0;
  int32_t count = 0;
  int32_t dictionary = -1;  // A page of this pass.
  page_type type{};
  encoding value_encoding{};
  encoding repetition_encoding{};
  encoding definition_encoding{};
  bool begins_chunk = false;
};

struct page_count {
  int32_t rows;    // That begin in the page.
  int32_t values;  // Without the nulls.
};

/// Each tile of a leaf has a mask and a counter for each test. One more counter holds the characters of strings.
struct leaf_info {
  int64_t first_tile = 0;
  int64_t tiles = 0;
  int64_t first_mask = 0;
  int64_t first_total = 0;
  int32_t first_test = 0;
  int32_t tests = 0;
  int32_t value_test = 0;
  level_test top;
  physical_type physical{};
  int32_t width = 0;
  bool is_text = false;

  BITSPAN_HOST_DEVICE int32_t character_counter() const { return tests; }
  BITSPAN_HOST_DEVICE bool always_passes(level_test test) const {
    return test.max_repetition >= top.max_repetition && test.min_definition == 0;
  }

  /// A counter's row of `totals`: its sum before each tile, and after the last.
  template <class Total>
  BITSPAN_HOST_DEVICE span<Total> totals_in(span<Total> totals, int32_t counter) const {
    return totals.subspan(first_total + counter * (tiles + 1), tiles + 1);
  }
};

struct tile_info {
  leaf_info leaf;
  int64_t page = 0;
  int64_t index = 0;          // Among its leaf's tiles.
  int64_t first_of_page = 0;  // The index of its page's first tile.
  int64_t size = 0;           // In levels.

  template <class Word>
  BITSPAN_HOST_DEVICE span<Word> words_in(span<Word> masks, int32_t test) const {
    return masks.subspan((leaf.first_mask + test * leaf.tiles + index) * tile_words, tile_words);
  }
};

/// What the kernels see of a pass. Each stage fills one more member, and the later ones only read it.
struct pass_view {
  span<leaf_info const> leaves;
  span<level_test const> tests;
  span<page_info const> pages;
  span<int64_t const> page_tiles;  // The tiles before each page, and after the last.
  span<uint32_t const> masks;
  span<int64_t const> totals;
  span<value_table const> tables;

  BITSPAN_HOST_DEVICE tile_info tile(int64_t tile_of_pass) const {
    int64_t const page = bitspan::find_segment(page_tiles, tile_of_pass).value();
    leaf_info const leaf = leaves[pages[page].leaf];
    int64_t const left = pages[page].count - (tile_of_pass - page_tiles[page]) * tile_size;
    return {leaf, page, tile_of_pass - leaf.first_tile, page_tiles[page] - leaf.first_tile, smaller(left, tile_size)};
  }

  /// The levels of a tile that pass a test. A test that cannot fail has an absent mask.
  BITSPAN_HOST_DEVICE mask_view mask(tile_info const& tile, int32_t test) const {
    bool const absent = tile.leaf.always_passes(tests[tile.leaf.first_test + test]);
    return absent ? mask_view::absent(tile.size) : mask_view{tile.words_in(masks, test), 0, tile.size};
  }

  BITSPAN_HOST_DEVICE int32_t count_in_page(int64_t page, int32_t test) const {
    leaf_info const leaf = leaves[pages[page].leaf];
    auto const sums = leaf.totals_in(totals, test);
    return static_cast<int32_t>(sums[page_tiles[page + 1] - leaf.first_tile] -
                                sums[page_tiles[page] - leaf.first_tile]);
  }

  /// The values of a tile's page that come before the tile.
  BITSPAN_HOST_DEVICE int64_t first_value(tile_info const& tile) const {
    auto const values = tile.leaf.totals_in(totals, tile.leaf.value_test);
    return values[tile.index] - values[tile.first_of_page];
  }

  BITSPAN_HOST_DEVICE value_table values(int64_t page) const {
    int32_t const dictionary = pages[page].dictionary;
    value_table table = tables[dictionary < 0 ? page : dictionary];
    table.indexes = tables[page].indexes;
    return table;
  }
};

inline namespace SIDE {

struct pass {
  pass(context& ctx, file_layout const& file, int64_t most_bytes)
      : layout{file}, ceiling{most_bytes}, errors{ctx.space} {}

  /// Waits for the kernels so far, and throws a format_error if one met bad data.
  void check() const;
  [[noreturn]] void refuse(fault cause, int64_t page) const;
  pass_view view() const;
  /// For each leaf, the rows that begin before each of its data pages and after the last.
  std::vector<std::vector<int64_t>> page_rows() const;

  file_layout const& layout;
  int64_t ceiling;
  error_flag<fault> errors;
  std::vector<page_header const*> headers;  // Of `pages`, which have each dictionary before its first user.
  std::vector<int32_t> leaf_of_page;
  std::vector<page_count> counts;
  std::vector<leaf_info> host_leaves;
  int64_t tiles = 0;
  int64_t marks = 0;

  std::vector<buffer<uint8_t>> bytes;  // What the pages point into.
  buffer<leaf_info> leaves;
  buffer<level_test> tests;
  buffer<page_info> pages;
  buffer<int64_t> page_tiles;
  buffer<uint32_t> masks;
  buffer<int64_t> totals;
  buffer<value_table> tables;
};

// The stages of a pass, in order.

/// Loads the plan's pages, verifies their checksums and decompresses them.
void load_pages(context& ctx, source const& file, pass_plan const& plan, pass& out);
/// Turns levels into masks, and counts them.
void unpack_levels(context& ctx, pass& pages);
/// Builds each page's value table, and counts the characters of strings.
void unpack_values(context& ctx, pass& pages);

}  // namespace SIDE
}  // namespace formats::parquet
