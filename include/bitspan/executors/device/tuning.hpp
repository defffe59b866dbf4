// SPDX-License-Identifier: Apache-2.0
//
// The sizes of the `device` executor's grids. They are the fastest that `bench_masks` found on an H100.
#pragma once

#include "../jobs.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

inline constexpr int block_threads = 256;
inline constexpr int block_warps = block_threads / 32;

/// The most blocks that a launch has for each multiprocessor. Kernels loop over the rest of their work.
struct blocks_per_multiprocessor {
  static constexpr int plain = 4096;
  static constexpr int for_each = 256;
  static constexpr int total = 64;  // Each block ends with an atomic on one address.
  static constexpr int fold = 8;    // The last block reads a value from each.
  static constexpr int search = 6;  // All run at once, so that all see a hit soon.
  static constexpr int scan = 5;    // These run at once. While one waits for earlier sums, the others are busy.
  static constexpr int short_segments = 128;
  static constexpr int few_segments = 4;
  static constexpr int deferred_segments = 3;
};

/// A scan's sums form rows, so that a block waits twice at most, however many come before it.
inline constexpr int scan_row = 128;
inline constexpr int max_scan_blocks = scan_row * scan_row;

/// How many of a scan's items each warp takes. A small scan spreads over one row of blocks, to end soon. A larger one
/// makes whole waves of blocks, since a last wave that is nearly empty cannot keep the memory busy.
template <class Job>
constexpr int64_t scan_part_items(int64_t n, int64_t multiprocessors) {
  auto const share = [n](int64_t warps, int multiple) {
    return detail::max<int64_t>(detail::divide_up(detail::divide_up(n, warps), multiple), 1) * multiple;
  };
  if (n <= scan_row * block_warps * Job::step_items) return share(scan_row * block_warps, Job::least_items);
  int64_t const wave = multiprocessors * blocks_per_multiprocessor::scan * block_warps;
  int64_t const waves = detail::max<int64_t>(detail::divide_up(n, wave * Job::most_items), Job::waves);
  int64_t const items = share(waves * wave, Job::step_items);
  return Job::stage_words > 0 ? items : detail::max(items, share(max_scan_blocks * block_warps, Job::step_items));
}

/// The 32-bit words that each warp of `small_scan` takes.
inline constexpr int small_scan_words = 8;

/// A segment of more bits than the first is too long for a warp, and one of more than the second for a block.
inline constexpr int64_t warp_segment_limit = int64_t{1} << 17;
inline constexpr int64_t block_segment_limit = int64_t{1} << 20;
/// Up to this many segments, each can have a grid's worth of blocks.
inline constexpr int few_segments = 8;

/// How many segments each warp takes at a time, one to a lane: enough bits to pay for its set-up, if warps are plenty.
constexpr int segments_per_warp(int64_t n, int64_t average, int64_t multiprocessors) {
  return static_cast<int>(detail::clamp<int64_t>(detail::max(n / (multiprocessors * 64), 4096 / (average + 1)), 1, 32));
}

/// The same if it takes them together: as many as will most often fit in a window. If that leaves too few warps to fill
/// the GPU it is 0, since a lane for each segment is then done sooner.
constexpr int segments_to_take_together(int64_t n, int64_t average, int64_t multiprocessors) {
  int64_t const fitting = detail::min<int64_t>(together_bits * 9 / 10 / (average + 1), most_together);
  return n >= fitting * multiprocessors * 8 ? static_cast<int>(fitting) : 0;
}

/// For segments that get a block each. With few of them, each needs many threads to fill the GPU.
constexpr int threads_per_segment(int64_t n, int64_t multiprocessors) {
  return n <= multiprocessors ? 1024 : n <= 32 * multiprocessors ? 128 : 64;
}

}  // namespace detail
BITSPAN_END_NAMESPACE
