// SPDX-License-Identifier: Apache-2.0
//
// Segments of any lengths: short ones by a lane, longer ones by a warp or a block, and the longest by the whole grid.
#pragma once

#include "../../views/offsets.hpp"
#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

inline constexpr int max_deferred = 8192;

/// The long items that one launch leaves to the next. A launch needs it only as far as its number of items.
struct queue_workspace {
  struct entry {
    int64_t index;
    int64_t first_share;
  };
  block_sum readers;
  unsigned long long size;           // Shares above bit 24, and items below it.
  entry deferred[max_deferred + 1];  // The first one that is refused marks the end of the others' shares.

  static size_t bytes(int64_t items) {
    return offsetof(queue_workspace, deferred) +
           static_cast<size_t>(detail::min<int64_t>(items, max_deferred + 1)) * sizeof(entry);
  }
};

/// The bits of a deferred item that one block takes at a time. No item has over 2^20 shares, so their sum fits.
__device__ inline uint64_t share_bits(int64_t size) {
  return static_cast<uint64_t>(detail::max<int64_t>((size >> 30) + 1, 16)) << 10;
}

/// Queues an item of more than `limit` bits. One atomic gives it a place and its shares, so the queue is in order.
template <class Job>
__device__ bool defer(Job const& job, queue_workspace* at, int64_t limit, int64_t index, int64_t size) {
  if (size <= limit) return false;
  auto const volatile& queued = at->size;
  if (index >= max_deferred && (queued & 0xFFFFFF) > max_deferred) return false;  // So its 24 bits cannot overflow.
  auto const shares = static_cast<unsigned long long>(detail::min<int64_t>(size >> 14, (1 << 20) - 1)) + 1;
  unsigned long long const before = atomicAdd(&at->size, shares << 24 | 1);
  auto const place = static_cast<int>(before & 0xFFFFFF);
  if (place <= max_deferred) at->deferred[place] = {index, static_cast<int64_t>(before >> 24)};
  if (place >= max_deferred) return false;
  job.put(index, 0, 0);
  return true;
}

template <class Job>
__device__ void run_by_block(Job const& job, int64_t index) {
  auto const item = job.item(index);
  int64_t const ones = job.run(block, item, 0, item.size());
  if (threadIdx.x == 0) job.put(index, ones, item.size());
}

/// With no `limit` no launch follows, so each warp may leave one long item for its block to do at the end.
template <class Job, bool Together>
__global__ void __launch_bounds__(block_threads, resident(Together ? 5 : 6))
    segments_by_warps_kernel(int64_t n, int64_t turns, int per_warp, int64_t limit, Job const __grid_constant__ job,
                             queue_workspace* at) {
  assume_block_shape();
  __shared__ long long left[block_warps];
  long long* const mine = left + threadIdx.x / 32;
  if (warp.rank() == 0) *mine = -1;
  warp.sync();
  bool has_left = false;
  auto const lanes = grid_lanes();
  BITSPAN_KEEP_LOOP
  for (int64_t turn = lanes.rank / 32; turn < turns; turn += lanes.size / 32) {
    // From the end, which a fill just before has left in the cache.
    int64_t const first = (turns - 1 - turn) * per_warp;
    auto const count = static_cast<int>(detail::min<int64_t>(per_warp, n - first));
    auto const put_off = [&](int64_t i, int64_t size) {
      if (detail::defer(job, at, limit, i, size)) return true;
      bool const leaves =
          limit == no_limit && size > warp_segment_limit &&
          atomicCAS(reinterpret_cast<unsigned long long*>(mine), ~0ULL, static_cast<unsigned long long>(i)) == ~0ULL;
      has_left |= leaves;
      return leaves;
    };
    if constexpr (Together) {
      detail::segments_together(warp, first, count, job, detail::stage_of_warp<Job>(threadIdx.x / 32), put_off);
    } else {
      detail::segments_step(warp, first, count, job, put_off);
    }
  }
  if (limit != no_limit || !block.any_lane(has_left)) return;
  for (long long const index : left) {
    if (index >= 0) detail::run_by_block(job, index);
  }
}

template <class Job>
__global__ void __launch_bounds__(1024)
    segments_by_blocks_kernel(int64_t n, int64_t limit, Job const job, queue_workspace* at) {
  assume_block_shape<0>();
  for (int64_t i = blockIdx.x; i < n; i += gridDim.x) {
    // One thread decides for all, who could each read another size if the data is changing.
    if (limit == no_limit || !block.any_lane(threadIdx.x == 0 && detail::defer(job, at, limit, i, job.item(i).size())))
      detail::run_by_block(job, i);
  }
}

/// A few long items in one launch: each has `parts` blocks, and a sum in which they meet.
template <class Job>
__global__ void __launch_bounds__(block_threads) few_segments_kernel(unsigned parts, Job const job, block_sum* sums) {
  assume_block_shape();
  unsigned const index = blockIdx.x / parts;
  auto const item = job.item(index);
  int64_t const part_bits = (item.size() / parts / 1024 + 1) * 1024;
  int64_t const begin = detail::min(blockIdx.x % parts * part_bits, item.size());
  int64_t const ones = job.run(block, item, begin, detail::min(begin + part_bits, item.size()));
  if (threadIdx.x == 0)
    detail::arrive(sums + index, parts, ones, [&](int64_t sum) { job.put(index, sum, item.size()); });
}

template <class Job>
__global__ void __launch_bounds__(block_threads) deferred_kernel(Job const job, queue_workspace* at) {
  assume_block_shape();
  unsigned long long const queue = at->size;
  if (queue == 0) return;
  block.sync();
  if (threadIdx.x == block_threads - 1) detail::arrive(&at->readers, gridDim.x, 0, [at](int64_t) { at->size = 0; });
  auto const asked = static_cast<int64_t>(queue & 0xFFFFFF);
  int64_t const items = detail::min<int64_t>(asked, max_deferred);
  int64_t const shares = asked > items ? at->deferred[items].first_share : static_cast<int64_t>(queue >> 24);
  int64_t const first = shares * blockIdx.x / gridDim.x;
  int64_t const end = shares * (blockIdx.x + 1) / gridDim.x;
  int64_t k = detail::partition_point(1, items, [&](int64_t i) { return at->deferred[i].first_share <= first; }) - 1;
  for (; first < end && k < items && at->deferred[k].first_share < end; ++k) {
    auto const entry = at->deferred[k];
    auto const item = job.item(entry.index);
    auto const bit = [&](int64_t share) {
      auto const whole = static_cast<uint64_t>(detail::clamp<int64_t>(share - entry.first_share, 0, 1 << 20));
      return static_cast<int64_t>(
          detail::min<uint64_t>(whole * share_bits(item.size()), static_cast<uint64_t>(item.size())));
    };
    int64_t const ones = job.run(block, item, bit(first), bit(end));
    if (threadIdx.x == 0) job.add(entry.index, ones, bit(end) - bit(first));
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
