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
template <class Edge, int Lanes, class Word, class Predicate>
struct pack_if_job {
  static constexpr int in_flight = 16;       // Predicates, for each lane.
  static constexpr int resident_blocks = 5;  // With more, a counting `gather` cannot start all its loads at once.
  static constexpr int words =
      detail::max(in_flight * Lanes / width<Edge>, 1);  // That a warp of `Lanes` takes at once.
  bit_span<Word> out;
  Predicate predicate;
  tiling<words * width<Edge>> steps{detail::bit_address(out) % width<Edge>, out.size()};
  int64_t step_count = steps.count();

  template <class Many>
  BITSPAN_HOST_DEVICE int64_t operator()(Many lanes) const {
    int64_t ones = 0;
    lanes.each_by_warp(step_count, [&](auto warp, int64_t step) {
      Edge const word = ask(warp, steps.start(step));
      if (warp.rank() >= words) return;
      detail::store_tile<typename Many::access>(out, steps.start(step) + warp.rank() * width<Edge>, word);
      ones += bitspan::popcount(word);
    });
    return ones;
  }

  /// The answers for a step's words from `start` on, one word to a lane, with zeros outside the view.
  template <class Warp>
  BITSPAN_HOST_DEVICE Edge ask(Warp warp, int64_t start) const {
    bool const is_inside = start >= 0 && start + words * width<Edge> <= out.size();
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
  using Word = typename decltype(to)::word_type;
  using Job = detail::pack_if_job<typename On::access::template edge_word<Word>, On::warp_lanes, Word,
                                  decltype(on.template callable<bool>(predicate))>;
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
  if (position < 0) detail::check_index(position, to.size());
  int64_t const first = stl::is_same_v<Group, decltype(group.subgroup())> ? position : position + (group.rank() & ~31);
  auto const count = static_cast<int>(detail::clamp<int64_t>(to.size() - first, 0, warp.size()));
  bool const stores = warp.rank() == 0 && count > 0;
  bool const is_whole = count == 32 && detail::phase(to, first, 32) == 0;
  uint32_t const votes = warp.ballot(vote);
  if (stores && is_whole) {
    detail::store_aligned<typename Group::access>(to, first, 0, votes);
  } else if (stores) {
    detail::store_shared<typename Group::access>(to.slice(first, first + count), 0, votes, count);
  }
}

BITSPAN_END_NAMESPACE
