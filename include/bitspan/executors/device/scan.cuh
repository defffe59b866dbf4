// SPDX-License-Identifier: Apache-2.0
//
// A scan in one launch: each warp measures its part of the items, and then, knowing the sum before it, emits them.
// A block waits only for blocks of lower index. As in CUB's scans, that relies on the GPU starting blocks in order.
#pragma once

#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A sum that one block passes to later ones. It is valid if it carries the number of this launch, so none is cleared.
struct alignas(16) posted_sum {
  int64_t sum;
  uint64_t launch;
};

/// A launch needs it only as far as the sum of its last block.
struct scan_workspace {
  uint64_t launches;
  int64_t totals[2];  // Of the last two launches, for a scan that takes several.
  posted_sum row_sums[scan_row];
  posted_sum block_sums[max_scan_blocks];

  static size_t bytes(int64_t blocks) {
    return offsetof(scan_workspace, block_sums) + static_cast<size_t>(blocks) * sizeof(posted_sum);
  }
};

/// One 16-byte access, which is atomic.
__device__ inline void post(posted_sum& at, int64_t sum, uint64_t launch) {
  asm volatile("{.reg .b128 v; mov.b128 v, {%1, %2}; st.relaxed.gpu.b128 [%0], v;}" ::"l"(&at), "l"(sum), "l"(launch)
               : "memory");
}

__device__ inline int64_t await(posted_sum const& at, uint64_t launch) {
  posted_sum seen{};
  do {
    asm volatile("{.reg .b128 v; ld.relaxed.gpu.b128 v, [%2]; mov.b128 {%0, %1}, v;}"
                 : "=l"(seen.sum), "=l"(seen.launch)
                 : "l"(&at)
                 : "memory");
  } while (seen.launch != launch);
  return seen.sum;
}

/// One value from each thread of the block, combined in order.
template <class Combine>
__device__ int64_t in_order(int64_t value, Combine combine) {
  if constexpr (stl::is_same_v<Combine, plus>) {
    return block.all_reduce(value, combine);
  } else {
    return block.scan_lanes(value, combine).total;
  }
}

/// Posts a block's sum and returns that of the blocks before it: those of the earlier rows, and of its own.
template <class Combine>
__device__ int64_t sum_before(scan_workspace* at, uint64_t launch, int64_t sum, Combine combine) {
  unsigned const row = blockIdx.x / scan_row;
  unsigned const column = blockIdx.x % scan_row;
  auto const sum_of = [&](posted_sum const* sums, unsigned n) {
    return n == 0 ? 0 : detail::in_order(threadIdx.x < n ? await(sums[threadIdx.x], launch) : 0, combine);
  };
  if (threadIdx.x == 0) post(at->block_sums[blockIdx.x], sum, launch);
  int64_t const in_row = sum_of(at->block_sums + row * scan_row, column);
  if (threadIdx.x == 0 && column == scan_row - 1) post(at->row_sums[row], combine(in_row, sum), launch);
  return combine(sum_of(at->row_sums, row), in_row);
}

/// Scans the items from `base` on, `per_warp` to a warp. If `base` is not 0, the launch before scanned those before it.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads, resident(blocks_per_multiprocessor::scan))
    scan_kernel(int64_t base, int64_t n, int64_t per_warp, Job const __grid_constant__ job, scan_workspace* at,
                Result* result) {
  assume_block_shape();
  typename Job::combine const combine;
  uint64_t const launch = *static_cast<uint64_t volatile*>(&at->launches) + 1;
  // The broadcast shows the compiler that a warp's lanes agree, which saves it a third of its registers.
  unsigned const mine = warp.broadcast(threadIdx.x / 32);
  stage const shared = detail::stage_of_warp<Job>(mine);
  int64_t const first = base + (int64_t{blockIdx.x} * block_warps + mine) * per_warp;
  scan_part part{detail::min(first, n), detail::min(first + per_warp, n), 0, 0,
                 first + per_warp >= n && (first < n || first == 0)};

  int64_t* const sums = shared_array<int64_t, block_warps>();
  int64_t const sum = job.measure(warp, part.first, part.last, shared);
  if (warp.rank() == 0) sums[mine] = sum;
  block.sync();
  int64_t in_block = 0;
  BITSPAN_UNROLL
  for (unsigned other = 0; other < block_warps; ++other) {
    if (other == mine) part.before = in_block;
    in_block = combine(in_block, sums[other]);
  }
  int64_t const earlier =
      combine(base == 0 ? 0 : at->totals[(launch - 1) % 2], detail::sum_before(at, launch, in_block, combine));
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {  // Every block has posted, and so has read `launches`.
    at->totals[launch % 2] = combine(earlier, in_block);
    at->launches = launch;
  }
  part.before = combine(earlier, part.before);
  part.after = combine(part.before, sum);
  Result const value = job.emit(warp, part, shared);
  if (job.answers(part) && warp.rank() == 0) detail::deliver(result, value);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
