// SPDX-License-Identifier: Apache-2.0
//
// A summary of each segment of a mask. `segments` is n + 1 offsets, or n `segment`s in any order.
#pragma once

#include "../engines/segments.hpp"
#include "../engines/stretch.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <summary Kind, class T, class Source, class Entry>
struct segment_count_job : summarising_job<Kind, T> {
  static constexpr int most_together = segment_list<Entry>::is_offsets ? boundaries::most_segments : 0;
  /// A window's words, and after them the 16-bit rank of each.
  static constexpr int window_words = boundaries::window_bits_per_lane;
  static constexpr int stage_words = most_together == 0 ? 0 : window_words + window_words / 2;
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
    if (!ends.load(warp, segments, first, count, detail::origin(bits), 1 << 17)) return false;
    int const window = boundaries::window_bits_per_lane * warp.size();
    auto const word_ranks = stage_as<stl::uint16_t>(shared.subspan(window_words));
    int ranks[boundaries::per_lane + 1]{};
    int before = 0;
    BITSPAN_KEEP_LOOP
    for (int base = 0; base <= ends.length; base += window) {
      int const ones =
          stage_window(warp, ends.start + base, detail::min((ends.length - base) / 128 * 128 + 128, window), shared);
      BITSPAN_UNROLL
      for (int k = 0; k < boundaries::per_lane; ++k) {
        if (auto const at = static_cast<unsigned>(ends.at[k] - base);
            k * warp.size() <= count && at < static_cast<unsigned>(window))
          ranks[k] = before + word_ranks[at / 32] + bitspan::popcount(shared[at / 32] & ((1U << at % 32) - 1));
      }
      before += ones;
      warp.sync();
    }
    BITSPAN_UNROLL
    for (int k = 0; k < boundaries::per_lane; ++k) {
      if (k * warp.size() >= count) break;
      int const ones = detail::max(boundaries::step_after(warp, ranks, k), 0);
      int const size = Kind == summary::all ? detail::max(boundaries::step_after(warp, ends.at, k), 0) : 0;
      if (int const i = k * warp.size() + warp.rank(); i < count) this->put(first + i, ones, size);
    }
    return true;
  }

  /// Puts `length` bits in the stage, with the rank of each word among them. Returns their count.
  template <class Warp>
  BITSPAN_HOST_DEVICE int stage_window(Warp warp, int64_t start, int length, stage shared) const {
    using Access = typename Warp::access;
    bit_span const staged{shared};
    stretch<Access, Source>{bits, start, length}.each(
        warp, [&](int64_t i, auto unit) { detail::store_aligned<Access>(staged, 0, i, unit); });
    warp.sync();
    int total = 0;
    BITSPAN_KEEP_LOOP
    for (int base = 0; base < length / 128; base += warp.size()) {
      int const i = base + warp.rank();
      auto const unit = i < length / 128 ? detail::load_aligned<vector<2>, Access>(staged, 0, i) : vector<2>{};
      int const ones = detail::ones_in(unit);
      auto const lanes = warp.scan_lanes(ones, plus{});
      auto const first = static_cast<uint32_t>(total + lanes.inclusive - ones);
      auto const third = first + static_cast<uint32_t>(bitspan::popcount(unit.words[0]));
      auto const with_next = [&](uint32_t rank, int k) {
        return rank * 0x10001U + (static_cast<uint32_t>(bitspan::popcount(word32(unit, k))) << 16);
      };
      detail::store_aligned<Access>(staged, 32 * window_words, i,
                                    uint64_t{with_next(third, 2)} << 32 | with_next(first, 0));
      total += lanes.total;
    }
    warp.sync();
    return total;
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
