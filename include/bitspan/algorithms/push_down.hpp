// SPDX-License-Identifier: Apache-2.0
//
// From a parent's bits to the segments of its child. `segments` is n + 1 offsets, or n `segment`s in any order.
#pragma once

#include "../engines/segments.hpp"
#include "count.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Access, class Parent, class Entry, class Word>
struct push_down_job : segmented_job {
  static constexpr int most_together = segment_list<Entry>::is_offsets ? boundaries::most_segments : 0;
  static constexpr int stage_words = most_together == 0 ? 0 : boundaries::window_bits_per_lane;
  Parent parent;
  segment_list<Entry> segments;
  bit_span<Word> child;

  BITSPAN_HOST_DEVICE position_range item(int64_t i) const {
    return detail::read_edge<uint8_t, Access>(parent, i, i + 1) != 0 ? position_range{} : segments[i];
  }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, position_range range, int64_t begin, int64_t end) const {
    detail::write_shared(group, constant{end - begin, false}, child, range.begin + begin);
    return 0;
  }

  /// For offsets in order: marks each place where a stretch of nulls begins or ends. A bit is then to be cleared if the
  /// number of marks up to it is odd.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool run_together(Warp warp, int64_t first, int count, stage marks) const {
    int const lane = warp.rank();
    int const mine = detail::clamp(count - 32 * lane, 0, 32);
    uint32_t const nulls =
        mine == 0 ? 0 : ~detail::read<uint32_t, Access>(parent, first + 32 * lane) & set_least_significant_bits(mine);
    boundaries ends;
    if (!ends.load(warp, segments, first, count, detail::bit_address(child), detail::min(2048 * count, 1 << 17)))
      return false;
    bool is_reversed = false;
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k) is_reversed |= boundaries::step_after(warp, ends.at, k) < 0;
    if (warp.any_lane(is_reversed)) return false;

    uint32_t const earlier = warp.broadcast(nulls, detail::max(lane - 1, 0));
    uint32_t const changes = nulls ^ funnel_shift_up(lane == 0 ? 0 : earlier, nulls, 1);
    int const window = boundaries::window_bits_per_lane * warp.size();
    bool is_null = false;
    BITSPAN_KEEP_LOOP
    for (int base = 0; base < ends.length; base += window) {
      int const words = detail::min(ends.length - base + 32, window) / 32;
      warp.lanes().each((words + 3) / 4,
                        [&](int i) { detail::store_aligned<Access>(bit_span{marks}, 0, i, vector<2>{}); });
      warp.sync();
      BITSPAN_UNROLL
      for (int k = 0; k < boundaries::per_lane; ++k) {
        int const i = k * warp.size() + lane;
        auto const at = static_cast<unsigned>(ends.at[k] - base);
        if ((warp.broadcast(changes, i / 32) >> i % 32 & 1U) != 0 && at < static_cast<unsigned>(window))
          atomic_flip(marks[at / 32], 1U << at % 32);
      }
      warp.sync();
      is_null = clear_marked(warp, ends.start + base, marks.first(words), is_null);
      warp.sync();
    }
    return true;
  }

  /// Returns whether the window ends among nulls.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool clear_marked(Warp warp, int64_t start, stage marks, bool begins_null) const {
    auto const words = static_cast<int>(marks.size());
    int odd = begins_null;
    BITSPAN_KEEP_LOOP
    for (int i = warp.rank(); i - warp.rank() < words; i += warp.size()) {
      uint32_t word = i < words ? marks[i] : 0;
      BITSPAN_UNROLL
      for (int step = 1; step < 32; step *= 2) word ^= word << step;
      uint32_t const odd_words = warp.ballot(word >> 31 != 0);
      if ((odd + bitspan::popcount(odd_words & set_least_significant_bits(warp.rank()))) % 2 != 0) word = ~word;
      if (i < words) detail::store_in_shared_tile<Access>(child, start + 32 * i, 0, word);
      odd += bitspan::popcount(odd_words);
    }
    return odd % 2 != 0;
  }
};

enum class child_bits : uint8_t { are_kept, are_set_first };

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class Segments, class Out>
BITSPAN_HOST_DEVICE auto push_down(On const& on, Mask const& mask, Segments const& segments, Out& out,
                                   child_bits others) {
  auto const parent = detail::input(on, mask);
  auto const child = detail::output(on, out);
  auto const list = detail::segments_of(on, segments, child.size());
  require(list.size() == parent.size(), "bitspan: %lld segments for %lld parents", list.size(), parent.size());
  detail::require_apart(child, parent, list.entries);
  if (others == child_bits::are_set_first) bitspan::fill(on, child, true);
  using Job = push_down_job<typename On::access, source_for<Mask>, plain_t<decltype(list.entries[0])>,
                            typename decltype(child)::word_type>;
  bool has_nulls = true;
  if constexpr (is_view<source_for<Mask>>) has_nulls = !parent.is_absent();
  if (has_nulls) on.segmented(list.size(), list.lengths(), Job{{}, parent, list, child});
  return detail::count_afterwards<Out>(on, child);
}

}  // namespace detail

/// Clears segment `i` of `child` wherever `parent[i]` is clear.
template <class On, class Parent, class Segments, class Child, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto push_down_nulls(On const& on, Parent const& parent, Segments const& segments, Child&& child) {
  return detail::push_down(on, parent, segments, child, detail::child_bits::are_kept);
}

/// Every bit of segment `i` of `out` becomes `parent[i]`. Bits in no segment are set.
template <class On, class Parent, class Segments, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto spread(On const& on, Parent const& parent, Segments const& segments, Out&& out) {
  return detail::push_down(on, parent, segments, out, detail::child_bits::are_set_first);
}

BITSPAN_END_NAMESPACE
