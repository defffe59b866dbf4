// SPDX-License-Identifier: Apache-2.0
//
// Stage 1: describes a plan's leaves and pages to the kernels.
#include "parquet/read/page_bodies.hpp"

namespace formats::parquet::inline SIDE {
namespace {

struct page_list {
  std::vector<page_info> pages;
  std::vector<int64_t> tiles{0};
};

void add_page(pass& out, page_list& list, int32_t leaf, page_header const& header, int32_t dictionary) {
  leaf_layout const& layout = out.layout.leaves[leaf];
  list.pages.push_back({.first_mark = out.marks,
                        .leaf = leaf,
                        .count = header.count,
                        .dictionary = dictionary,
                        .type = header.type,
                        .value_encoding = header.values,
                        .repetition_encoding = header.repetitions,
                        .definition_encoding = header.definitions,
                        .begins_chunk = header.begins_chunk});
  out.headers.push_back(&header);
  out.leaf_of_page.push_back(leaf);
  out.marks += level_marks(header, layout.top);
  out.tiles += tile_count(header);
  list.tiles.push_back(out.tiles);
}

void add_pages(pass& out, page_list& list, int32_t leaf, span<page_header const> headers) {
  int32_t dictionary = -1;
  for (page_header const& header : headers) {
    if (header.dictionary && (dictionary < 0 || out.headers[dictionary] != header.dictionary.get())) {
      dictionary = static_cast<int32_t>(list.pages.size());
      add_page(out, list, leaf, *header.dictionary, -1);
    }
    add_page(out, list, leaf, header, header.dictionary ? dictionary : -1);
  }
}

}  // namespace

void load_pages(context& ctx, source const& file, pass_plan const& plan, pass& out) {
  page_list list;
  std::size_t data_pages = 0;
  for (auto const headers : plan) data_pages += headers.size();
  list.pages.reserve(data_pages * 9 / 8);  // With room for some dictionaries.
  std::vector<level_test> tests;
  int64_t masks = 0;
  int64_t totals = 0;
  for (int32_t index = 0; index < std::ssize(plan); ++index) {
    leaf_layout const& layout = out.layout.leaves[index];
    int64_t const first_tile = out.tiles;
    add_pages(out, list, index, plan[index]);
    leaf_info const leaf{.first_tile = first_tile,
                         .tiles = out.tiles - first_tile,
                         .first_mask = masks,
                         .first_total = totals,
                         .first_test = static_cast<int32_t>(tests.size()),
                         .tests = static_cast<int32_t>(layout.tests.size()),
                         .value_test = layout.value_test,
                         .top = layout.top,
                         .physical = layout.stored.physical,
                         .width = layout.stored.width,
                         .is_text = layout.stored.type.is_text()};
    out.host_leaves.push_back(leaf);
    tests.insert(tests.end(), layout.tests.begin(), layout.tests.end());
    masks += leaf.tests * leaf.tiles;
    totals += (leaf.tests + 1) * (leaf.tiles + 1);
  }

  load_bodies(ctx, file, out, view_of(list.pages));
  out.leaves = ctx.space.upload(out.host_leaves);
  out.tests = ctx.space.upload(tests);
  out.pages = ctx.space.upload(list.pages);
  out.page_tiles = ctx.space.upload(list.tiles);
  out.masks = ctx.space.allocate<uint32_t>(masks * tile_words);
  out.totals = ctx.space.zeros<int64_t>(totals);
  out.tables = ctx.space.allocate<value_table>(std::ssize(list.pages));
}

}  // namespace formats::parquet::inline SIDE
