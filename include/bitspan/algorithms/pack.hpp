// SPDX-License-Identifier: Apache-2.0
//
// Bits from bools, predicates and votes.
#pragma once

#include "../expressions/where.hpp"
#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Not a sweep, since that gives a lane neighbouring positions. Here neighbouring lanes ask about neighbouring ones, so
/// whatever the predicate loads is coalesced, and ballots collect the answers.
template <class Word, class Predicate>
struct pack_if_job {
  static constexpr int in_flight = 16;  // Predicates, for each lane.
  bit_span<Word> out;
  Predicate predicate;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    using Edge = typename Access::template edge_word<Word>;
    using Warp = typename Lanes::warp_type;
    constexpr int words = detail::max(in_flight * Warp::size() / width<Edge>, 1);
    tiling<width<Edge>> const tiles{detail::bit_address(out), out.size()};
    int64_t ones = 0;
    lanes.each_by_warp(detail::divide_up(tiles.count(), words), [&](Warp warp, int64_t step) {
      int64_t const start = tiles.start(step * words);
      Edge const word = ask<Edge, words>(warp, start);
      if (warp.rank() < words) detail::store_tile<Access>(out, start + warp.rank() * width<Edge>, word);
      ones += bitspan::popcount(word);
    });
    return ones;
  }

  /// The answers for `Words` words from `start` on, one word to a lane, with zeros outside the view.
  template <class Edge, int Words, class Warp>
  BITSPAN_HOST_DEVICE Edge ask(Warp warp, int64_t start) const {
    bool const is_inside = start >= 0 && start + Words * width<Edge> <= out.size();
    Edge word = 0;
    if constexpr (Warp::size() == 1) {
      if constexpr (!Warp::access::is_gpu) {
        if (is_inside)
          return detail::answers_to_word<typename Warp::access>([&](int i) { return predicate(start + i); });
      }
      for (int64_t i = detail::max<int64_t>(start, 0); i < detail::min(start + width<Edge>, out.size()); ++i)
        word |= Edge{predicate(i)} << (i - start);
    } else {
      int const lane = warp.rank();
      bool votes[in_flight];
      if (is_inside) {
        BITSPAN_UNROLL
        for (int r = 0; r < in_flight; ++r) votes[r] = predicate(start + lane + 32 * r);
      } else {
        BITSPAN_UNROLL
        for (int r = 0; r < in_flight; ++r) {
          int64_t const position = start + lane + 32 * r;
          votes[r] = position >= 0 && position < out.size() && predicate(position);
        }
      }
      BITSPAN_UNROLL
      for (int r = 0; r < in_flight; ++r) {
        Edge const ballot = warp.ballot(votes[r]);
        if (lane == 32 * r / width<Edge>) word |= ballot << 32 * r % width<Edge>;
      }
    }
    return word;
  }
};

}  // namespace detail

/// `out[i] = predicate(i)`. The predicate is called once for each position, in any order.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Out, class Predicate, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack_if(On const& on, Out&& out, Predicate const& predicate) {
  auto to = detail::output(on, out);
  using Job = detail::pack_if_job<typename decltype(to)::word_type, decltype(on.template callable<bool>(predicate))>;
  return detail::run_writer<detail::is_counted<Out>>(on, detail::lanes_for(to.size(), Job::in_flight),
                                                     Job{to, on.template callable<bool>(predicate)});
}

/// `out[i] = bools[i] != 0`.
template <class On, class Bools, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack(On const& on, Bools const& bools, Out&& out) {
  return bitspan::copy(on, bitspan::where(detail::as_bytes(detail::input_values(on, bools)), detail::is_nonzero{}),
                       out);
}

/// Inside a kernel: `out[position + r]` becomes the vote of lane `r`, unless that is past the end. Every lane of the
/// group calls it with the same `position`. Other groups may store next to it meanwhile. It does not sync.
template <class Group, class Out, detail::if_executor<Group> = 0>
BITSPAN_HOST_DEVICE void store_ballot(Group group, Out&& out, int64_t position, bool vote) {
  auto to = detail::output(group, out);
  auto const warp = group.subgroup();
  uint32_t const votes = warp.ballot(vote);
  int64_t const first = position + (group.rank() - warp.rank());
  if (position < 0) detail::check_index(position, to.size());
  if (warp.rank() != 0 || first >= to.size()) return;
  auto const count = static_cast<int>(detail::min<int64_t>(to.size() - first, warp.size()));
  if (count == 32 && detail::phase(to, first, 32) == 0)
    return detail::store_aligned<typename Group::access>(to, first, 0, votes);
  detail::store_shared<typename Group::access>(to.slice(first, first + count), 0, votes, count);
}

BITSPAN_END_NAMESPACE
