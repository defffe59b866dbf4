// SPDX-License-Identifier: Apache-2.0
//
// Stage 1: the bounds and sizes of pages.
#include "common/error.hpp"
#include "parquet/write/pages.hpp"

#include <algorithm>

namespace formats::parquet::inline SIDE {
namespace {

constexpr int64_t page_rows = 20'000;
constexpr int64_t page_bytes = 1 << 20;  // On average over a chunk.

/// Appends the path to a leaf, with room for the level sums of `pages` pages.
void add_path(context& ctx, page_set& set, std::vector<path_field>& all, std::vector<storage> const& stored,
              table const& rows, int32_t leaf, int64_t pages) {
  auto const first = std::ssize(all);
  span<int64_t> sums;  // The fields from one list up to the next have the same entries.
  for (int32_t index = leaf; index > 0; index = set.fields[index].parent) {
    column const& here = rows.columns[index];
    bool const repeats = here.type.is_repeated();
    if (repeats) sums = set.storage.keep(ctx.space.allocate<int64_t>(here.size + pages));
    all.push_back({here.validity, repeats ? here.offsets : span<int64_t const>{}, sums, stored[index].levels,
                   stored[index].optional});
  }
  std::reverse(all.begin() + first, all.end());
}

template <class Group>
BITSPAN_HOST_DEVICE page_extent measure(Group block, chunk_job const& chunk, page_nesting const& nesting) {
  page_extent out{nesting.entries(chunk.depth - 1), nesting.count_levels(block), 0, 0};
  column const values = chunk.values.slice(out.entries.begin, out.entries.end);
  out.values = bitspan::count(block, values.validity);
  out.plain_size = out.values * chunk.stored.width;
  if (values.type.is_text()) {
    out.plain_size = block.sum(
        values.size, [&](int64_t i) { return values.validity[i] ? length_size + values.text(i).ssize() : 0; });
  }
  return out;
}

void measure_pages(context& ctx, page_set& set) {
  auto const chunk_buffer = ctx.space.upload(set.chunks);
  auto const page_buffer = ctx.space.upload(set.pages);
  auto const chunks = chunk_buffer.const_view();
  auto const pages = page_buffer.view();
  auto const paths = set.path_fields.const_view();
  ctx.on.for_each_block(pages.ssize(), [=] KERNEL(auto block, int64_t i) {
    chunk_job const& chunk = chunks[pages[i].chunk];
    page_extent const extent =
        measure(block, chunk, {paths.subspan(chunk.first_field, chunk.depth), pages[i].rows, pages[i].ordinal});
    if (block.rank() == 0) pages[i].extent = extent;
  });
  set.pages = page_buffer.download();
}

}  // namespace

page_set cut_pages(context& ctx, schema const& fields, std::vector<storage> const& stored,
                   std::vector<batch> const& batches) {
  page_set set{fields, {}, {}, {}, {}};
  std::vector<path_field> paths;
  bool const has_text = std::ranges::count(stored, physical_type::byte_array, &storage::physical) > 0;
  for (batch const& each : batches) {
    int64_t const rows = each.rows.rows();
    locations const ends = has_text ? locate(ctx, fields, each.rows, {0, rows}) : locations{};
    for (int32_t leaf = 1; leaf < fields.size(); ++leaf) {
      column const& values = each.rows.columns[leaf];
      if (values.type.is_nested()) continue;
      int64_t const characters = values.type.is_text() ? ends.at(leaf, 1).inner - ends.at(leaf, 0).inner : 0;
      int64_t const bytes = values.size * larger(stored[leaf].width, 4) + characters;
      int64_t const step = smaller(divide_up(rows, bytes / page_bytes + 1), page_rows);
      for (int64_t row = 0; row < rows; row += step) {
        set.pages.push_back({static_cast<int32_t>(set.chunks.size()),
                             static_cast<int32_t>(row / step),
                             {row, smaller(row + step, rows)}});
      }
      set.chunks.push_back({values, stored[leaf], leaf, static_cast<int32_t>(paths.size()), fields[leaf].depth});
      add_path(ctx, set, paths, stored, each.rows, leaf, divide_up(rows, step));
    }
  }
  set.path_fields = ctx.space.upload(paths);
  measure_pages(ctx, set);

  for (page_job const& page : set.pages) {
    if (page.extent.levels > max_page_values || page.extent.plain_size > largest_page) {
      fail("column ", fields.path(set.chunks[page.chunk].field), ": rows this large do not fit in a Parquet page");
    }
  }
  return set;
}

}  // namespace formats::parquet::inline SIDE
