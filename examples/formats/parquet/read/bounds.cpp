// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/bounds.hpp"

#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// Rows are the set bits of one mask, so a row's level is a `select`, and each count before it is a `rank`.
template <class Group>
BITSPAN_HOST_DEVICE void find_leaf_bounds(Group warp, pass_view const& in, leaf_info const& leaf, int64_t row,
                                          span<int64_t> sums) {
  auto const rows = leaf.totals_in(in.totals, row_test);
  // No tile holds the row after the last. Its place is the end of the last tile.
  tile_info const tile = in.tile(leaf.first_tile + bitspan::find_segment(rows, row).value_or(leaf.tiles - 1));
  int64_t const level = bitspan::select(warp, in.mask(tile, row_test), row - rows[tile.index]).value_or(tile.size);

  int64_t values = 0;
  for (int32_t counter = 0; counter <= leaf.tests; ++counter) {
    int64_t within = 0;
    if (counter < leaf.tests) within = bitspan::rank(warp, in.mask(tile, counter), level);
    if (counter == leaf.value_test) values = within;
    if (counter == leaf.character_counter() && leaf.is_text) within = count_characters(warp, in, tile, values);
    if (warp.rank() == 0) sums[counter] = leaf.totals_in(in.totals, counter)[tile.index] + within;
  }
  if (warp.rank() == 0) sums.back() = tile.index;
}

int128_t field_size(data_type type, int64_t entries, int64_t valid, int64_t characters) {
  int64_t const mask = bitspan::num_bitmask_words<uint8_t>(entries);
  int128_t size = int128_t{entries} * type.width();
  if (valid < entries || type.id == type_id::null) size += mask;
  if (type.id == type_id::boolean) size += mask;
  if (type.has_offsets()) size += (entries + 1) * 8;
  return type.is_text() ? size + characters : size;
}

}  // namespace

row_bounds find_bounds(context& ctx, pass const& pages, planner const& plan, int64_t row) {
  pass_view const in = pages.view();
  std::vector<int64_t> host_rows(in.leaves.size());
  for (int64_t leaf = 0; leaf < in.leaves.ssize(); ++leaf) host_rows[leaf] = row - plan.first_row(leaf);
  auto const uploaded = ctx.space.upload(host_rows);
  auto const rows = uploaded.const_view();

  auto const found = ctx.space.allocate<int64_t>(in.tests.ssize() + 2 * in.leaves.ssize());
  auto const sums = found.view();
  ctx.on.for_each_warp(rows.ssize(), [=] KERNEL(auto warp, int64_t index) {
    leaf_info const leaf = in.leaves[index];
    find_leaf_bounds(warp, in, leaf, rows[index], leaf_bounds::in(sums, leaf, index));
  });
  return {row, found, found.download()};
}

int64_t output_size(pass const& pages, row_bounds const& begin, row_bounds const& end) {
  int128_t size = 0;
  for (int64_t leaf = 0; leaf < std::ssize(pages.host_leaves); ++leaf) {
    leaf_bounds const from = begin.of(pages.host_leaves, leaf);
    leaf_bounds const to = end.of(pages.host_leaves, leaf);
    auto const between = [&](int32_t counter) { return to[counter] - from[counter]; };
    for (path_step const& step : pages.layout.leaves[leaf].path) {
      if (!step.owned) continue;
      size += field_size(pages.layout.fields[step.field].type, between(step.entries), between(step.valid),
                         between(pages.host_leaves[leaf].character_counter()));
    }
  }
  return static_cast<int64_t>(std::min<int128_t>(size, unlimited));
}

row_bounds end_of_chunk(context& ctx, pass const& pages, planner const& plan, row_bounds const& begin, int64_t end_row,
                        int64_t limit) {
  row_bounds over = find_bounds(ctx, pages, plan, end_row);
  int64_t over_size = output_size(pages, begin, over);
  if (over_size <= limit) return over;

  // Rows of even size make the first guess good enough. Every other guess halves the range, in case they are not.
  row_bounds fits = begin;
  int64_t size = 0;
  for (int guess = 0; over.row - fits.row > 1 && (size < limit - limit / 8 || fits.row == begin.row); ++guess) {
    int64_t const range = over.row - fits.row;
    int128_t const wanted = limit - limit / 16 - size;
    int64_t const step =
        guess % 2 == 0 ? static_cast<int64_t>(range * wanted / larger(over_size - size, 1)) : range / 2;
    row_bounds tried = find_bounds(ctx, pages, plan, fits.row + std::clamp<int64_t>(step, 1, range - 1));
    int64_t const tried_size = output_size(pages, begin, tried);
    (tried_size <= limit ? size : over_size) = tried_size;
    (tried_size <= limit ? fits : over) = std::move(tried);
  }
  return fits.row > begin.row ? fits : over;
}

}  // namespace formats::parquet::inline SIDE
