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

__device__ inline posted_sum peek(posted_sum const& at) {
  posted_sum seen{};
  asm volatile("{.reg .b128 v; ld.relaxed.gpu.b128 v, [%2]; mov.b128 {%0, %1}, v;}"
               : "=l"(seen.sum), "=l"(seen.launch)
               : "l"(&at)
               : "memory");
  return seen;
}

/// A warp waits for the first `n` sums of a row, and combines them in order.
template <class Combine>
__device__ int64_t await_sums(posted_sum const* sums, int n, uint64_t launch, Combine combine) {
  constexpr int per_lane = scan_row / 32;
  if (n == 0) return 0;
  posted_sum seen[per_lane];
  for (bool has_all = false; !has_all;) {
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k) {
      int const i = per_lane * warp.rank() + k;
      seen[k] = i < n ? peek(sums[i]) : posted_sum{0, launch};
    }
    has_all = true;
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k) has_all &= seen[k].launch == launch;
  }
  int64_t sum = seen[0].sum;
  BITSPAN_UNROLL
  for (int k = 1; k < per_lane; ++k) sum = combine(sum, seen[k].sum);
  if constexpr (stl::is_same_v<Combine, plus>) {
    return warp.all_reduce(sum, combine);
  } else {
    return warp.scan_lanes(sum, combine).total;
  }
}

/// From each warp's own sum to that of all warps before it. The block's first warp posts the block's sum and waits for
/// its row, while the second waits for the rows before. If the scan `continues`, the launch before left its total.
/// Every warp runs `meanwhile()` before it waits.
template <class Combine, class Meanwhile>
__device__ int64_t sum_before(scan_workspace* at, uint64_t launch, bool continues, unsigned mine, int64_t sum,
                              Combine combine, Meanwhile const& meanwhile) {
  __shared__ int64_t sums[block_warps + 1];
  __shared__ int64_t earlier_rows;
  auto const row = static_cast<int>(blockIdx.x / scan_row);
  auto const column = static_cast<int>(blockIdx.x % scan_row);
  int const lane = warp.rank();
  if (lane == 0) sums[mine + 1] = sum;
  block.sync();
  if (mine == 0) {
    auto const in_block = warp.scan_lanes(lane > 0 && lane <= block_warps ? sums[lane] : 0, combine);
    if (lane == 0) post(at->block_sums[blockIdx.x], in_block.total, launch);
    if (lane <= block_warps) sums[lane] = in_block.inclusive;
    warp.sync();
  }
  meanwhile();
  if (mine == 0) {
    int64_t const in_row = detail::await_sums(at->block_sums + row * scan_row, column, launch, combine);
    if (lane == 0 && column == scan_row - 1) post(at->row_sums[row], combine(in_row, sums[block_warps]), launch);
    if (lane < block_warps) sums[lane] = combine(in_row, sums[lane]);
  } else if (mine == 1) {
    int64_t const rows = detail::await_sums(at->row_sums, row, launch, combine);
    if (lane == 0) earlier_rows = combine(continues ? at->totals[(launch - 1) % 2] : 0, rows);
  }
  block.sync();
  return combine(earlier_rows, sums[mine]);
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

  part.after = job.measure(warp, part.first, part.last, shared);
  part.before =
      detail::sum_before(at, launch, base != 0, mine, part.after, combine, [&] { job.prepare(warp, part, shared); });
  part.after = combine(part.before, part.after);
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == block_threads - 1) {
    at->totals[launch % 2] = part.after;
    at->launches = launch;  // Every block has posted its sum, and so has read this.
  }
  Result const value = job.emit(warp, part, shared);
  if (job.answers(part) && warp.rank() == 0) detail::deliver(result, value);
}

/// For a few words, where waiting for other blocks would take longer than counting their bits again.
template <class Job>
__global__ void __launch_bounds__(block_threads) small_scan_kernel(Job const __grid_constant__ job, int64_t* result) {
  assume_block_shape();
  __shared__ int2 counts[block_warps];  // Each warp's share of the earlier blocks' bits, and its own bits.
  unsigned const mine = threadIdx.x / 32;
  unsigned const first = (blockIdx.x * block_warps + mine) * small_scan_words;
  auto const lane = static_cast<unsigned>(warp.rank());
  uint32_t const word = warp.rank() < small_scan_words ? job.template word_at<gpu_access>(first + lane) : 0;
  int64_t const earlier = warp.all_reduce(job.count_before(block, first - mine * small_scan_words), plus{});
  auto const own = warp.scan_lanes(bitspan::popcount(word), plus{});
  if (warp.rank() == 0) counts[mine] = {static_cast<int>(earlier), own.total};
  block.sync();
  int before = 0;
  BITSPAN_UNROLL
  for (unsigned i = 0; i < block_warps; ++i) before += counts[i].x + (i < mine ? counts[i].y : 0);
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == block_threads - 1)
    detail::deliver(result, int64_t{before + own.total});
  job.use_words(warp, job.template words<uint32_t>().start(first), small_scan_words, word,
                before + own.inclusive - bitspan::popcount(word));
}

}  // namespace detail
BITSPAN_END_NAMESPACE
