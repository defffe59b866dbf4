// SPDX-License-Identifier: Apache-2.0
//
// Calls on the segments of a mask. `segments` is n + 1 offsets, or n `segment`s in any order. They are data: each
// end is clamped to the mask, and a reversed segment is empty.
#pragma once

#include "indices.hpp"

BITSPAN_BEGIN_NAMESPACE

template <class Offset>
struct segment {
  Offset begin;
  Offset end;
};

namespace detail {

struct clamped_segment {
  int64_t begin;
  int64_t end;
  BITSPAN_HOST_DEVICE int64_t size() const { return end - begin; }
};

template <class Entry>
struct segment_list {
  span<Entry const> entries;
  int64_t limit;

  BITSPAN_HOST_DEVICE int64_t size() const {
    return detail::max<int64_t>(entries.ssize() - stl::is_integral_v<Entry>, 0);
  }
  BITSPAN_HOST_DEVICE ragged_shape shape() const { return {limit / detail::max<int64_t>(size(), 1), limit}; }

  BITSPAN_HOST_DEVICE auto raw(int64_t i) const {
    if constexpr (stl::is_integral_v<Entry>) {
      return segment<Entry>{entries[i], entries[i + 1]};
    } else {
      return entries[i];
    }
  }

  BITSPAN_HOST_DEVICE clamped_segment operator[](int64_t i) const {
    auto const clamped = [this](auto offset) {
      return offset > 0 ? static_cast<int64_t>(detail::min(static_cast<uint64_t>(offset), static_cast<uint64_t>(limit)))
                        : 0;
    };
    auto const ends = raw(i);
    return {clamped(ends.begin), detail::max(clamped(ends.begin), clamped(ends.end))};
  }
};

template <class On, class Segments>
BITSPAN_HOST_DEVICE auto segments_of(On const& on, Segments const& segments, int64_t limit) {
  auto const entries = detail::input_values(on, segments);
  return segment_list<typename decltype(entries)::value_type>{entries, limit};
}

/// One thread's count of a few words. It may load bits of the mask that lie outside [begin, end).
template <class Word>
BITSPAN_HOST_DEVICE int count_short(bit_span<Word const> bits, int64_t begin, int64_t end) {
  if (begin == end || bits.is_absent()) return static_cast<int>(end - begin);
  int const lead = detail::phase(bits, begin, 64);
  int const last = lead + static_cast<int>(end - begin) - 1;
  auto const sum = [&](auto const& load) {
    int ones = 0;
    uint64_t word = load(0) >> lead << lead;
    for (int i = 1; i <= word_index<uint64_t>(last); ++i) {
      ones += bitspan::popcount(word);
      word = load(i);
    }
    return ones + bitspan::popcount(word << (63 - intra_word_index<uint64_t>(last)));
  };
  if (begin >= 64 && end <= bits.size() - 64)
    return sum([&](int i) { return detail::load_aligned<uint64_t>(bits, begin - lead, i); });
  return sum([&](int i) { return detail::read<uint64_t>(bits, begin - lead + 64 * i); });
}

enum class summary : uint8_t { count, any, all };

/// Where a ragged job's counts go. `put` comes first, and `add` then brings the pieces of a long item.
template <summary Kind, class T>
struct summaries {
  static_assert(stl::is_integral_v<T> && (Kind != summary::count || sizeof(T) >= 4),
                "bitspan: counts are integers of 32 or 64 bits");
  span<T> out;

  BITSPAN_HOST_DEVICE static auto of(int64_t ones, int64_t size) {
    return Kind == summary::count ? ones : Kind == summary::any ? ones > 0 : ones == size;
  }
  BITSPAN_HOST_DEVICE void put(int64_t i, int64_t ones, int64_t size) const { out[i] = static_cast<T>(of(ones, size)); }

  template <class Warp>
  BITSPAN_HOST_DEVICE void add([[maybe_unused]] Warp warp, int64_t i, int64_t ones, int64_t size) const {
    if constexpr (Kind == summary::count) {
      warp.atomic_add(out[i], ones);
    } else if (of(ones, size) != of(0, 0)) {
      put(i, ones, size);
    }
  }
};

/// For ragged jobs that only write.
struct no_summaries {
  BITSPAN_HOST_DEVICE void put(int64_t, int64_t, int64_t) const {}
  template <class Warp>
  BITSPAN_HOST_DEVICE void add(Warp, int64_t, int64_t, int64_t) const {}
};

template <summary Kind, class T, class Word, class Entry>
struct segment_count_job : summaries<Kind, T> {
  bit_span<Word const> bits;
  segment_list<Entry> segments;

  BITSPAN_HOST_DEVICE clamped_segment item(int64_t i) const { return segments[i]; }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, clamped_segment range, int64_t begin, int64_t end) const {
    if (Group::is_serial && end - begin <= short_item)
      return detail::count_short(bits, range.begin + begin, range.begin + end);
    return bitspan::count(group, bits.slice(range.begin + begin, range.begin + end));
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <summary Kind, class On, class Mask, class Segments, class Out>
BITSPAN_HOST_DEVICE void summarise(On const& on, Mask const& mask, Segments const& segments, Out& out) {
  auto const bits = detail::input(on, mask);
  auto const list = detail::segments_of(on, segments, bits.size());
  auto const to = detail::output_values(on, out);
  using T = typename decltype(to)::value_type;
  require(list.size() == to.ssize(), "bitspan: %lld segments, but room for %lld results", list.size(), to.ssize());
  require(Kind != summary::count || detail::min(bits.size(), largest<decltype(list.raw(0).end)>) <= largest<T>,
          "bitspan: a count of %lld bits needs 64-bit results", bits.size());
  detail::require_apart(bits, to);
  detail::require_apart(list.entries, to);
  using Job = segment_count_job<Kind, T, typename decltype(bits)::word_type, plain_t<decltype(list.entries[0])>>;
  on.ragged(list.size(), list.shape(), Job{{to}, bits, list});
}

template <class Parent, class Entry, class Word>
struct push_down_job : no_summaries {
  bit_span<Parent const> parent;
  segment_list<Entry> segments;
  bit_span<Word> child;

  BITSPAN_HOST_DEVICE clamped_segment item(int64_t i) const { return parent[i] ? clamped_segment{} : segments[i]; }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, clamped_segment range, int64_t begin, int64_t end) const {
    bitspan::fill(group, child.slice(range.begin + begin, range.begin + end), false);
    return 0;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class Out, class On, class Mask, class Segments>
BITSPAN_HOST_DEVICE auto push_down(On const& on, Mask const& mask, Segments const& segments, Out& out,
                                   bool fill_first) {
  auto const parent = detail::input(on, mask);
  auto const child = detail::shared_output(on, out);
  auto const list = detail::segments_of(on, segments, child.size());
  require(list.size() == parent.size(), "bitspan: %lld segments for %lld parents", list.size(), parent.size());
  detail::require_apart(parent, child);
  detail::require_apart(list.entries, child);
  if (fill_first) bitspan::fill(on, child, true);
  using Job = push_down_job<typename decltype(parent)::word_type, plain_t<decltype(list.entries[0])>,
                            typename decltype(child)::word_type>;
  if (!parent.is_absent()) on.ragged(list.size(), list.shape(), Job{{}, parent, list, child});
  return detail::count_afterwards<Out>(on, child);
}

}  // namespace detail

/// `counts[i]` is the number of set bits in segment `i`.
template <class On, class Mask, class Segments, class Counts, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void segmented_count(On const& on, Mask const& mask, Segments const& segments, Counts&& counts) {
  detail::summarise<detail::summary::count>(on, mask, segments, counts);
}

/// `bools[i]` is whether segment `i` has a set bit.
template <class On, class Mask, class Segments, class Bools, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void segmented_any(On const& on, Mask const& mask, Segments const& segments, Bools&& bools) {
  detail::summarise<detail::summary::any>(on, mask, segments, bools);
}

/// `bools[i]` is whether segment `i` has no clear bit.
template <class On, class Mask, class Segments, class Bools, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void segmented_all(On const& on, Mask const& mask, Segments const& segments, Bools&& bools) {
  detail::summarise<detail::summary::all>(on, mask, segments, bools);
}

/// Clears segment `i` of `child` wherever `parent[i]` is clear.
template <class On, class Parent, class Segments, class Child, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto push_down_nulls(On const& on, Parent const& parent, Segments const& segments, Child&& child) {
  return detail::push_down(on, parent, segments, child, false);
}

/// Every bit of segment `i` of `out` becomes `parent[i]`. Bits in no segment are set.
template <class On, class Parent, class Segments, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto spread(On const& on, Parent const& parent, Segments const& segments, Out&& out) {
  return detail::push_down(on, parent, segments, out, true);
}

BITSPAN_END_NAMESPACE
