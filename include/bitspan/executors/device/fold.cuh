// SPDX-License-Identifier: Apache-2.0
//
// A reduction in any type whose order depends only on the size of the grid, so floating-point results repeat.
#pragma once

#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// One value for each block follows it.
struct alignas(128) fold_workspace {
  block_sum arrivals;
};

template <class T, class Op, class Job>
__global__ void __launch_bounds__(block_threads, resident_for<Job>())
    fold_kernel(T const identity, Op const op, Job const __grid_constant__ job, fold_workspace* at, T* result) {
  assume_block_shape();
  T* const of_blocks = reinterpret_cast<T*>(at + 1);
  T value = block.all_reduce(job(grid_lanes()), op);
  bool is_last = false;
  if (threadIdx.x == 0) {
    of_blocks[blockIdx.x] = value;
    __threadfence();
    detail::arrive(&at->arrivals, gridDim.x, 0, [&](int64_t) { is_last = true; });
    if (is_last) __threadfence();
  }
  if (!block.any_lane(is_last)) return;
  value = identity;
  block.lanes().each(static_cast<int>(gridDim.x), [&](int i) { value = op(value, of_blocks[i]); });
  value = block.all_reduce(value, op);
  if (threadIdx.x == 0) detail::deliver(result, value);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
