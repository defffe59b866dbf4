// SPDX-License-Identifier: Apache-2.0
//
// From a parent's bits to the segments of its child. `segments` is n + 1 offsets, or n `segment`s in any order.
#pragma once

#include "../engines/ranked.hpp"
#include "../engines/segments.hpp"
#include "count.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Access, class Parent, class Entry, class Word>
struct push_down_job : segmented_job {
  static constexpr int least_together = segment_list<Entry>::is_offsets ? 12 : 0;
  static constexpr int stage_words = together_bits / 32;
  Parent parent;
  segment_list<Entry> segments;
  bit_span<Word> child;

  BITSPAN_HOST_DEVICE position_range item(int64_t i) const {
    return detail::read_bit<Access>(parent, i) ? position_range{} : segments[i];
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
    if (!ends.load(warp, segments, first, count, detail::bit_address(child))) return false;
    bool is_reversed = false;
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k)
      is_reversed |= boundaries::step_after(warp, ends.at, k) < 0 && k * warp.size() + lane < count;
    if (warp.any_lane(is_reversed)) return false;

    uint32_t const earlier = warp.broadcast(nulls, detail::max(lane - 1, 0));
    uint32_t const changes = nulls ^ funnel_shift_up(lane == 0 ? 0 : earlier, nulls, 1);
    detail::clear_stage(warp, marks, ends.length / 128);
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k) {
      auto const i = static_cast<unsigned>(k * warp.size() + lane);
      auto const at = static_cast<unsigned>(ends.at[k]);
      if (k * warp.size() <= count && (warp.broadcast(changes, static_cast<int>(i / 32)) >> i % 32 & 1U) != 0)
        atomic_flip(marks[at / 32], 1U << at % 32);
    }
    warp.sync();
    fill_between_marks(warp, ends.length / 128, marks);
    if (ends.start >= 0 && ends.start + ends.length <= child.size()) {
      auto const words = detail::retyped<uint32_t>(
          detail::bytes_under(detail::as_byte_view(child).slice(ends.start, ends.start + ends.length)));
      warp.lanes().template each<4>(
          ends.length / 32, [&](int i) { return marks[i]; },
          [&](int i, uint32_t nulls_here) {
            if (nulls_here != 0) atomic_clear(words[i], nulls_here);
          });
    } else {
      warp.lanes().each(ends.length / 32,
                        [&](int i) { detail::store_in_shared_tile<Access>(child, ends.start + 32 * i, 0, marks[i]); });
    }
    warp.sync();
    return true;
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE static void fill_between_marks(Warp warp, int vectors, stage marks) {
    int earlier_marks = 0;
    BITSPAN_KEEP_LOOP
    for (int first = 0; first < vectors; first += warp.size()) {
      int const i = first + warp.rank();
      auto const own = i < vectors ? detail::load_aligned<vector<2>, Access>(bit_span{marks}, 0, i) : vector<2>{};
      uint32_t const odd = warp.ballot(bitspan::popcount(own.words[0] ^ own.words[1]) % 2 != 0);
      auto is_inside =
          static_cast<uint32_t>(earlier_marks + popcount(odd & set_least_significant_bits(warp.rank()))) % 2;
      auto const fill = [&](uint32_t word) {
        word ^= is_inside;
        BITSPAN_UNROLL
        for (int shift = 1; shift < 32; shift *= 2) word ^= word << shift;
        is_inside = word >> 31;
        return word;
      };
      if (i < vectors) detail::store_aligned<Access>(bit_span{marks}, 0, i, detail::each_word32(fill, own));
      earlier_marks += bitspan::popcount(odd);
    }
    warp.sync();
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
