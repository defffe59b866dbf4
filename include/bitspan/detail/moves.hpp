// SPDX-License-Identifier: Apache-2.0
//
// How the lanes of a ranked scan move one element for each bit.
#pragma once

#include "ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Turns the words of a warp into `move.store(position, rank, move.load(position))`, for each set bit whose rank is
/// below `move.room`.
template <class Move>
struct bit_by_bit {
  using unit = uint64_t;
  static constexpr known mask_is = known::aligned;
  /// With more set bits than this in a warp's words, listing them costs more than it saves.
  static constexpr int stage_size = 1536;
  Move move;

  template <class Warp>
  BITSPAN_HOST_DEVICE void operator()([[maybe_unused]] Warp warp, int64_t start, uint64_t word, int64_t rank) const {
    int const ones = bitspan::popcount(word);
    if constexpr (!Warp::is_serial) {
      if (warp.any_lane(ones > Move::sparse)) {
        if constexpr (Warp::has_stage) {
          int64_t const first_rank = warp.broadcast(rank);
          int const total = warp.broadcast(static_cast<int>(rank - first_rank) + ones, 31);
          if (total <= stage_size)
            return staged(warp, start, word, static_cast<int>(rank - first_rank) + ones, first_rank, total);
        }
        return together(warp, start, word, rank);
      }
    }
    int const n = fitting(rank, ones);
    BITSPAN_KEEP_LOOP
    for (int k = 0; k < n; ++k, word &= word - 1) {
      int64_t const position = start + bitspan::lowest_set_bit(word);
      move.store(position, rank + k, move.load(position));
    }
  }

  /// How many of `n` ranks, from `first` on, are to be moved.
  BITSPAN_HOST_DEVICE int fitting(int64_t first, int n) const {
    return first + n <= move.room ? n : static_cast<int>(detail::max<int64_t>(move.room - first, 0));
  }

  /// The lanes list their set bits in shared memory, and then take one each, so that all of them are busy.
  template <class Warp>
  BITSPAN_HOST_DEVICE void staged(Warp warp, int64_t start, uint64_t word, int my_end, int64_t first_rank,
                                  int total) const {
    constexpr int batch = 4;
    auto const places = warp.template stage<stl::uint16_t, stage_size>();
    int const lane = warp.rank();
    int64_t const first_position = start - 64 * lane;
    BITSPAN_UNROLL
    for (int at = 32; at >= 0; at -= 32) {
      for (auto half = static_cast<uint32_t>(word >> at); half != 0;) {
        int const bit = bitspan::highest_set_bit(half);
        places[--my_end] = static_cast<stl::uint16_t>(64 * lane + at + bit);
        half ^= 1U << bit;
      }
    }
    auto const n = static_cast<unsigned>(fitting(first_rank, total));
    warp.sync();
    // Starting early aligns the stores of a warp with the lines of its destination.
    BITSPAN_KEEP_LOOP
    for (int first = lane - static_cast<int>(first_rank & 31); first < static_cast<int>(n); first += 32 * batch) {
      decltype(move.load(0)) values[batch]{};
      int64_t positions[batch];
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (static_cast<unsigned>(first + 32 * k) >= n) continue;
        positions[k] = first_position + places[first + 32 * k];
        values[k] = move.load(positions[k]);
      }
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (static_cast<unsigned>(first + 32 * k) < n) move.store(positions[k], first_rank + first + 32 * k, values[k]);
      }
    }
    warp.sync();
  }

  /// The warp takes 32 bits at a time, one for each lane, so that neighbouring lanes touch neighbouring elements.
  template <class Warp>
  BITSPAN_HOST_DEVICE void together(Warp warp, int64_t start, uint64_t word, int64_t rank) const {
    constexpr int batch = 8;
    int const lane = warp.rank();
    uint32_t const below = set_least_significant_bits(lane);
    int64_t const first_position = start - 64 * lane + lane;
    int64_t const first_rank = warp.broadcast(rank);
    uint32_t const halves[] = {static_cast<uint32_t>(word), static_cast<uint32_t>(word >> 32)};
    auto const offset = static_cast<uint32_t>(rank - first_rank);
    uint32_t const offsets = offset | (offset + static_cast<uint32_t>(bitspan::popcount(halves[0]))) << 16;
    for (int owner = 0; owner < 32; owner += batch / 2) {
      decltype(move.load(0)) values[batch]{};
      uint32_t ranks[batch];
      bool wanted[batch];
      BITSPAN_UNROLL
      for (int k = 0; k < batch; k += 2) {
        uint32_t const both = warp.broadcast(offsets, owner + k / 2);
        ranks[k] = both & 0xFFFFU;
        ranks[k + 1] = both >> 16;
      }
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        uint32_t const half = warp.broadcast(halves[k % 2], owner + k / 2);
        bool const is_set = (half & (below + 1)) != 0;
        ranks[k] += static_cast<uint32_t>(bitspan::popcount(half & below));
        wanted[k] = is_set && first_rank + ranks[k] < move.room;
        if (wanted[k]) values[k] = move.load(first_position + 64 * owner + 32 * k);
      }
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (wanted[k]) move.store(first_position + 64 * owner + 32 * k, first_rank + ranks[k], values[k]);
      }
    }
  }
};

/// What most moves share.
struct of_set_bits {
  /// Up to this many set bits in every word, each lane goes through its own.
  static constexpr int sparse = 10;
  int64_t room;
};

template <class On, class Word, class Move>
BITSPAN_HOST_DEVICE auto each_ranked_bit(On const& on, bit_span<Word const> bits, Move const& move) {
  return detail::each_ranked_unit(on, bits, tiling<64>{bits}, bit_by_bit<Move>{move});
}

}  // namespace detail
BITSPAN_END_NAMESPACE
