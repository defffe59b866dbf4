// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/ranked.hpp"
#include "../offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Searches the one part that holds the rank.
template <class Word>
struct select_job : ranked_tiles<uint64_t, Word> {
  using result_type = maybe_index;
  int64_t wanted;

  BITSPAN_HOST_DEVICE bool answers(scan_part part) const {
    return wanted < 0 ? part.is_final : part.before <= wanted && (wanted < part.after || part.is_final);
  }

  template <class Group>
  BITSPAN_HOST_DEVICE maybe_index emit(Group group, scan_part part) const {
    if (wanted < 0 || !answers(part)) return {};
    int64_t rest = wanted - part.before;
    for (int64_t base = part.first; base < part.last; base += group.size()) {
      int64_t const start = this->tiles.start(base + group.rank());
      auto const word = detail::read<uint64_t>(this->bits, start);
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
};

}  // namespace detail

/// The position of the set bit that has `rank` set bits before it, as a `maybe_index`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto select(On const& on, Mask const& mask, int64_t rank) {
  auto const bits = detail::input(on, mask);
  detail::tiling<64> const tiles{bits};
  return on.scan(tiles.count(), detail::select_job<typename decltype(bits)::word_type>{{bits, tiles}, rank});
}

BITSPAN_END_NAMESPACE
