// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "warp.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Uninitialised shared memory, the same for all callers that name one `T` and `Count`.
template <class T, int Count>
__device__ T* shared_array() {
  struct alignas(T) storage {
    unsigned char bytes[Count * sizeof(T)];
  };
  __shared__ storage array;
  return reinterpret_cast<T*>(&array);
}

struct block_primitives {
  using access = gpu_access;
  static constexpr memory_space space = memory_space::any;
  static constexpr bool is_serial = false;

  __device__ static void require_whole_warps() { warp_primitives::require_whole_warps(); }
  __device__ static int rank() {
    return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
  }
  __device__ static int size() { return static_cast<int>(blockDim.x * blockDim.y * blockDim.z); }
  __device__ static void sync() { __syncthreads(); }
  __device__ static bool any_lane(bool vote) { return __syncthreads_or(vote) != 0; }

  template <class T>
  __device__ static T broadcast(T value, int lane = 0) {
    T* const shared = shared_array<T, 1>();
    if (rank() == lane) *shared = value;
    sync();
    value = *shared;
    sync();
    return value;
  }

  template <class T, class Op>
  __device__ static T all_reduce(T value, Op const& op) {
    return across_warps(value, warp_primitives::all_reduce(value, op), op).total;
  }

  /// A sum is short enough to go through one more warp-wide step, in place of a loop over the warps.
  __device__ static int64_t all_reduce(int64_t value, plus add) {
    int64_t* const totals = shared_array<int64_t, 32>();
    value = warp_primitives::all_reduce(value, add);
    int const lane = warp_primitives::rank();
    if (lane == 0) totals[rank() / 32] = value;
    sync();
    value = lane < size() / 32 ? totals[lane] : 0;
    sync();
    return warp_primitives::all_reduce(value, add);
  }

  template <class T, class Op>
  __device__ static scanned<T> scan_lanes(T value, Op const& op) {
    value = warp_primitives::scan_lanes(value, op).inclusive;
    return across_warps(value, value, op);
  }

  __device__ static gpu_lanes<false> lanes() { return {rank(), size()}; }

  /// Puts the totals of the earlier warps before `value`. The last lane of each warp knows its total.
  template <class T, class Op>
  __device__ static scanned<T> across_warps(T value, T warp_total, Op const& op) {
    T* const totals = shared_array<T, 32>();
    if (rank() % 32 == 31) totals[rank() / 32] = warp_total;
    sync();
    T total = totals[0];
    for (int w = 1; w < size() / 32; ++w) {
      if (w == rank() / 32) value = op(total, value);
      total = op(total, totals[w]);
    }
    sync();
    return {value, total};
  }
};

}  // namespace detail

/// The threads of the calling block, of any shape that makes whole warps. All of them make each call.
class block_executor : public detail::group<block_executor, detail::block_primitives> {
 public:
  __host__ __device__ static warp_executor subgroup() { return {}; }
  __host__ __device__ static thread_executor alone() { return {}; }
};

BITSPAN_CONSTANT block_executor block{};

BITSPAN_END_NAMESPACE
