// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "thread.cuh"

BITSPAN_BEGIN_NAMESPACE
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

template <int LineBits>
struct many_lanes;

struct warp_primitives {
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

  __device__ static many_lanes<128> lanes();
  template <class Result, class F>
  __device__ static gpu_callable<Result, F const&> callable(F const& f) {
    return {f};
  }
};

}  // namespace detail

/// The 32 threads of the calling warp. All of them make each call.
class warp_executor : public detail::group<warp_executor, detail::warp_primitives> {
 public:
  static constexpr bool has_stage = false;

  __host__ __device__ static constexpr int size() { return 32; }
  __host__ __device__ static warp_executor subgroup() { return {}; }
  __host__ __device__ static thread_executor alone() { return {}; }

  template <class T>
  __device__ static void atomic_add(T& sum, int64_t value) {
    using native = stl::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    atomicAdd(reinterpret_cast<native*>(&sum), static_cast<native>(value));
  }

  template <class T>
  __device__ static void prefetch(T const& value) {
    asm volatile("prefetch.L2 [%0];" ::"l"(&value));
  }
};

BITSPAN_CONSTANT warp_executor warp{};

namespace detail {

/// How a whole number of warps goes through a range: see `one_lane`.
template <int LineBits>
struct many_lanes {
  static constexpr int line_bits = LineBits;
  int rank;
  int size;

  /// None for a grid, whose lanes are counted for a sweep.
  __device__ int few_words() const { return LineBits == 128 ? 4 * size : 0; }
  __device__ many_lanes reversed() const { return {size - 1 - rank, size}; }

  template <class Index, class F>
  __device__ void each(Index n, F const& f) const {
    BITSPAN_KEEP_LOOP
    for (Index i = rank; i < n; i += size) f(i);
  }

  template <int Batch, class Load, class Use>
  __device__ void each(int64_t n, Load const& load, Use const& use) const {
    BITSPAN_KEEP_LOOP
    for (int64_t first = rank; first < n; first += Batch * size) {
      auto const left = static_cast<int>(detail::min<int64_t>(n - first, Batch * size));
      decltype(load(0)) items[Batch];
      BITSPAN_UNROLL  // Repeating a load costs less than a branch between two of them.
      for (int k = 0; k < Batch; ++k) items[k] = load(first + (k * size < left ? k * size : 0));
      BITSPAN_UNROLL
      for (int k = 0; k < Batch; ++k) {
        if (k == 0 || k * size < left) use(first + k * size, items[k]);
      }
    }
  }

  template <class F>
  __device__ void each_tile(int64_t n, F const& f) const {
    BITSPAN_KEEP_LOOP
    for (int64_t i = rank >> 5; i < n; i += size >> 5) f(warp_executor{}, i);
  }

  template <class Slot, class Predicate, class Use>
  __device__ void each_ballot(tiling<width<Slot>> tiles, Predicate const& predicate, Use const& use) const {
    constexpr int rounds = 16;  // Predicates in flight for each lane.
    constexpr int words = rounds * 32 / width<Slot>;
    int const lane = rank & 31;
    each_tile(detail::divide_up(tiles.count(), words), [&](warp_executor, int64_t step) {
      int64_t const start = tiles.start(step * words);
      bool votes[rounds];
      if (start >= 0 && start + rounds * 32 <= tiles.size) {
        BITSPAN_UNROLL
        for (int r = 0; r < rounds; ++r) votes[r] = predicate(start + lane + 32 * r);
      } else {
        BITSPAN_UNROLL
        for (int r = 0; r < rounds; ++r) {
          int64_t const position = start + lane + 32 * r;
          votes[r] = position >= 0 && position < tiles.size && predicate(position);
        }
      }
      Slot word = 0;
      BITSPAN_UNROLL
      for (int r = 0; r < rounds; ++r) {
        Slot const ballot = warp_executor::ballot(votes[r]);
        if (lane == 32 * r / width<Slot>) word |= ballot << 32 * r % width<Slot>;
      }
      if (lane < words) use(start + lane * width<Slot>, word);
    });
  }
};

__device__ inline many_lanes<128> warp_primitives::lanes() { return {rank(), 32}; }

}  // namespace detail
BITSPAN_END_NAMESPACE
