// SPDX-License-Identifier: Apache-2.0
//
// A scan in one launch: each warp measures one stretch of the items, and then, knowing the sum before it, emits them.
#pragma once

#include "meeting.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A warp of the scan, which has shared memory for a job to reorder its results in.
struct staging_warp : warp_executor {
  static constexpr bool has_stage = true;
  __device__ static staging_warp subgroup() { return {}; }

  template <class T, int Count>
  __device__ static span<T> stage() {
    return {shared_array<T, Count * block_warps>() + threadIdx.x / 32 * Count, Count};
  }
};

/// One 16-byte access, which is atomic.
__device__ inline void post(posted_sum& at, int64_t sum, uint64_t scan) {
  asm volatile("{.reg .b128 v; mov.b128 v, {%1, %2}; st.relaxed.gpu.b128 [%0], v;}" ::"l"(&at), "l"(sum), "l"(scan)
               : "memory");
}

__device__ inline int64_t await(posted_sum const& at, uint64_t scan) {
  posted_sum seen{};
  do {
    asm volatile("{.reg .b128 v; ld.relaxed.gpu.b128 v, [%2]; mov.b128 {%0, %1}, v;}"
                 : "=l"(seen.sum), "=l"(seen.scan)
                 : "l"(&at)
                 : "memory");
  } while (seen.scan != scan);
  return seen.sum;
}

/// Posts a block's sum and returns that of the blocks before it: those of its own row, and the earlier rows.
__device__ inline int64_t sum_before(meeting* at, uint64_t scan, int index, int64_t sum) {
  int const row = index / scan_row;
  int const column = index % scan_row;
  auto const sum_of = [scan](posted_sum const* sums, int n) {
    return n == 0 ? 0
                  : block.all_reduce(static_cast<int>(threadIdx.x) < n ? await(sums[threadIdx.x], scan) : 0, plus{});
  };
  if (threadIdx.x == 0) post(at->block_sums[index], sum, scan);
  int64_t const in_row = sum_of(at->block_sums + row * scan_row, column);
  if (threadIdx.x == 0 && column == scan_row - 1) post(at->row_sums[row], in_row + sum, scan);
  return in_row + sum_of(at->row_sums, row);
}

/// Blocks take their stretches by ticket, so each waits only for blocks that have started.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads)
    scan_kernel(int64_t n, int64_t per_warp, Job const job, meeting* at, Result* result) {
  auto const ticket = block.broadcast(threadIdx.x == 0 ? atomicAdd(&at->counters.tickets, 1) : 0);
  auto const index = static_cast<int>(ticket & 0xFFFF);
  uint64_t const scan = (ticket >> 16) + 1;
  if (threadIdx.x == 0 && index == static_cast<int>(gridDim.x) - 1) at->counters.tickets = scan << 16;

  int64_t const first = (index * block_warps + threadIdx.x / 32) * per_warp;
  scan_part part{detail::min(first, n), detail::min(first + per_warp, n), 0, 0,
                 first + per_warp >= n && (first < n || first == 0)};
  int64_t const sum = job.measure(warp, part.first, part.last);
  auto const sums = block.across_warps(sum, sum, plus{});
  part.after = sum_before(at, scan, index, sums.total) + sums.inclusive;
  part.before = part.after - sum;
  Result const value = job.emit(staging_warp{}, part);
  if (job.answers(part) && warp.rank() == 0) *result = value;
}

}  // namespace detail
BITSPAN_END_NAMESPACE
