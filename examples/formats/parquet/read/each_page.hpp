// SPDX-License-Identifier: Apache-2.0
//
// Launches for work that follows a chain through each page: a warp for a small page, and a block for a large one.
#pragma once

#include "common/context.hpp"
#include "parquet/read/chain.hpp"

namespace formats::parquet::inline SIDE {

struct page_lists {
  std::vector<int32_t> small;
  std::vector<int32_t> large;

  void add(int32_t page, int64_t items) { (items < 1 << 16 ? small : large).push_back(page); }
};

template <int Lanes>
struct chain_room {
  chain_segment segments[Lanes];
};

/// Calls `work(group, page, segments)`, with a segment in shared memory for each lane.
template <class Work>
void for_each_page(context& ctx, page_lists const& pages, Work const& work) {
  auto const for_warps = ctx.space.upload(pages.small);
  auto const for_blocks = ctx.space.upload(pages.large);
  auto const warp_pages = for_warps.const_view();
  auto const block_pages = for_blocks.const_view();
  ctx.on.for_each_block<chain_room<256>>(block_pages.ssize(), [=] KERNEL(auto block, int64_t i, chain_room<256>& room) {
    work(block, block_pages[i], span<chain_segment>{room.segments}.first(block.size()));
  });
  ctx.on.for_each_warp<chain_room<32>>(warp_pages.ssize(), [=] KERNEL(auto warp, int64_t i, chain_room<32>& room) {
    work(warp, warp_pages[i], span<chain_segment>{room.segments}.first(warp.size()));
  });
}

}  // namespace formats::parquet::inline SIDE
