// SPDX-License-Identifier: Apache-2.0
//
// What the jobs of the `scan` and `segmented` schedules have in common, whichever executor runs them.
#pragma once

#include "../views/span.hpp"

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

/// Shared memory of one warp of `device`, aligned for vectors. A job says how many `stage_words` it needs.
using stage = span<uint32_t>;

/// A job of the `total` schedule that has this member is called with a stage too.
template <class Job>
using stage_size = decltype(Job::stage_words);

/// The 32 bits from any bit of a stage on. The stage must have the word after that bit's.
BITSPAN_HOST_DEVICE inline uint32_t word_from(stage words, int bit) {
  return bitspan::funnel_shift(words[word_index(bit)], words[word_index(bit) + 1], intra_word_index(bit));
}

// ---- Scans

/// The items [first, last) that one warp of `device` takes, and the sums of the measures up to either end.
struct scan_part {
  int64_t first;
  int64_t last;
  int64_t before;
  int64_t after;
  bool is_final;
};

/// A scan job adds `whole(group, n)` for a group, and for `device`, `measure(warp, first, last, stage)` and then
/// `emit(warp, part, stage)`. It may replace any of these defaults.
struct scan_job {
  using result_type = int64_t;
  /// How measures add up. It need not commute, and 0 must be neutral for it.
  using combine = plus;
  /// A part is a multiple of `step_items`, or in a small scan of `least_items`. One of more than `most_items` would
  /// leave the cache between its two passes. For a job with a stage, it is never longer.
  static constexpr int least_items = 32;
  static constexpr int step_items = 32;
  static constexpr int most_items = 256;
  /// The fewest waves of blocks that fill the GPU. With two, some blocks can emit while others measure.
  static constexpr int waves = 2;
  static constexpr int stage_words = 0;

  /// Comes between the two, with the part's own sum in `after`. What it does is done while the warp would only wait.
  template <class Warp>
  BITSPAN_HOST_DEVICE void prepare(Warp, scan_part, stage) const {}

  /// Whether the value that this part's `emit` returns is the call's.
  BITSPAN_HOST_DEVICE bool answers(scan_part part) const { return part.is_final; }
};

/// Walks the items [first, last), one to a lane: `use(index, item, sum of earlier weights)`. Returns the last sum.
/// Every lane reaches `use` in every step; those past the end get a value-initialised item.
template <class Group, class Load, class Weigh, class Use>
BITSPAN_HOST_DEVICE int64_t scan_steps(Group group, int64_t first, int64_t last, int64_t sum, Load const& load,
                                       Weigh const& weigh, Use const& use) {
  using Item = decltype(load(0));
  auto const item_at = [&](int64_t i) { return i < last ? load(i) : Item{}; };
  Item next = item_at(first + group.rank());
  for (int64_t base = first; base < last; base += group.size()) {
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

/// A scan that only measures.
template <class Value>
struct sum_job : scan_job {
  Value value;

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, stage) const {
    return warp.sum(last - first, [&](int64_t i) { return value(first + i); });
  }
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp, scan_part part, stage) const {
    return part.after;
  }
};

template <class Value, class Emit>
struct exclusive_scan_job : sum_job<Value> {
  Emit emitter;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t emit(Group group, scan_part part, stage) const {
    return detail::scan_steps(
        group, part.first, part.last, part.before, this->value, [](int64_t item) { return item; },
        [&](int64_t i, int64_t item, int64_t prefix) {
          if (i < part.last) emitter(i, prefix, item);
        });
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t n) const {
    return emit(group, {0, n, 0, 0, true}, {});
  }
};

// ---- Segments

/// What host code knows about the lengths of a job's segments, in bits.
struct segment_lengths {
  int64_t average;
  int64_t longest;
};

/// A segmented job adds `item(i)`, which has a `size()`, and `run(group, item, begin, end)`, which handles those bits
/// of it and returns a count. It may replace any of these defaults.
struct segmented_job {
  /// If segments are so short that this many fit in `together_bits`, a warp of `device` first offers them to the job's
  /// `run_together(warp, first, count, stage)`, which says whether it took them. 0 means that there is none.
  static constexpr int least_together = 0;
  static constexpr int stage_words = 0;

  /// Stores a segment's count. For a long one, `put(i, 0, 0)` comes first, and `add` brings the counts of its pieces.
  BITSPAN_HOST_DEVICE void put(int64_t, int64_t, int64_t) const {}
  BITSPAN_HOST_DEVICE void add(int64_t, int64_t, int64_t) const {}
};

/// For a group's `for_each_sized`, where a step of a lane counts as a word's bits.
template <class Size, class F>
struct sized_job : segmented_job {
  struct item_type {
    int64_t index;
    int64_t steps;
    BITSPAN_HOST_DEVICE int64_t size() const { return 32 * detail::clamp<int64_t>(steps, 0, 1 << 20); }
  };
  Size size_of;
  F f;

  BITSPAN_HOST_DEVICE item_type item(int64_t i) const { return {i, size_of(i)}; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, item_type one, int64_t, int64_t) const {
    return f(group, one.index), 0;
  }
};

/// The most segments, and the most bits, that a warp takes together.
inline constexpr int most_together = 255;
inline constexpr int together_bits = 16'384;

/// Segments up to this many bits get one lane each, and longer ones do where a warp has many.
inline constexpr int short_segment = 1024;

/// Segments [first, first + count), at most one for each lane. `defer(index, size)` may take a long one.
template <class Warp, class Job, class Defer>
BITSPAN_HOST_DEVICE void segments_step(Warp warp, int64_t first, int64_t count, Job const& job, Defer const& defer) {
  bool is_long = false;
  if (int64_t const i = first + warp.rank(); warp.rank() < count) {
    auto const item = job.item(i);
    if (Warp::is_serial || item.size() <= detail::clamp<int64_t>(count * 256, short_segment, 32 * 256)) {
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

/// The same for more segments than the warp has lanes.
template <class Warp, class Job, class Defer>
BITSPAN_HOST_DEVICE void segments_together(Warp warp, int64_t first, int count, Job const& job, stage shared,
                                           Defer const& defer) {
  if (job.run_together(warp, first, count, shared)) return;
  BITSPAN_KEEP_LOOP
  for (int done = 0; done < count; done += warp.size())
    detail::segments_step(warp, first + done, detail::min(count - done, warp.size()), job, defer);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
