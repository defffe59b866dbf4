// SPDX-License-Identifier: Apache-2.0
//
// What the kernels of the `device` executor share: the shape of their grid, and the memory in which blocks meet.
#pragma once

#include "../executors/block.cuh"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "bitspan: this architecture is too old. nvcc 12 takes sm_52 by default: pass -arch=native, or sm_75 or later"
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

inline constexpr int block_threads = 256;
inline constexpr int block_warps = block_threads / 32;
inline constexpr int scan_row = 128;
inline constexpr int max_scan_blocks = scan_row * scan_row;
inline constexpr int max_deferred = 8192;

/// For launch bounds: this many blocks on each multiprocessor, or the four that fit before sm_80. It asks for none in
/// a checked build, which needs more registers, or with -rdc, where a callee that needs more would be an error.
__host__ __device__ constexpr int resident([[maybe_unused]] int blocks) {
#if BITSPAN_CHECKED || defined(__CUDACC_RDC__)
  return 0;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  return 4;
#else
  return blocks;
#endif
}

/// A sum that one block of a scan passes to later ones. It is valid if it carries the number of that scan.
struct alignas(16) posted_sum {
  int64_t sum;
  uint64_t scan;
};

/// It starts as zeros, and each call leaves it ready for the next.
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
  deferred_item deferred[max_deferred + 1];  // The first one that is refused marks the end of the others' shares.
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

}  // namespace detail
BITSPAN_END_NAMESPACE
