// SPDX-License-Identifier: Apache-2.0
//
// `host`, `thread`, `warp` and `block`, written once over the primitives of each: access, rank, size, sync, any_lane,
// broadcast, all_reduce, scan_lanes and lanes.
#pragma once

#include "executor.hpp"
#include "jobs.hpp"
#include "lanes.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Every lane of the group makes each call, with the same arguments, and gets the result. A loop ends in a sync, and
/// a verb's schedule also begins with one.
template <class Group, class Primitives>
class group : public executor {
  /// The only way to the primitives. On the wrong side nvcc would drop their call, or exit with no message.
  BITSPAN_HOST_DEVICE static Primitives here() {
    detail::require_side<Group>();
    return {};
  }

  /// The same for those that take values from other lanes, or that count on there being 32.
  BITSPAN_HOST_DEVICE static Primitives in_whole_warps() {
    if constexpr (in_kernel && Primitives::space == memory_space::any && !Primitives::is_serial)
      Primitives::require_whole_warps();
    return here();
  }

 public:
  using access = typename Primitives::access;
  static constexpr memory_space space = Primitives::space;
  static constexpr bool is_serial = Primitives::is_serial;
  static constexpr int warp_lanes = is_serial ? 1 : 32;

  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static int rank() { return here().rank(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static int size() { return in_whole_warps().size(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static void sync() { here().sync(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static bool any_lane(bool vote) { return here().any_lane(vote); }
  /// Bit `r` is the vote of lane `r`. A block has none.
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static uint32_t ballot(bool vote) { return in_whole_warps().ballot(vote); }
  BITSPAN_CALLS_EITHER_SIDE
  template <class T>
  BITSPAN_HOST_DEVICE static T broadcast(T value, int lane = 0) {
    return in_whole_warps().broadcast(value, lane);
  }
  /// `op` must be commutative.
  BITSPAN_CALLS_EITHER_SIDE
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static T all_reduce(T value, Op const& op) {
    return in_whole_warps().all_reduce(value, op);
  }
  BITSPAN_CALLS_EITHER_SIDE
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static scanned<T> scan_lanes(T value, Op const& op) {
    return in_whole_warps().scan_lanes(value, op);
  }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static auto lanes() { return in_whole_warps().lanes(); }
  template <class Result, class F>
  BITSPAN_HOST_DEVICE static user_function<access, Result, F const&> callable(F const& f) {
    return {f};
  }

  /// `f(i)` for each `i` of [0, n).
  template <class F>
  BITSPAN_HOST_DEVICE void for_each(int64_t n, F const& f) const {
    Group::lanes().each(n, Group::template callable<void>(f));
    Group::sync();
  }

  /// `f(who, i)` for each `i` of [0, n), where `who` is one thread if `size_of(i)` is small, and otherwise a warp.
  template <class Size, class F>
  BITSPAN_HOST_DEVICE void for_each_sized(int64_t n, Size const& size_of, F const& f) const {
    auto const size = Group::template callable<int64_t>(size_of);
    auto const call = Group::template callable<void>(f);
    segmented(n, {}, sized_job<decltype(size), decltype(call)>{{}, size, call});
  }

  /// Combines each `f(i)`, in any order. `identity` must be neutral for `op`.
  template <class T, class Op, class F>
  BITSPAN_HOST_DEVICE T reduce(int64_t n, T identity, Op const& op, F const& f) const {
    auto const combine = Group::template callable<T>(op);
    auto const value = Group::template callable<T>(f);
    Group::lanes().each(n, [&](int64_t i) { identity = combine(identity, value(i)); });
    if constexpr (stl::is_same_v<Op, plus>) {
      return synced(Group::all_reduce(identity, op));
    } else {
      return synced(Group::all_reduce(identity, combine));
    }
  }

  template <class F>
  BITSPAN_HOST_DEVICE int64_t sum(int64_t n, F const& f) const {
    return reduce(n, int64_t{0}, plus{}, f);
  }

  /// `emit(i, sum of the earlier values, value(i))` for each `i` of [0, n). Returns the sum of all.
  template <class Value, class Emit>
  BITSPAN_HOST_DEVICE int64_t exclusive_scan(int64_t n, Value const& value, Emit const& emit) const {
    auto const measure = Group::template callable<int64_t>(value);
    auto const emitter = Group::template callable<void>(emit);
    return scan(n, exclusive_scan_job<decltype(measure), decltype(emitter)>{{{}, measure}, emitter});
  }

  /// `op` over the values of this lane and the lanes before it, in order.
  template <class T, class Op = plus>
  BITSPAN_HOST_DEVICE static T inclusive_scan(T value, Op const& op = {}) {
    return Group::scan_lanes(value, op).inclusive;
  }

  /// Lane 0 runs `f()` while the others wait.
  template <class F>
  BITSPAN_HOST_DEVICE auto single(F const& f) const {
    using Result = plain_t<decltype(f())>;
    Group::sync();
    if constexpr (stl::is_void_v<Result>) {
      if (Group::rank() == 0) Group::template callable<void>(f)();
      Group::sync();
    } else {
      return synced(Group::broadcast(Group::rank() == 0 ? Group::template callable<Result>(f)() : Result{}));
    }
  }

  /// A group never waits for a stream, so it is its own asynchronous form.
  BITSPAN_HOST_DEVICE static Group async() { return {}; }

  // ---- The schedules that the verbs use. docs/architecture.md describes their jobs.

  template <class Job>
  BITSPAN_HOST_DEVICE void run(int64_t, Job const& job) const {
    Group::sync();
    job(Group::lanes());
    Group::sync();
  }

  template <class Job>
  BITSPAN_HOST_DEVICE int64_t total(int64_t, Job const& job) const {
    Group::sync();
    return synced(Group::all_reduce(job(Group::lanes()), plus{}));
  }

  template <class T, class Op, class Job>
  BITSPAN_HOST_DEVICE T fold(int64_t, T const&, Op const& op, Job const& job) const {
    Group::sync();
    return synced(Group::all_reduce(job(Group::lanes()), op));
  }

  template <class Job>
  BITSPAN_HOST_DEVICE auto first_hit(int64_t n, Job const& job) const {
    Group::sync();
    int64_t hit = no_limit;
    for (int64_t base = 0; base < n && hit == no_limit; base += Group::size()) {
      int64_t const i = base + Group::rank();
      hit = i < n ? job.template probe<access>(i) : no_limit;
      if (Group::any_lane(hit != no_limit)) hit = Group::all_reduce(hit, minimum{});
    }
    return synced(job.result(hit));
  }

  template <class Job>
  BITSPAN_HOST_DEVICE auto scan(int64_t n, Job const& job) const {
    Group::sync();
    return synced(job.whole(Group{}, n));
  }

  template <class Job>
  BITSPAN_HOST_DEVICE void segmented(int64_t n, segment_lengths, Job const& job) const {
    Group::sync();
    auto const warp = Group::subgroup();
    for (int64_t first = Group::rank() - warp.rank(); first < n; first += Group::size()) {
      detail::segments_step(warp, first, n - first, job, [](int64_t, int64_t) { return false; });
    }
    Group::sync();
  }

 private:
  template <class T>
  BITSPAN_HOST_DEVICE static T synced(T result) {
    Group::sync();
    return result;
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
