// Stage 2: levels, from their encoding to a byte each, and from bytes to one mask for each test.
#include "parquet/read/hybrid.hpp"
#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// Either is empty where the leaf's largest level is zero, as the page then stores none.
struct page_levels {
  span<uint8_t> repetitions;
  span<uint8_t> definitions;
};

BITSPAN_HOST_DEVICE page_levels levels_of(page_info const& page, level_test top, span<uint8_t> all) {
  auto const repetitions = all.subspan(page.level_offset, top.max_repetition > 0 ? page.count : 0);
  return {repetitions, all.subspan(page.level_offset + repetitions.ssize(), top.min_definition > 0 ? page.count : 0)};
}

/// The deprecated BIT_PACKED has no runs, and each level's highest bit first. Returns the largest level.
template <class Group>
BITSPAN_HOST_DEVICE int64_t decode_bit_packed(Group warp, bytes_view bytes, int width, span<uint8_t> out) {
  auto const level = [&](int64_t i) {
    int value = 0;
    for (int64_t bit = i * width; bit < (i + 1) * width; ++bit) value = value * 2 + bitspan::bit_is_set(bytes, bit ^ 7);
    return out[i] = static_cast<uint8_t>(value);
  };
  return warp.reduce(out.ssize(), uint8_t{0}, [](uint8_t a, uint8_t b) { return a < b ? b : a; }, level);
}

/// Leaves the page's `data` at its values.
template <class Group>
BITSPAN_HOST_DEVICE void decode_levels(Group warp, page_info& stored, level_test top, span<uint8_t> all,
                                       run_list& shared, error_word<fault> errors, int64_t index) {
  page_info const page = stored;
  page_levels const levels = levels_of(page, top, all);
  byte_cursor in{page.data};
  for (int kind = 0; kind < 2; ++kind) {
    bool const is_repetition = kind == 0;
    auto const out = is_repetition ? levels.repetitions : levels.definitions;
    if (out.empty()) continue;
    int const allowed = is_repetition ? top.max_repetition : top.min_definition;
    int const width = bit_width(allowed);
    bool const is_hybrid = (is_repetition ? page.repetition_encoding : page.definition_encoding) == encoding::rle;

    bytes_view bytes = is_repetition ? page.repetitions : page.definitions;
    if (page.type == page_type::data_v1) {
      bytes = in.take(is_hybrid ? in.little_endian<uint32_t>() : packed_size(page.count, width));
    }
    if (in.failed()) return errors.raise(fault::levels, index);
    bool const has_runs = is_hybrid || page.type == page_type::data_v2;
    int64_t const largest =
        has_runs ? decode_hybrid(warp, bytes, width, out, shared) : decode_bit_packed(warp, bytes, width, out);
    if (largest < 0 || largest > allowed) return errors.raise(largest < 0 ? fault::levels : fault::level_range, index);
  }
  warp.single([&] {
    stored.data = in.rest();
    if (page.begins_chunk && top.max_repetition > 0 && levels.repetitions[0] != 0)
      errors.raise(fault::row_start, index);
  });
}

/// Returns how many levels pass.
template <class Group>
BITSPAN_HOST_DEVICE int64_t answer_test(Group warp, level_test test, bytes_view repetitions, bytes_view definitions,
                                        mutable_mask out) {
  if (repetitions.empty()) {
    return bitspan::pack_if(warp, bitspan::counted(out), [=](int64_t i) { return test.passes(0, definitions[i]); });
  }
  return bitspan::pack_if(warp, bitspan::counted(out),
                          [=](int64_t i) { return test.passes(repetitions[i], definitions[i]); });
}

template <class Group>
BITSPAN_HOST_DEVICE void answer_tests(Group warp, pass_view const& in, tile_info const& tile, span<uint8_t> all,
                                      span<uint32_t> masks, span<int64_t> totals) {
  page_levels const levels = levels_of(in.pages[tile.page], tile.leaf.top, all);
  int64_t const first = (tile.index - tile.first_of_page) * tile_size;
  for (int32_t index = 0; index < tile.leaf.tests; ++index) {
    level_test const test = in.tests[tile.leaf.first_test + index];
    int64_t count = tile.size;
    if (!tile.leaf.always_passes(test)) {
      bool const repetition_matters = test.max_repetition < tile.leaf.top.max_repetition;
      count = answer_test(warp, test, repetition_matters ? levels.repetitions.subspan(first) : span<uint8_t>{},
                          levels.definitions.subspan(first), tile.mask_in(masks, index));
    }
    if (warp.rank() == 0) tile.leaf.totals_in(totals, index)[tile.index] = count;
  }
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
  auto const unpacked = ctx.space.allocate<uint8_t>(pages.level_size);
  auto const levels = unpacked.view();
  auto const stored = pages.pages.view();
  ctx.on.for_each_warp<run_list>(stored.ssize(), [=] KERNEL(auto warp, int64_t page, run_list& shared) {
    if (stored[page].type == page_type::dictionary) return;
    decode_levels(warp, stored[page], in.leaves[stored[page].leaf].top, levels, shared, errors, page);
  });
  pages.check();

  auto const masks = pages.masks.view();
  auto const totals = pages.totals.view();
  ctx.space.zero(view_as<uint8_t>(masks));  // A mask's last word is read before it is written.
  ctx.on.for_each_warp(pages.tiles, [=] KERNEL(auto warp, int64_t tile) {
    answer_tests(warp, in, in.tile(tile), levels, masks, totals);
  });
  ctx.on.for_each_block(in.leaves.ssize(), [=] KERNEL(auto block, int64_t index) {
    leaf_info const leaf = in.leaves[index];
    for (int32_t test = 0; test < leaf.tests; ++test) accumulate_counts(block, leaf.totals_in(totals, test));
  });
  count_pages(ctx, pages);
}

}  // namespace formats::parquet::inline SIDE
