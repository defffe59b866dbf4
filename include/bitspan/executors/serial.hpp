// SPDX-License-Identifier: Apache-2.0
//
// A group of one lane, which is what `host` and `thread` are.
#pragma once

#include "group.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Group, memory_space Space, class Access>
struct serial_primitives {
  using access = Access;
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
  BITSPAN_HOST_DEVICE static one_lane<Group, Access> lanes() { return {}; }
};

template <class Group, memory_space Space, class Access>
class serial_group : public group<Group, serial_primitives<Group, Space, Access>> {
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
