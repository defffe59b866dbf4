// SPDX-License-Identifier: Apache-2.0
//
// A group of one lane, which is what `host` and `thread` are.
#pragma once

#include "../detail/units.hpp"
#include "group.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// How one thread goes through a range. `many_lanes` is the same for whole warps.
template <class Group>
struct BITSPAN_CHUNK_TAG one_lane {
  /// The alignment at which a sweep in a kernel starts its inner units.
  static constexpr int line_bits = 128;

  /// Up to this many words, going through them one by one beats a sweep.
  BITSPAN_HOST_DEVICE static constexpr int few_words() { return in_kernel ? 16 : 2; }
  BITSPAN_HOST_DEVICE one_lane reversed() const { return {}; }

  template <class Index, class F>
  BITSPAN_HOST_DEVICE void each(Index n, F const& f) const {
    for (Index i = 0; i < n; ++i) f(i);
  }

  /// `use(i, load(i))`. With several lanes, each makes `Batch` loads before it uses one, and may repeat a load.
  template <int Batch, class Load, class Use>
  BITSPAN_HOST_DEVICE void each(int64_t n, Load const& load, Use const& use) const {
    for (int64_t i = 0; i < n; ++i) use(i, load(i));
  }

  /// `f(group, i)`, where the group is one warp if there are warps.
  template <class F>
  BITSPAN_HOST_DEVICE void each_tile(int64_t n, F const& f) const {
    for (int64_t i = 0; i < n; ++i) f(Group{}, i);
  }

  /// `use(start, word)` for each tile, with the predicate's answer for each of its positions and zeros outside.
  template <class Slot, class Predicate, class Use>
  BITSPAN_HOST_DEVICE void each_ballot(tiling<width<Slot>> tiles, Predicate const& predicate, Use const& use) const {
    each(tiles.count(), [&](int64_t tile) {
      int64_t const start = tiles.start(tile);
      int64_t const begin = tiles.begin(tile);
      int64_t const end = tiles.begin(tile + 1);
      Slot word = 0;
      if constexpr (!in_kernel) {
        if (end - begin == width<Slot>) {
          uint8_t answers[width<Slot>];  // Compilers vectorise a loop that writes bytes, but not one that shifts.
          for (int i = 0; i < width<Slot>; ++i) answers[i] = predicate(start + i);
          return use(start, detail::read_flags<Slot>(bit_span{answers}, 0, 0));
        }
      }
      for (int64_t i = begin; i < end; ++i) word |= Slot{predicate(i)} << (i - start);
      use(start, word);
    });
  }
};

template <class Group, memory_space Space, template <class, class> class Callable>
struct serial_primitives {
  static constexpr memory_space space = Space;
  static constexpr bool is_serial = true;

  BITSPAN_HOST_DEVICE static int rank() { return 0; }
  BITSPAN_HOST_DEVICE static void sync() {}
  BITSPAN_HOST_DEVICE static uint32_t ballot(bool vote) { return vote; }
  BITSPAN_HOST_DEVICE static bool any_lane(bool vote) { return vote; }
  template <class T>
  BITSPAN_HOST_DEVICE static T broadcast(T value, int) {
    return value;
  }
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static T all_reduce(T value, Op const&) {
    return value;
  }
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static scanned<T> scan_lanes(T value, Op const&) {
    return {value, value};
  }
  BITSPAN_HOST_DEVICE static one_lane<Group> lanes() { return {}; }
  template <class Result, class F>
  BITSPAN_HOST_DEVICE static Callable<Result, F const&> callable(F const& f) {
    return {f};
  }
};

template <class Group, memory_space Space, template <class, class> class Callable>
class serial_group : public group<Group, serial_primitives<Group, Space, Callable>> {
 public:
  BITSPAN_HOST_DEVICE static constexpr int size() { return 1; }
  BITSPAN_HOST_DEVICE static Group subgroup() { return {}; }
  BITSPAN_HOST_DEVICE static Group alone() { return {}; }

  /// `f(group, i)`, or `f(group, i, state)` with a default-initialised `State`: what `device` does with real groups.
  template <class State = void, class F>
  BITSPAN_HOST_DEVICE void for_each_block(int64_t n, F const& f) const {
    auto const call = Group::template callable<void>(f);
    for (int64_t i = 0; i < n; ++i) {
      if constexpr (stl::is_void_v<State>) {
        call(Group{}, i);
      } else {
        State state;
        call(Group{}, i, state);
      }
    }
  }
  template <class State = void, class F>
  BITSPAN_HOST_DEVICE void for_each_warp(int64_t n, F const& f) const {
    for_each_block<State>(n, f);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
