// SPDX-License-Identifier: Apache-2.0
//
// A scan in one launch: each warp measures one stretch of the items, and then, knowing the sum before it, emits them.
#pragma once

#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The blocks' sums form rows, so that a block waits twice at most, however many come before it.
inline constexpr int scan_row = 128;
inline constexpr int max_scan_blocks = scan_row * scan_row;

/// A sum that one block passes to later ones. It is valid if it carries the number of this scan, so none is cleared.
struct alignas(16) posted_sum {
  int64_t sum;
  uint64_t scan;
};

/// A launch needs it only as far as the sum of its last block.
struct scan_workspace {
  unsigned long long tickets;  // Earlier scans above bit 16, and the blocks that have started below it.
  posted_sum row_sums[scan_row];
  posted_sum block_sums[max_scan_blocks];

  static size_t bytes(int64_t blocks) {
    return offsetof(scan_workspace, block_sums) + static_cast<size_t>(blocks) * sizeof(posted_sum);
  }
};

/// While one block waits for the earlier sums, others must keep its multiprocessor busy.
inline constexpr int resident_scan_blocks = 5;

/// A warp of the scan, which has shared memory for a job to reorder its results in.
template <class Job>
struct staging_warp : warp_executor {
  static constexpr bool has_stage = true;
  __device__ static staging_warp subgroup() { return {}; }

  template <class T, int Count>
  __device__ static span<T> stage() {
    // An array for each job. With -rdc, one that several kernels used would take room in others too.
    __shared__ T stages[block_warps][Count];
    return stages[threadIdx.x / 32];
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

/// Posts a block's sum and returns that of the blocks before it: those of its own row, and the earlier rows. If
/// `Ordered`, what those blocks wrote before they came here is then visible.
template <bool Ordered>
__device__ int64_t sum_before(scan_workspace* at, uint64_t scan, int index, int64_t sum) {
  int const row = index / scan_row;
  int const column = index % scan_row;
  auto const fence = [] {
    if (Ordered) asm volatile("fence.acq_rel.gpu;" ::: "memory");
  };
  auto const sum_of = [&](posted_sum const* sums, int n) {
    int64_t seen = 0;
    if (n == 0) return seen;
    if (static_cast<int>(threadIdx.x) < n) {
      seen = await(sums[threadIdx.x], scan);
      fence();
    }
    return block.all_reduce(seen, plus{});
  };
  auto const pass_on = [&](posted_sum& to, int64_t value) {
    fence();
    post(to, value, scan);
  };
  if (threadIdx.x == 0) pass_on(at->block_sums[index], sum);
  int64_t const in_row = sum_of(at->block_sums + row * scan_row, column);
  if (threadIdx.x == 0 && column == scan_row - 1) pass_on(at->row_sums[row], in_row + sum);
  return in_row + sum_of(at->row_sums, row);
}

template <class Job>
using measure_writes = decltype(Job::measure_writes);

/// Blocks take their stretches by ticket, so each waits only for blocks that have started.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads, resident(resident_scan_blocks))
    scan_kernel(int64_t n, int64_t per_warp, Job const job, scan_workspace* at, Result* result) {
  assume_block_shape();
  auto const ticket = block.broadcast(threadIdx.x == 0 ? atomicAdd(&at->tickets, 1) : 0);
  auto const index = static_cast<int>(ticket & 0xFFFF);
  uint64_t const scan = (ticket >> 16) + 1;
  if (threadIdx.x == 0 && index == static_cast<int>(gridDim.x) - 1) at->tickets = scan << 16;

  // The broadcast shows the compiler that a warp's lanes agree, which saves it a third of its registers.
  int64_t const first = warp.broadcast(index * block_warps + threadIdx.x / 32) * per_warp;
  scan_part part{detail::min(first, n), detail::min(first + per_warp, n), 0, 0,
                 first + per_warp >= n && (first < n || first == 0)};
  int64_t const sum = job.measure(staging_warp<Job>{}, part.first, part.last);
  auto const sums = block_primitives::across_warps(sum, sum, plus{});
  part.after = sum_before<has<measure_writes, Job>>(at, scan, index, sums.total) + sums.inclusive;
  part.before = part.after - sum;
  Result const value = job.emit(staging_warp<Job>{}, part);
  if (job.answers(part) && warp.rank() == 0) detail::deliver(result, value);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
