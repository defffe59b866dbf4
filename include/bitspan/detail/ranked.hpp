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
    bool const is_inner = !bits.is_absent() && detail::phase(bits, tiles.start(0), 64) == 0 && part.first > 0 &&
                          tiles.start(part.last) <= bits.size();
    auto const load = [&](int64_t tile) {
      return is_inner ? detail::load_aligned<uint64_t>(bits, tiles.start(0), tile)
                      : detail::read<uint64_t>(bits, tiles.start(tile));
    };
    return detail::scan_steps(
        group, part, load, [](uint64_t word) { return bitspan::popcount(word); },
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

/// The largest value of an integer type, or of int64_t if that is less.
template <class T>
inline constexpr int64_t largest =
    sizeof(T) >= 8 ? no_limit : (int64_t{1} << (width<T> - stl::is_signed_v<T>) % 64) - 1;

}  // namespace detail
BITSPAN_END_NAMESPACE
