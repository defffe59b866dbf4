// SPDX-License-Identifier: Apache-2.0
//
// The scan behind every verb that pairs a set bit's position with its rank, the number of set bits before it.
#pragma once

#include "../algorithms/count.hpp"
#include "../executors/group.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// What the jobs of such a scan share. Its items are tiles of the mask, or of a destination of the mask's size.
template <class Unit, class Word>
struct ranked_tiles {
  using result_type = int64_t;
  /// A longer part would leave the cache between its two passes.
  static constexpr int steps = 1024 / width<Unit>;
  /// Jobs with narrow tiles move whole values, and last long enough for a second wave to pay.
  static constexpr int waves = width<Unit> == 64 ? 2 : 1;
  bit_span<Word const> bits;
  tiling<width<Unit>> tiles;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t measure(Group group, int64_t first, int64_t last) const {
    return bitspan::count(group, bits.slice(tiles.begin(first), tiles.begin(last)));
  }
  BITSPAN_HOST_DEVICE bool answers(scan_part part) const { return part.is_final; }

  /// A function from a tile of the part to its bits in `from`. `known::aligned` is for the view that was tiled.
  template <known Known, class In>
  BITSPAN_HOST_DEVICE auto reader(bit_span<In const> from, scan_part part) const {
    bool const is_inner = in_kernel && !from.is_absent() && tiles.start(part.first) >= reach<Unit> &&
                          tiles.start(part.last) + reach<Unit> <= from.size();
    return [=, cut = tiles](int64_t tile) {
      return is_inner ? detail::read_inner<Unit, Known>(from, cut.start(0), tile)
                      : detail::read<Unit>(from, cut.start(tile));
    };
  }
};

/// `visit(warp, start, unit, rank)` gets each tile, with the rank at its start. Every lane of a warp makes each call,
/// so the last calls may be for empty tiles past the mask's end.
template <class Word, class Visit>
struct ranked_job : ranked_tiles<typename Visit::unit, Word> {
  using unit = typename Visit::unit;
  Visit visit;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t emit(Group group, scan_part part) const {
    return detail::scan_steps(
        group, part, this->template reader<Visit::mask_is>(this->bits, part),
        [](unit selected) { return static_cast<int>(detail::ones_in(selected)); },
        [&](int64_t tile, unit selected, int64_t rank) {
          visit(group.subgroup(), this->tiles.start(tile), selected, rank);
        });
  }
};

/// Returns the number of set bits.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Word, class Visit>
BITSPAN_HOST_DEVICE auto each_ranked_unit(On const& on, bit_span<Word const> bits,
                                          tiling<width<typename Visit::unit>> tiles, Visit const& visit) {
  return on.scan(tiles.count(), ranked_job<Word, Visit>{{bits, tiles}, visit});
}

/// The largest value of an integer type, or of int64_t if that is less.
template <class T>
inline constexpr int64_t largest =
    sizeof(T) >= 8 ? no_limit : (int64_t{1} << (width<T> - stl::is_signed_v<T>) % 64) - 1;

}  // namespace detail
BITSPAN_END_NAMESPACE
