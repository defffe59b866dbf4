// SPDX-License-Identifier: Apache-2.0
//
// How the lanes of a group or a grid share out a loop. A job is written against these, and so runs on any executor.
#pragma once

#include "../access/memory.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A grid has this many lanes more than it has units to sweep, for the edges.
inline constexpr int edge_lanes = 64;

/// One thread alone.
template <class Group, class Access>
struct one_lane {
  using access = Access;
  using warp_type = Group;

  /// Up to this many words, going through them one by one beats a sweep.
  BITSPAN_HOST_DEVICE static constexpr int few_words() { return Access::is_gpu ? 16 : 2; }
  BITSPAN_HOST_DEVICE one_lane beside_edges() const { return {}; }

  template <class Index, class F>
  BITSPAN_HOST_DEVICE void each(Index n, F const& f) const {
    for (Index i = 0; i < n; ++i) f(i);
  }

  /// `use(i, load(i))`. With several lanes, each makes `Batch` loads before it uses one, and may repeat a load.
  template <int Batch, class Index, class Load, class Use>
  BITSPAN_HOST_DEVICE void each(Index n, Load const& load, Use const& use) const {
    for (Index i = 0; i < n; ++i) use(i, load(i));
  }

  /// `f(warp, i)`, with one warp for each `i`. Here that warp has one lane.
  template <class F>
  BITSPAN_HOST_DEVICE void each_by_warp(int64_t n, F const& f) const {
    for (int64_t i = 0; i < n; ++i) f(Group{}, i);
  }
};

/// A whole number of warps. The members do what those of `one_lane` do.
template <class Warp, class Access, bool IsGrid>
struct many_lanes {
  using access = Access;
  using warp_type = Warp;
  int rank;
  int size;

  /// None for a grid, which has only as many lanes as a sweep needs.
  BITSPAN_HOST_DEVICE int few_words() const { return IsGrid ? 0 : 4 * size; }
  /// For the units of a sweep, whose first lanes take its edges. Edges are slow, so those lanes start first, and they
  /// get the fewest units.
  BITSPAN_HOST_DEVICE many_lanes beside_edges() const {
    int const shift = IsGrid ? detail::min(edge_lanes, size) : size / 2;
    return {rank < shift ? rank - shift + size : rank - shift, size};
  }

  template <class Index, class F>
  BITSPAN_HOST_DEVICE void each(Index n, F const& f) const {
    BITSPAN_KEEP_LOOP
    for (Index i = rank; i < n; i += size) f(i);
  }

  template <int Batch, class Index, class Load, class Use>
  BITSPAN_HOST_DEVICE void each(Index n, Load const& load, Use const& use) const {
    BITSPAN_KEEP_LOOP
    for (Index first = rank; first < n; first += Batch * size) {
      auto const left = static_cast<int>(detail::min<Index>(n - first, Batch * size));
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
  BITSPAN_HOST_DEVICE void each_by_warp(int64_t n, F const& f) const {
    auto const warp_of = [](int lane) { return static_cast<unsigned>(lane) / static_cast<unsigned>(Warp::size()); };
    BITSPAN_KEEP_LOOP
    for (int64_t i = warp_of(rank); i < n; i += warp_of(size)) f(Warp{}, i);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
