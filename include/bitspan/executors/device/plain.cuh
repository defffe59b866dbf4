// SPDX-License-Identifier: Apache-2.0
//
// Kernels whose blocks work alone.
#pragma once

#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Job>
__global__ void __launch_bounds__(block_threads) run_kernel(Job const __grid_constant__ job) {
  assume_block_shape();
  job(grid_lanes());
}

template <class Job>
__global__ void __launch_bounds__(block_threads, resident_for<Job>())
    total_kernel(Job const __grid_constant__ job, block_sum* at, int64_t* result) {
  assume_block_shape();
  __shared__ int64_t of_warps[block_warps];
  int64_t of_lane = 0;
  if constexpr (has<stage_size, Job>) {
    of_lane = job(grid_lanes(), detail::stage_of_warp<Job>(warp.broadcast(threadIdx.x / 32)));
  } else {
    of_lane = job(grid_lanes());
  }
  int64_t const of_warp = warp.all_reduce(of_lane, plus{});
  if (warp.rank() == 0) of_warps[threadIdx.x / 32] = of_warp;
  block.sync();
  if (threadIdx.x != 0) return;  // A short job has time for few instructions, so one thread does the rest.
  int64_t count = 0;
  for (int64_t const part : of_warps) count += part;
  detail::arrive(at, gridDim.x, count, [&](int64_t sum) { detail::deliver(result, sum); });
}

template <class F>
__global__ void __launch_bounds__(block_threads) for_each_kernel(int64_t n, F const f) {
  assume_block_shape();
  grid_lanes().each(n, f);
}

template <class Group, class State, class F>
__global__ void __launch_bounds__(block_threads) for_each_group_kernel(int64_t n, F const f) {
  assume_block_shape();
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

}  // namespace detail
BITSPAN_END_NAMESPACE
