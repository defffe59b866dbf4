// SPDX-License-Identifier: Apache-2.0
//
// A summary of each segment of a mask. `segments` is n + 1 offsets, or n `segment`s in any order.
#pragma once

#include "../engines/ranked.hpp"
#include "../engines/segments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <summary Kind, class T, class Source, class Entry>
struct segment_count_job : summarising_job<Kind, T> {
  static constexpr int least_together = segment_list<Entry>::is_offsets ? 2 : 0;
  /// A window's words, and after them the 16-bit rank of each.
  static constexpr int window_words = together_bits / 32;
  static constexpr int stage_words = window_words + window_words / 2;
  Source bits;
  segment_list<Entry> segments;

  BITSPAN_HOST_DEVICE position_range item(int64_t i) const { return segments[i]; }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, position_range range, int64_t begin, int64_t end) const {
    if (Group::is_serial && end - begin <= short_segment)
      return detail::count_few<typename Group::access>(bits, range.begin + begin, range.begin + end);
    return detail::count_bits(group, bits.slice(range.begin + begin, range.begin + end));
  }

  /// A segment's count is the rank at its end less the rank at its begin.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool run_together(Warp warp, int64_t first, int count, stage shared) const {
    boundaries ends;
    if (!ends.load(warp, segments, first, count, detail::origin(bits))) return false;
    stretch<typename Warp::access, Source>{bits, ends.start, ends.length}.copy_to(warp, shared);
    rank_words(warp, ends.length / 128, shared);
    auto const word_ranks = detail::retyped<stl::uint16_t>(shared.subspan(window_words));
    int ranks[boundaries::per_lane];
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k) {
      auto const at = static_cast<unsigned>(ends.at[k]);
      ranks[k] = word_ranks[at / 32] + bitspan::popcount(shared[at / 32] & ((1U << at % 32) - 1));
    }
    warp.sync();
    auto const results = this->out.subspan(first, count);
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k) {
      int const ones = detail::max(boundaries::step_after(warp, ranks, k), 0);
      int const size = Kind == summary::all ? detail::max(boundaries::step_after(warp, ends.at, k), 0) : 0;
      if (int const i = k * warp.size() + warp.rank(); i < count) results[i] = static_cast<T>(this->of(ones, size));
    }
    return true;
  }

  /// Puts the rank of each word of the window after the words.
  template <class Warp>
  BITSPAN_HOST_DEVICE static void rank_words(Warp warp, int vectors, stage shared) {
    int before = 0;
    detail::each_step<vector<2>>(warp, shared.first(4 * vectors), [&](ranked_step<vector<2>> const& step) {
      auto const first = static_cast<uint32_t>(before + step.offset);
      auto const third = first + static_cast<uint32_t>(bitspan::popcount(step.unit.words[0]));
      auto const with_next = [&](uint32_t rank, int k) {
        return rank * 0x10001U + (static_cast<uint32_t>(bitspan::popcount(word32(step.unit, k))) << 16);
      };
      detail::store_aligned<typename Warp::access>(bit_span{shared}, together_bits, step.at / 128 + warp.rank(),
                                                   uint64_t{with_next(third, 2)} << 32 | with_next(first, 0));
      before += step.total;
    });
    warp.sync();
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
  detail::require_apart(to, bits, list.entries);
  using Job = segment_count_job<Kind, T, source_for<Mask>, plain_t<decltype(list.entries[0])>>;
  on.segmented(list.size(), list.lengths(), Job{{{}, to}, bits, list});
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

BITSPAN_END_NAMESPACE
