// SPDX-License-Identifier: Apache-2.0
//
// How a range of positions is cut up. These are pure functions of a size and an address, with no loop and no access.
#pragma once

#include "../views/checks.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Positions [0, size) in tiles of `Bits` that are aligned in memory. The first tile may start below zero.
template <int Bits>
struct tiling {
  int lead;  // The bits of the first tile that come before position 0.
  int64_t size;

  /// `address` is that of position 0, in bits.
  BITSPAN_HOST_DEVICE constexpr tiling(uint64_t address, int64_t positions)
      : lead{positions == 0 ? 0 : static_cast<int>(address % Bits)}, size{positions} {}

  BITSPAN_HOST_DEVICE constexpr int64_t count() const { return size == 0 ? 0 : tile_of(size - 1) + 1; }
  BITSPAN_HOST_DEVICE constexpr int64_t tile_of(int64_t position) const {
    return static_cast<int64_t>((static_cast<uint64_t>(position) + static_cast<uint64_t>(lead)) / Bits);
  }
  BITSPAN_HOST_DEVICE constexpr int64_t start(int64_t tile) const { return tile * Bits - lead; }
  /// The start, clipped to the range. The next tile's is this one's end.
  BITSPAN_HOST_DEVICE constexpr int64_t begin(int64_t tile) const {
    return detail::clamp<int64_t>(start(tile), 0, size);
  }
};

struct position_range {
  int64_t begin;
  int64_t end;
  BITSPAN_HOST_DEVICE constexpr int64_t size() const { return end - begin; }
};

/// A range as an inside, which lies at least `halo` from either end, and edge words of `EdgeBits` before and after it.
/// The inside begins at a multiple of `line` in memory and is a multiple of `step` long. Both are multiples of
/// `EdgeBits` and powers of two.
template <int EdgeBits>
struct cut {
  tiling<EdgeBits> words;
  int64_t inside_begin;
  int64_t inside_size;
  int edges;

  BITSPAN_HOST_DEVICE constexpr cut(uint64_t address, int64_t size, int halo, int line, int step)
      : words{address, size},
        inside_begin{halo + ((line - static_cast<int>(address % 4096) - halo) & (line - 1))},
        inside_size{detail::max<int64_t>(size - halo - inside_begin, 0) & -int64_t{step}},
        edges{static_cast<int>(words.count() - inside_words())} {}

  /// The positions of edge word `i` of `edges`.
  BITSPAN_HOST_DEVICE constexpr position_range edge(int64_t i) const {
    int64_t const word = words.start(i) < inside_begin ? i : i + inside_words();
    return {words.begin(word), words.begin(word + 1)};
  }

 private:
  BITSPAN_HOST_DEVICE constexpr int64_t inside_words() const {
    return static_cast<int64_t>(static_cast<uint64_t>(inside_size) / EdgeBits);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
