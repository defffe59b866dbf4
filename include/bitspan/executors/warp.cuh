// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "thread.cuh"

BITSPAN_BEGIN_NAMESPACE

class warp_executor;

namespace detail {

inline constexpr unsigned whole_warp = 0xFFFFFFFFU;

/// Sends a value of any size through a 32-bit shuffle.
template <class T, class Shuffle>
__device__ T shuffled(T value, Shuffle const& shuffle) {
  static_assert(stl::is_trivially_copyable_v<T>, "bitspan: lanes can only exchange trivially copyable values");
  uint32_t words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  BITSPAN_UNROLL
  for (uint32_t& word : words) word = shuffle(word);
  memcpy(&value, words, sizeof(T));
  return value;
}

template <bool IsGrid>
using gpu_lanes = many_lanes<warp_executor, gpu_access, IsGrid>;

struct warp_primitives {
  using access = gpu_access;
  static constexpr memory_space space = memory_space::any;
  static constexpr bool is_serial = false;

  /// The lanes of a partial warp would read the registers of lanes that do not exist.
  __device__ static void require_whole_warps() {
    if (blockDim.x * blockDim.y * blockDim.z % 32 != 0)
      BITSPAN_STOP(argument, "warp and block need a block of whole warps");
  }

  __device__ static int rank() {
    int lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
  }
  __device__ static void sync() { __syncwarp(); }
  __device__ static uint32_t ballot(bool vote) { return __ballot_sync(whole_warp, vote); }
  __device__ static bool any_lane(bool vote) { return ballot(vote) != 0; }

  template <class T>
  __device__ static T broadcast(T value, int lane = 0) {
    return detail::shuffled(value, [lane](uint32_t word) { return __shfl_sync(whole_warp, word, lane); });
  }

  template <class T, class Op>
  __device__ static T all_reduce(T value, Op const& op) {
    BITSPAN_UNROLL
    for (int step = 16; step > 0; step /= 2) {
      auto const swap = [step](uint32_t word) { return __shfl_xor_sync(whole_warp, word, step); };
      value = op(value, detail::shuffled(value, swap));
    }
    return value;
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  /// The hardware adds 32-bit words, and 32 pieces of 27 bits cannot overflow one.
  __device__ static int64_t all_reduce(int64_t value, plus) {
    auto const sum = [value](int at) {
      return uint64_t{__reduce_add_sync(whole_warp, static_cast<uint32_t>(value >> at & 0x7FFFFFF))} << at;
    };
    return static_cast<int64_t>(any_lane(value >> 27 != 0) ? sum(0) + sum(27) + sum(54) : sum(0));
  }
#endif

  template <class T, class Op>
  __device__ static scanned<T> scan_lanes(T value, Op const& op) {
    BITSPAN_UNROLL
    for (int step = 1; step < 32; step *= 2) {
      auto const up = [step](uint32_t word) { return __shfl_up_sync(whole_warp, word, static_cast<unsigned>(step)); };
      T const earlier = detail::shuffled(value, up);
      if (rank() >= step) value = op(earlier, value);
    }
    return {value, broadcast(value, 31)};
  }

  /// The shuffle itself says which lanes have an earlier one, which saves half of the instructions.
  __device__ static scanned<int> scan_lanes(int value, plus) {
    BITSPAN_UNROLL
    for (int step = 1; step < 32; step *= 2) {
      asm volatile("{.reg .pred p; .reg .s32 t; shfl.sync.up.b32 t|p, %0, %1, 0, -1; @p add.s32 %0, %0, t;}"
                   : "+r"(value)
                   : "r"(step));
    }
    return {value, broadcast(value, 31)};
  }

  __device__ static gpu_lanes<false> lanes() { return {rank(), 32}; }
};

}  // namespace detail

/// The 32 threads of the calling warp. All of them make each call.
class warp_executor : public detail::group<warp_executor, detail::warp_primitives> {
 public:
  __host__ __device__ static constexpr int size() { return 32; }
  __host__ __device__ static warp_executor subgroup() { return {}; }
  __host__ __device__ static thread_executor alone() { return {}; }
};

BITSPAN_CONSTANT warp_executor warp{};

BITSPAN_END_NAMESPACE
