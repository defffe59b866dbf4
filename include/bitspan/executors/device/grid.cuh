// SPDX-License-Identifier: Apache-2.0
//
// What the kernels of the `device` executor share: the shape of their grid, and a sum over its blocks.
#pragma once

#include "../block.cuh"
#include "tuning.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "bitspan: this architecture is too old. nvcc 12 takes sm_52 by default: pass -arch=native, or sm_75 or later"
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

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

template <class Job>
using resident_blocks = decltype(Job::resident_blocks);

/// A job may name the blocks for each multiprocessor that the compiler aims at. With fewer it gets more registers.
template <class Job>
__host__ __device__ constexpr int resident_for() {
  if constexpr (has<resident_blocks, Job>) {
    return resident(Job::resident_blocks);
  } else {
    return 0;
  }
}

/// Tells the compiler the shape of a block, so that `warp` and `block` need not check it. 0 is any number of warps.
template <unsigned Threads = block_threads>
__device__ __forceinline__ void assume_block_shape() {
  dim3 const shape = blockDim;
  __builtin_assume(Threads == 0 ? shape.x % 32 == 0 : shape.x == Threads);
  __builtin_assume(shape.y == 1);
  __builtin_assume(shape.z == 1);
}

__device__ inline gpu_lanes<true> grid_lanes() {
  return {static_cast<int>(blockIdx.x * block_threads + threadIdx.x), static_cast<int>(gridDim.x * block_threads)};
}

template <class Job>
__device__ stage stage_of_warp([[maybe_unused]] unsigned warp) {
  if constexpr (Job::stage_words == 0) {
    return {};
  } else {
    static_assert(Job::stage_words % 4 == 0);
    // An array for each job. With -rdc, one that several kernels used would take room in others too.
    __shared__ __align__(16) uint32_t stages[block_warps][Job::stage_words];
    return stages[warp];
  }
}

/// A sum over blocks, with one atomic operation for each. It starts as zero, and ends so.
struct block_sum {
  /// The sum of several blocks must stay below this. A mask in memory would need 32 TiB to reach it.
  static constexpr int64_t limit = int64_t{1} << 48;
  unsigned long long word;  // The blocks that have arrived above bit 48, and their sum below it.
};

/// One thread of each of `blocks` brings a count, and the last to arrive runs `finish(sum)`. One block needs no `at`.
template <class Finish>
__device__ void arrive(block_sum* at, unsigned blocks, int64_t count, Finish const& finish) {
  if (blocks > 1) {
    unsigned long long const mine = static_cast<uint64_t>(block_sum::limit + count);
    unsigned long long const all = atomicAdd(&at->word, mine) + mine;
    if (all / block_sum::limit != blocks) return;
    at->word = 0;
    count = static_cast<int64_t>(all % block_sum::limit);
  }
  finish(count);
}

/// A call whose value is dropped has no place for it.
template <class T>
__device__ void deliver(T* result, T value) {
  if (result != nullptr) *result = value;
}

}  // namespace detail
BITSPAN_END_NAMESPACE
