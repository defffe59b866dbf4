// SPDX-License-Identifier: Apache-2.0
//
// Stage 3: gives each page a table of its values. A group does what must go through the page in order, and a warp for
// each slice does the rest.
#include "parquet/read/each_page.hpp"
#include "parquet/read/page_unpacker.hpp"
#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

struct unpack_view {
  pass_view in;
  span<uint8_t> scratch;
  span<int64_t const> offsets;  // Of each page's scratch.

  BITSPAN_HOST_DEVICE page_unpacker operator[](int64_t index) const {
    page_info const page = in.pages[index];
    leaf_info const leaf = in.leaves[page.leaf];
    int64_t const values = page.type == page_type::dictionary ? page.count : in.count_in_page(index, leaf.value_test);
    return {method_of(page.value_encoding, leaf.physical),
            page.data,
            leaf.width,
            values,
            page.dictionary < 0 ? 0 : in.pages[page.dictionary].count,
            scratch.slice(offsets[index], offsets[index + 1])};
  }
};

struct unpack_plan {
  std::vector<int64_t> offsets{0};  // Of each page's scratch, and the end of the last.
  std::vector<int64_t> slices{0};   // Before each page, likewise.
  page_lists chains;
  bool has_plain_strings = false;
};

unpack_plan plan_unpacking(pass const& pages) {
  unpack_plan plan;
  for (int32_t page = 0; page < std::ssize(pages.headers); ++page) {
    page_header const& header = *pages.headers[page];
    leaf_type const& type = pages.layout.leaves[pages.leaf_of_page[page]].stored;
    int64_t const values = pages.counts[page].values;
    method const how = method_of(header.values, type.physical);
    if (how == method::plain_strings) {
      if (values * length_size > header.size) pages.refuse(fault::lengths, page);
      plan.has_plain_strings = true;
    }
    if (is_chain(how) && values > 0) plan.chains.add(page, values);
    bool const is_sliced = is_chain(how) || how == method::split_streams;
    plan.slices.push_back(plan.slices.back() + (is_sliced ? divide_up(values, slice_size) : 0));
    plan.offsets.push_back(plan.offsets.back() + unpacked_value_size(header, type, values));
  }
  require_below_ceiling("the values of one pass claim", plan.offsets.back(), pages.ceiling);
  return plan;
}

/// Calls `work(warp, page, slice)`.
template <class Work>
void for_each_slice(context& ctx, int64_t count, span<int64_t const> before, Work const& work) {
  ctx.on.for_each_warp(count, [=] KERNEL(auto warp, int64_t index) {
    int64_t const page = bitspan::find_segment(before, index).value();
    work(warp, page, index - before[page]);
  });
}

void build_tables(context& ctx, pass& pages) {
  unpack_plan const plan = plan_unpacking(pages);
  auto const offsets = ctx.space.upload(plan.offsets);
  auto const slices = ctx.space.upload(plan.slices);
  auto const scratch = pages.bytes.emplace_back(ctx.space.allocate<uint8_t>(plan.offsets.back())).view();
  unpack_view const jobs{pages.view(), scratch, offsets.view()};
  auto const errors = pages.errors.word();
  auto const tables = pages.tables.view();

  ctx.on.for_each_warp(tables.ssize(), [=] KERNEL(auto warp, int64_t page) {
    page_unpacker const job = jobs[page];
    value_table table;
    if (job.count > 0 && !job.make_table(warp, table)) errors.raise(job.cause(), page);
    if (warp.rank() == 0) tables[page] = table;
  });
  for_each_slice(ctx, plan.has_plain_strings ? plan.slices.back() : 0, slices.view(),
                 [=] KERNEL(auto warp, int64_t page, int64_t slice) { jobs[page].guess_slice(warp, slice); });
  for_each_page(ctx, plan.chains, [=] KERNEL(auto group, int64_t page, span<chain_segment> room) {
    if (!jobs[page].follow(group, room)) errors.raise(fault::values, page);
  });
  pages.check();
  if (plan.slices.back() == 0) return;
  for_each_slice(ctx, plan.slices.back(), slices.view(), [=] KERNEL(auto warp, int64_t page, int64_t slice) {
    page_unpacker const job = jobs[page];
    if (!job.finish_slice(warp, slice)) errors.raise(job.cause(), page);
  });
  pages.check();
}

void count_all_characters(context& ctx, pass& pages) {
  pass_view const in = pages.view();
  auto const totals = pages.totals.view();
  ctx.on.for_each_warp(pages.tiles, [=] KERNEL(auto warp, int64_t index) {
    tile_info const tile = in.tile(index);
    if (!tile.leaf.is_text) return;
    auto const values = tile.leaf.totals_in(in.totals, tile.leaf.value_test);
    int64_t const characters = count_characters(warp, in, tile, values[tile.index + 1] - values[tile.index]);
    if (warp.rank() == 0) tile.leaf.totals_in(totals, tile.leaf.character_counter())[tile.index] = characters;
  });
  ctx.on.for_each_block(in.leaves.ssize(), [=] KERNEL(auto block, int64_t index) {
    leaf_info const leaf = in.leaves[index];
    if (leaf.is_text) accumulate_counts(block, leaf.totals_in(totals, leaf.character_counter()));
  });
}

}  // namespace

void unpack_values(context& ctx, pass& pages) {
  build_tables(ctx, pages);
  if (std::ranges::any_of(pages.host_leaves, &leaf_info::is_text)) count_all_characters(ctx, pages);
}

}  // namespace formats::parquet::inline SIDE
