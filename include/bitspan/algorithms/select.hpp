// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../executors/jobs.hpp"
#include "../views/offsets.hpp"
#include "count.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Searches the one part that holds the rank. Its items are words of 64 bits.
template <class Source>
struct select_job : scan_job {
  using result_type = maybe_index;
  static constexpr int most_items = 512;
  Source bits;
  tiling<64> words;
  int64_t wanted;

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, stage) const {
    return detail::count_bits(warp, bits.slice(words.begin(first), words.begin(last)));
  }

  BITSPAN_HOST_DEVICE bool answers(scan_part part) const {
    return wanted < 0 ? part.is_final : part.before <= wanted && (wanted < part.after || part.is_final);
  }

  template <class Group>
  BITSPAN_HOST_DEVICE maybe_index emit(Group group, scan_part part, stage) const {
    if (wanted < 0 || !answers(part)) return {};
    int64_t rest = wanted - part.before;
    for (int64_t base = part.first; base < part.last; base += group.size()) {
      int64_t const start = words.start(base + group.rank());
      auto const word = detail::read<uint64_t, typename Group::access>(bits, start);
      int const ones = bitspan::popcount(word);
      auto const lanes = group.scan_lanes(ones, plus{});
      if (rest < lanes.total) {
        int const in_word = static_cast<int>(rest) - (lanes.inclusive - ones);
        bool const mine = in_word >= 0 && in_word < ones;
        return maybe_index{group.all_reduce(mine ? start + select_in_word(word, in_word) : no_limit, minimum{})};
      }
      rest -= lanes.total;
    }
    return {};
  }

  template <class Group>
  BITSPAN_HOST_DEVICE maybe_index whole(Group group, int64_t n) const {
    return emit(group, {0, n, 0, 0, true}, {});
  }
};

}  // namespace detail

/// The position of the set bit that has `rank` set bits before it, as a `maybe_index`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto select(On const& on, Mask const& mask, int64_t rank) {
  auto const bits = detail::input(on, mask);
  detail::tiling<64> const words{detail::origin(bits), bits.size()};
  return on.scan(words.count(), detail::select_job<detail::source_for<Mask>>{{}, bits, words, rank});
}

BITSPAN_END_NAMESPACE
