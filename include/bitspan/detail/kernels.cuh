// SPDX-License-Identifier: Apache-2.0
//
// The kernels of the `device` executor: one or two for each schedule.
#pragma once

#include "../executors/block.cuh"
#include "../offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

inline constexpr int block_threads = 256;
inline constexpr int block_warps = block_threads / 32;
inline constexpr int scan_row = 128;
inline constexpr int max_scan_blocks = scan_row * scan_row;
inline constexpr int max_deferred = 8192;

/// A sum that one block of a scan passes to later ones. It is valid if it carries the number of that scan.
struct alignas(16) posted_sum {
  int64_t sum;
  uint64_t scan;
};

/// Device memory through which the blocks of a call meet. It starts as zeros, and each call leaves it ready for the
/// next.
struct meeting {
  struct deferred_item {
    int64_t index;
    int64_t first_share;
  };
  struct {
    unsigned long long arrivals;  // Blocks above bit 48, and the sum that they brought below it.
    unsigned long long best;      // The complement of the lowest hit.
    unsigned long long queue;     // Shares above bit 24, and items below it.
    unsigned long long tickets;   // Earlier scans above bit 16, and the blocks that have started below it.
  } counters;
  int64_t unwanted_result;
  posted_sum block_sums[max_scan_blocks];
  posted_sum row_sums[scan_row];
  deferred_item deferred[max_deferred];
};

__device__ inline many_lanes<1024> grid_lanes() {
  return {static_cast<int>(blockIdx.x * block_threads + threadIdx.x), static_cast<int>(gridDim.x * block_threads)};
}

/// One thread of each block brings a count. The last to arrive runs `finish(sum)`. It takes one atomic operation.
template <class Finish>
__device__ void arrive(meeting* at, int64_t count, Finish const& finish) {
  unsigned long long const mine = (1ULL << 48) + static_cast<unsigned long long>(count);
  unsigned long long const all = atomicAdd(&at->counters.arrivals, mine) + mine;
  if (all >> 48 != gridDim.x) return;
  at->counters.arrivals = 0;
  finish(static_cast<int64_t>(all & set_least_significant_bits<uint64_t>(48)));
}

template <class Job>
__global__ void __launch_bounds__(block_threads) run_kernel(Job const __grid_constant__ job) {
  job(grid_lanes());
}

template <class Job>
__global__ void __launch_bounds__(block_threads, resident_blocks<Job>)
    total_kernel(Job const __grid_constant__ job, meeting* at, int64_t* result) {
  int64_t const count = block.all_reduce(job(grid_lanes()), plus{});
  if (threadIdx.x == 0) detail::arrive(at, count, [&](int64_t sum) { *result = sum; });
}

template <class F>
__global__ void __launch_bounds__(block_threads) for_each_kernel(int64_t n, F const f) {
  grid_lanes().each(n, f);
}

template <class Group, class State, class F>
__global__ void __launch_bounds__(block_threads) for_each_group_kernel(int64_t n, F const f) {
  constexpr int groups = stl::is_same_v<Group, warp_executor> ? block_warps : 1;
  int const mine = groups == 1 ? 0 : static_cast<int>(threadIdx.x / 32);
  for (int64_t i = int64_t{blockIdx.x} * groups + mine; i < n; i += int64_t{gridDim.x} * groups) {
    if constexpr (stl::is_void_v<State>) {
      f(Group{}, i);
    } else {
      struct slot {  // A type of its own, so that no collective shares its memory.
        State state;
      };
      f(Group{}, i, shared_array<slot, groups>()[mine].state);
      Group::sync();
    }
  }
}

/// Blocks take the items in turn, and stop at their first hit or once another block has one in an earlier turn.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads)
    first_hit_kernel(int64_t n, Job const job, meeting* at, Result* result) {
  // With a hit just after the first item, which as an edge is slow, the first block needs no others.
  bool const is_early = gridDim.x == 1 || warp.any_lane(job.probe(1 + warp.rank()) != no_limit);
  if (is_early && blockIdx.x != 0) return;
  auto const lanes = grid_lanes();
  int64_t hit = no_limit;
  for (int64_t first = lanes.rank - static_cast<int>(threadIdx.x); first < n; first += lanes.size) {
    auto const best = threadIdx.x == 0 ? *static_cast<unsigned long long volatile*>(&at->counters.best) : 0;
    if (first + threadIdx.x < n) hit = job.probe(first + threadIdx.x);
    if (block.any_lane(hit != no_limit || ~best < static_cast<uint64_t>(job.lowest_hit(first + lanes.size)))) break;
  }
  hit = block.all_reduce(hit, minimum{});
  if (threadIdx.x != 0) return;
  if (is_early) {
    *result = job.result(hit);
    return;
  }
  if (hit != no_limit) {
    atomicMax(&at->counters.best, ~static_cast<unsigned long long>(hit));
    __threadfence();
  }
  detail::arrive(at, hit != no_limit, [&](int64_t hits) {
    if (hits != 0) __threadfence();
    *result = job.result(hits == 0 ? no_limit : static_cast<int64_t>(~atomicExch(&at->counters.best, 0)));
  });
}

// ---- A scan: each warp measures one stretch of the items, and then, knowing the sum before it, emits them.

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
__global__ void __launch_bounds__(block_threads, resident_blocks<Job>)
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

// ---- Ragged items: short ones by a lane, longer ones by a warp or a block, and the longest by the whole grid.

/// The bits of a deferred item that one block takes at a time.
inline constexpr int64_t share_bits = int64_t{1} << 17;

/// Queues an item of more than `limit` bits. One atomic gives it a place and its shares, so the queue is in order.
template <class Job>
__device__ bool defer(Job const& job, meeting* at, int64_t limit, int64_t index, int64_t size) {
  if (size <= limit || (*static_cast<unsigned long long volatile*>(&at->counters.queue) & 0xFFFFFF) >= max_deferred)
    return false;
  auto const shares = static_cast<unsigned long long>(detail::divide_up(size, share_bits));
  unsigned long long const before = atomicAdd(&at->counters.queue, shares << 24 | 1);
  if ((before & 0xFFFFFF) >= max_deferred) return false;
  at->deferred[before & 0xFFFFFF] = {index, static_cast<int64_t>(before >> 24)};
  job.put(index, 0, 0);
  return true;
}

template <class Job>
__device__ void run_by_block(Job const& job, int64_t index) {
  auto const item = job.item(index);
  int64_t const ones = job.run(block, item, 0, item.size());
  if (threadIdx.x == 0) job.put(index, ones, item.size());
}

/// Each warp may leave one long item, that the grid does not take, for its block to do at the end.
template <class Job>
__global__ void __launch_bounds__(block_threads)
    ragged_warps_kernel(int64_t n, int64_t per_warp, int64_t limit, Job const job, meeting* at) {
  __shared__ long long left[block_warps];
  long long* const mine = left + threadIdx.x / 32;
  if (warp.rank() == 0) *mine = -1;
  warp.sync();
  bool has_left = false;
  auto const lanes = grid_lanes();
  BITSPAN_KEEP_LOOP
  for (int64_t first = lanes.rank / 32 * per_warp; first < n; first += lanes.size / 32 * per_warp) {
    detail::ragged_step(warp, first, detail::min(per_warp, n - first), job, [&](int64_t i, int64_t size) {
      if (detail::defer(job, at, limit, i, size)) return true;
      bool const leaves =
          limit == no_limit && size > share_bits &&
          atomicCAS(reinterpret_cast<unsigned long long*>(mine), ~0ULL, static_cast<unsigned long long>(i)) == ~0ULL;
      has_left |= leaves;
      return leaves;
    });
  }
  if (limit != no_limit || !block.any_lane(has_left)) return;
  for (long long const index : left) {
    if (index >= 0) detail::run_by_block(job, index);
  }
}

template <class Job>
__global__ void __launch_bounds__(1024) ragged_blocks_kernel(int64_t n, int64_t limit, Job const job, meeting* at) {
  for (int64_t i = blockIdx.x; i < n; i += gridDim.x) {
    int64_t const size = job.item(i).size();
    if (size <= limit || !block.any_lane(threadIdx.x == 0 && detail::defer(job, at, limit, i, size)))
      detail::run_by_block(job, i);
  }
}

template <class Job>
__global__ void __launch_bounds__(block_threads) deferred_kernel(Job const job, meeting* at) {
  unsigned long long const queue = at->counters.queue;
  if (queue == 0) return;
  block.sync();
  if (threadIdx.x == block_threads - 1) detail::arrive(at, 0, [at](int64_t) { at->counters.queue = 0; });
  int64_t const items = detail::min<int64_t>(static_cast<int64_t>(queue & 0xFFFFFF), max_deferred);
  auto const last = at->deferred[items - 1];
  int64_t const shares = last.first_share + detail::divide_up(job.item(last.index).size(), share_bits);
  int64_t const first = shares * blockIdx.x / gridDim.x;
  int64_t const end = shares * (blockIdx.x + 1) / gridDim.x;
  int64_t k = detail::partition_point(1, items, [&](int64_t i) { return at->deferred[i].first_share <= first; }) - 1;
  for (; first < end && k < items && at->deferred[k].first_share < end; ++k) {
    auto const entry = at->deferred[k];
    auto const item = job.item(entry.index);
    auto const bit = [&](int64_t share) {
      return detail::clamp<int64_t>((share - entry.first_share) * share_bits, 0, item.size());
    };
    int64_t const ones = job.run(block, item, bit(first), bit(end));
    if (threadIdx.x == 0) job.add(warp, entry.index, ones, bit(end) - bit(first));
  }
}

// ---- Host data as a kernel's argument, which unlike a copy never waits and can be captured in a graph.

struct parcel {
  static constexpr int capacity = 500;
  uint64_t words[capacity];
};

template <class Parcel>
__global__ void __launch_bounds__(block_threads) parcel_kernel(Parcel const __grid_constant__ from, span<uint64_t> to) {
  grid_lanes().each(to.ssize(), [&](int64_t i) { to[i] = from.words[i]; });
}

}  // namespace detail
BITSPAN_END_NAMESPACE
