// SPDX-License-Identifier: Apache-2.0
//
// The scan behind every verb that pairs a set bit's position with its rank, the number of set bits before it.
#pragma once

#include "../algorithms/count.hpp"
#include "../executors/group.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A scan over the 64-bit tiles of a mask. `visit(warp, start, word, rank)` gets each, with the rank at its start.
template <class Word, class Visit>
struct ranked_job {
  using result_type = int64_t;
  bit_span<Word const> bits;
  tiling<64> tiles;
  Visit visit;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t measure(Group group, int64_t first, int64_t last) const {
    return bitspan::count(group, bits.slice(tiles.begin(first), tiles.begin(last)));
  }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t emit(Group group, scan_part part) const {
    return detail::scan_steps(
        group, part, [&](int64_t tile) { return detail::read<uint64_t>(bits, tiles.start(tile)); },
        [](uint64_t word) { return bitspan::popcount(word); },
        [&](int64_t tile, uint64_t word, int64_t rank) {
          if constexpr (Visit::takes_lanes) {
            visit(group.subgroup(), tiles.start(tile), word, rank);
          } else if (tile < part.last) {
            visit(tiles.start(tile), word, rank);
          }
        });
  }

  BITSPAN_HOST_DEVICE bool answers(scan_part part) const { return part.is_final; }
};

/// Returns the number of set bits. `tiles` are those of the mask or of a destination of its size.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Word, class Visit>
BITSPAN_HOST_DEVICE auto each_ranked_word(On const& on, bit_span<Word const> bits, tiling<64> tiles,
                                          Visit const& visit) {
  return on.scan(tiles.count(), ranked_job<Word, Visit>{bits, tiles, visit});
}

/// Turns the words of a warp into `move.store(position, rank, move.load(position, rank, is_set))`: for each set bit,
/// or, with `Move::every_bit`, for each bit of each tile, the mask's surroundings included.
template <class Move>
struct bit_by_bit {
  static constexpr bool takes_lanes = true;
  Move move;

  template <class Warp>
  BITSPAN_HOST_DEVICE void operator()([[maybe_unused]] Warp warp, int64_t start, uint64_t word, int64_t rank) const {
    if constexpr (!Warp::is_serial) {
      if (Move::every_bit || warp.any_lane(bitspan::popcount(word) > Move::sparse))
        return together(warp, start, word, rank);
    }
    if constexpr (Move::every_bit) {
      for (int bit = 0; bit < 64; ++bit) {
        bool const is_set = (word >> bit & 1U) != 0;
        move.store(start + bit, rank, move.load(start + bit, rank, is_set));
        rank += is_set;
      }
    } else {
      for (; word != 0; word &= word - 1, ++rank) {
        int64_t const position = start + bitspan::lowest_set_bit(word);
        move.store(position, rank, move.load(position, rank, true));
      }
    }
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
      decltype(move.load(0, 0, true)) values[batch]{};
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
        wanted[k] = Move::every_bit || is_set;
        if (wanted[k]) values[k] = move.load(first_position + 64 * owner + 32 * k, first_rank + ranks[k], is_set);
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
  static constexpr bool every_bit = false;
  /// Up to this many set bits in every word, each lane goes through its own.
  static constexpr int sparse = 10;
};

template <class On, class Word, class Move>
BITSPAN_HOST_DEVICE auto each_ranked_bit(On const& on, bit_span<Word const> bits, Move const& move) {
  return detail::each_ranked_word(on, bits, tiling<64>{bits}, bit_by_bit<Move>{move});
}

/// The largest value of an integer type, or of int64_t if that is less.
template <class T>
inline constexpr int64_t largest =
    sizeof(T) >= 8 ? no_limit : (int64_t{1} << (width<T> - stl::is_signed_v<T>) % 64) - 1;

}  // namespace detail
BITSPAN_END_NAMESPACE
