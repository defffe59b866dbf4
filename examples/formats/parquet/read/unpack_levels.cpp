// SPDX-License-Identifier: Apache-2.0
//
// Stage 2: from a page's levels to one mask for each test.
#include "parquet/read/each_page.hpp"
#include "parquet/read/hybrid.hpp"
#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

constexpr uint32_t word_levels = 32;

/// A page's repetition or definition levels. Their width is zero where the leaf's largest level is.
struct page_levels {
  hybrid_stream stream;
  bool has_runs;
  span<run_mark> marks;

  /// Levels [begin, end), where `begin` is a multiple of `word_levels`.
  BITSPAN_HOST_DEVICE bitspan::bit_planes word(uint32_t begin, uint32_t end) const {
    bitspan::bit_planes levels{stream.width};
    auto const place = [begin](uint32_t level) { return static_cast<int>(level - begin); };
    auto const add = [&](hybrid_run const& run, uint32_t first, uint32_t from, uint32_t to) {
      if (run.is_packed) return levels.set(place(from), stream.numbers(run, from - first, to - first));
      levels.set(place(from), place(to) - place(from), stream.bytes[run.first_byte]);
    };
    if (stream.width > 0 && has_runs) {
      stream.for_each_run(marks[begin / word_levels], begin, end, add);
    } else if (stream.width > 0) {  // The deprecated BIT_PACKED.
      bitspan::packed_span const all{bitspan::bit_span{stream.bytes}, stream.width, end, bitspan::msb_first{}};
      for (uint32_t i = begin; i < end; ++i) levels.set(place(i), 1, static_cast<int>(all[i]));
    }
    return levels;
  }
};

BITSPAN_HOST_DEVICE page_levels levels_of(page_info const& page, level_test top, bool repetitions, span<run_mark> all) {
  int const width = bit_width(repetitions ? top.max_repetition : top.min_definition);
  encoding const stored = repetitions ? page.repetition_encoding : page.definition_encoding;
  int64_t const marks = bitspan::num_bitmask_words(page.count);
  int64_t const first = page.first_mark + (!repetitions && top.max_repetition > 0 ? marks : 0);
  return {{repetitions ? page.repetitions : page.definitions, width},
          stored == encoding::rle || page.type == page_type::data_v2,
          all.subspan(first, width > 0 ? marks : 0)};
}

/// Finds and marks a page's levels, and leaves its `data` at its values. Returns whether they are all there.
template <class Group>
BITSPAN_HOST_DEVICE bool find_levels(Group group, page_info& stored, level_test top, span<chain_segment> room,
                                     span<run_mark> marks) {
  page_info page = stored;
  byte_cursor in{page.data};
  for (int kind = 0; kind < 2; ++kind) {
    page_levels levels = levels_of(page, top, kind == 0, marks);
    bytes_view& bytes = levels.stream.bytes;
    if (levels.marks.empty()) continue;
    if (page.type == page_type::data_v1) {
      bytes = in.take(levels.has_runs ? in.little_endian<uint32_t>() : packed_size(page.count, levels.stream.width));
    }
    if (in.failed()) return false;
    if (levels.has_runs && !mark_runs<word_levels>(group, levels.stream, page.count, room, levels.marks)) {
      return false;
    }
    if (kind == 0) page.repetitions = bytes;
    if (kind == 1) page.definitions = bytes;
  }
  page.data = in.rest();
  group.single([&] { stored = page; });
  return true;
}

/// A lane for each word of a tile's masks.
template <class Group>
BITSPAN_HOST_DEVICE void answer_tests(Group warp, pass_view const& in, tile_info const& tile, span<run_mark> marks,
                                      span<uint32_t> masks, error_word<fault> errors) {
  page_info const& page = in.pages[tile.page];
  level_test const top = tile.leaf.top;
  if (top.min_definition == 0) return;
  page_levels const repetition_levels = levels_of(page, top, true, marks);
  page_levels const definition_levels = levels_of(page, top, false, marks);
  warp.for_each(bitspan::num_bitmask_words(tile.size), [&](int64_t word) {
    auto const begin = static_cast<uint32_t>((tile.index - tile.first_of_page) * tile_size + word * word_levels);
    uint32_t const end = smaller(begin + word_levels, page.count);
    bitspan::bit_planes const repetitions = repetition_levels.word(begin, end);
    bitspan::bit_planes const definitions = definition_levels.word(begin, end);
    if ((repetitions.at_least(top.max_repetition + 1) | definitions.at_least(top.min_definition + 1)) != 0) {
      errors.raise(fault::level_range, tile.page);
    }
    if (begin == 0 && page.begins_chunk && repetitions.at_least(1) % 2 != 0) errors.raise(fault::row_start, tile.page);
    for (int32_t index = 0; index < tile.leaf.tests; ++index) {
      level_test const test = in.tests[tile.leaf.first_test + index];
      if (tile.leaf.always_passes(test)) continue;
      tile.words_in(masks, index)[word] =
          definitions.at_least(test.min_definition) & ~repetitions.at_least(test.max_repetition + 1);
    }
  });
}

void count_pages(context& ctx, pass& pages) {
  pass_view const in = pages.view();
  auto const counted = ctx.space.allocate<page_count>(in.pages.ssize());
  auto const counts = counted.view();
  ctx.on.for_each(counts.ssize(), [=] KERNEL(int64_t index) {
    page_info const& page = in.pages[index];
    bool const is_dictionary = page.type == page_type::dictionary;
    counts[index] = {in.count_in_page(index, row_test),
                     is_dictionary ? page.count : in.count_in_page(index, in.leaves[page.leaf].value_test)};
  });
  pages.counts = counted.download();
}

}  // namespace

void unpack_levels(context& ctx, pass& pages) {
  pass_view const in = pages.view();
  auto const errors = pages.errors.word();
  auto const marked = ctx.space.allocate<run_mark>(pages.marks);
  auto const marks = marked.view();
  auto const stored = pages.pages.view();
  page_lists with_levels;
  for (int32_t page = 0; page < stored.ssize(); ++page) {
    page_header const& header = *pages.headers[page];
    if (level_marks(header, pages.host_leaves[pages.leaf_of_page[page]].top) > 0) with_levels.add(page, header.count);
  }
  for_each_page(ctx, with_levels, [=] KERNEL(auto group, int64_t page, span<chain_segment> room) {
    level_test const top = in.leaves[stored[page].leaf].top;
    if (!find_levels(group, stored[page], top, room, marks)) errors.raise(fault::levels, page);
  });
  pages.check();

  auto const masks = pages.masks.view();
  auto const totals = pages.totals.view();
  ctx.on.for_each_warp(pages.tiles, [=] KERNEL(auto warp, int64_t index) {
    tile_info const tile = in.tile(index);
    answer_tests(warp, in, tile, marks, masks, errors);
    for (int32_t test = 0; test < tile.leaf.tests; ++test) {
      int64_t const passed = bitspan::count(warp, in.mask(tile, test));
      if (warp.rank() == 0) tile.leaf.totals_in(totals, test)[tile.index] = passed;
    }
  });
  ctx.on.for_each_block(in.leaves.ssize(), [=] KERNEL(auto block, int64_t index) {
    leaf_info const leaf = in.leaves[index];
    for (int32_t test = 0; test < leaf.tests; ++test) accumulate_counts(block, leaf.totals_in(totals, test));
  });
  count_pages(ctx, pages);
  pages.check();
}

}  // namespace formats::parquet::inline SIDE
