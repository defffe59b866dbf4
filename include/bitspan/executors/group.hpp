// SPDX-License-Identifier: Apache-2.0
//
// `host`, `thread`, `warp` and `block`, written once over the primitives of each: rank, size, sync, any_lane,
// broadcast, all_reduce, scan_lanes, lanes and callable.
#pragma once

#include "executor.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct plus {
  template <class T>
  BITSPAN_HOST_DEVICE T operator()(T a, T b) const {
    return static_cast<T>(a + b);
  }
};

struct minimum {
  template <class T>
  BITSPAN_HOST_DEVICE T operator()(T a, T b) const {
    return detail::min(a, b);
  }
};

template <class T>
struct scanned {
  T inclusive;
  T total;
};

/// The items [first, last) of a scan, and the sums up to either end. A group has one part, and no `after`.
struct scan_part {
  int64_t first;
  int64_t last;
  int64_t before;
  int64_t after;
  bool is_final;
};

/// Walks a part, one item to a lane: `use(index, item, sum of earlier weights)`. Returns the sum at its end.
/// Every lane reaches `use` in every step; those past the end get a value-initialised item.
template <class Group, class Load, class Weigh, class Use>
BITSPAN_HOST_DEVICE int64_t scan_steps(Group group, scan_part part, Load const& load, Weigh const& weigh,
                                       Use const& use) {
  using Item = decltype(load(0));
  auto const item_at = [&](int64_t i) { return i < part.last ? load(i) : Item{}; };
  int64_t sum = part.before;
  Item next = item_at(part.first + group.rank());
  for (int64_t base = part.first; base < part.last; base += group.size()) {
    int64_t const i = base + group.rank();
    Item const item = next;
    if (!Group::is_serial) next = item_at(i + group.size());  // In flight while this step is used.
    auto const weight = weigh(item);
    auto const lanes = group.scan_lanes(weight, plus{});
    use(i, item, sum + (lanes.inclusive - weight));
    sum += lanes.total;
    if (Group::is_serial) next = item_at(i + 1);
  }
  return sum;
}

template <class Value, class Emit>
struct exclusive_scan_job {
  using result_type = int64_t;
  static constexpr int steps = 8;
  static constexpr int waves = 2;
  Value value;
  Emit emitter;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t measure(Group group, int64_t first, int64_t last) const {
    return group.sum(last - first, [&](int64_t i) { return value(first + i); });
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t emit(Group group, scan_part part) const {
    return detail::scan_steps(
        group, part, value, [](int64_t item) { return item; },
        [&](int64_t i, int64_t item, int64_t prefix) {
          if (i < part.last) emitter(i, prefix, item);
        });
  }
  BITSPAN_HOST_DEVICE bool answers(scan_part part) const { return part.is_final; }
};

/// A scan that only measures, for executors that cut it into parts.
template <class Value>
struct sum_job : exclusive_scan_job<Value, plus> {
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t emit(Group, scan_part part) const {
    return part.after;
  }
};

/// What host code knows about the items of a ragged job, in bits.
struct ragged_shape {
  int64_t average;
  int64_t longest;
};

/// Items up to this many bits get one lane each, and longer ones do where a warp has many.
inline constexpr int short_item = 1024;

/// Items [first, first + count) of a ragged job, at most one for each lane. `defer(index, size)` may take a long one.
template <class Warp, class Job, class Defer>
BITSPAN_HOST_DEVICE void ragged_step(Warp warp, int64_t first, int64_t count, Job const& job, Defer const& defer) {
  bool is_long = false;
  if (int64_t const i = first + warp.rank(); warp.rank() < count) {
    auto const item = job.item(i);
    if (Warp::is_serial || item.size() <= detail::clamp<int64_t>(count * 256, short_item, 32 * 256)) {
      job.put(i, job.run(warp.alone(), item, 0, item.size()), item.size());
    } else {
      is_long = !defer(i, item.size());
    }
  }
  if constexpr (!Warp::is_serial) {
    for (uint32_t waiting = warp.ballot(is_long); waiting != 0; waiting &= waiting - 1) {
      int64_t const i = first + bitspan::lowest_set_bit(waiting);
      auto const item = job.item(i);
      int64_t const ones = job.run(warp, item, 0, item.size());
      if (warp.rank() == 0) job.put(i, ones, item.size());
    }
  }
}

/// Every lane of the group makes each call, with the same arguments, and gets the result. A loop ends in a sync, and
/// a verb's schedule also begins with one.
template <class Group, class Primitives>
class group : public executor {
  /// The only way to the primitives. On the wrong side nvcc would drop their call, or exit with no message.
  BITSPAN_HOST_DEVICE static Primitives here() {
    detail::require_side<Group>();
    if constexpr (in_kernel && !Primitives::is_serial) Primitives::require_whole_warps();
    return {};
  }

 public:
  static constexpr memory_space space = Primitives::space;
  static constexpr bool is_serial = Primitives::is_serial;

  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static int rank() { return here().rank(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static int size() { return here().size(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static void sync() { here().sync(); }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static bool any_lane(bool vote) { return here().any_lane(vote); }
  /// Bit `r` is the vote of lane `r`. A block has none.
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static uint32_t ballot(bool vote) { return here().ballot(vote); }
  BITSPAN_CALLS_EITHER_SIDE
  template <class T>
  BITSPAN_HOST_DEVICE static T broadcast(T value, int lane = 0) {
    return here().broadcast(value, lane);
  }
  /// `op` must be commutative.
  BITSPAN_CALLS_EITHER_SIDE
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static T all_reduce(T value, Op const& op) {
    return here().all_reduce(value, op);
  }
  BITSPAN_CALLS_EITHER_SIDE
  template <class T, class Op>
  BITSPAN_HOST_DEVICE static scanned<T> scan_lanes(T value, Op const& op) {
    return here().scan_lanes(value, op);
  }
  BITSPAN_CALLS_EITHER_SIDE
  BITSPAN_HOST_DEVICE static auto lanes() { return here().lanes(); }
  BITSPAN_CALLS_EITHER_SIDE
  template <class Result, class F>
  BITSPAN_HOST_DEVICE static auto callable(F const& f) {
    return here().template callable<Result>(f);
  }

  /// `f(i)` for each `i` of [0, n).
  template <class F>
  BITSPAN_HOST_DEVICE void for_each(int64_t n, F const& f) const {
    Group::lanes().each(n, Group::template callable<void>(f));
    Group::sync();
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
    return scan(n, exclusive_scan_job<decltype(measure), decltype(emitter)>{measure, emitter});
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

  template <class Job>
  BITSPAN_HOST_DEVICE auto first_hit(int64_t n, Job const& job) const {
    Group::sync();
    int64_t hit = no_limit;
    for (int64_t base = 0; base < n && hit == no_limit; base += Group::size()) {
      int64_t const i = base + Group::rank();
      hit = i < n ? job.probe(i) : no_limit;
      if (Group::any_lane(hit != no_limit)) hit = Group::all_reduce(hit, minimum{});
    }
    return synced(job.result(hit));
  }

  template <class Job>
  BITSPAN_HOST_DEVICE auto scan(int64_t n, Job const& job) const {
    Group::sync();
    return synced(job.emit(Group{}, scan_part{0, n, 0, 0, true}));
  }

  template <class Job>
  BITSPAN_HOST_DEVICE void ragged(int64_t n, ragged_shape, Job const& job) const {
    Group::sync();
    auto const warp = Group::subgroup();
    for (int64_t first = Group::rank() - warp.rank(); first < n; first += Group::size()) {
      detail::ragged_step(warp, first, n - first, job, [](int64_t, int64_t) { return false; });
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
