// SPDX-License-Identifier: Apache-2.0
//
// Runs and PLAIN strings are chains: only a link's header tells where the next link begins. To follow one in parallel,
// each lane guesses where the chain enters its segment of the bytes, and is corrected by the segment before. The
// result never depends on a guess. Bad ones only cost time, at worst about that of one lane alone.
//
// A chain has `size()` in bytes, `shortest_segment()`, and `at(position)`, which takes any position and gives a link.
#pragma once

#include "common/base.hpp"

namespace formats::parquet {

inline constexpr uint32_t nowhere = ~uint32_t{0};

struct chain_link {
  uint32_t next = nowhere;  // As it is for a link that does not fit.
  uint32_t items = 0;
  bool is_usual = false;  // Writers make such links. Only guesses rely on it.
};

struct chain_segment {
  uint32_t entry;  // The first link at or after the segment's start, ...
  uint32_t exit;   // ... and that at or after its end.
  uint32_t items;  // Of the links between. In the end, of all links before.
  bool is_stale;
};

/// The first position of [begin, end) that several usual links follow.
template <class Chain>
BITSPAN_HOST_DEVICE uint32_t guess_entry(Chain const& chain, uint32_t begin, uint32_t end) {
  constexpr int convincing = 10;
  constexpr uint32_t most_tries = 2048;
  uint32_t at = begin;
  end = smaller(end, begin + most_tries);
  for (int usual = 0; begin < end && usual < convincing && at != chain.size();) {
    chain_link const link = chain.at(at);
    usual = link.is_usual ? usual + 1 : 0;
    at = link.is_usual ? link.next : ++begin;
  }
  return begin < end ? begin : nowhere;
}

/// The three steps of following a chain through the first `count` items, which is below 2^31.
template <class Chain>
class chain_walk {
 public:
  /// `room` holds a segment or more.
  BITSPAN_HOST_DEVICE chain_walk(Chain const& chain, uint32_t count, span<chain_segment> room)
      : chain_{chain},
        count_{count},
        length_{larger(divide_up(chain.size(), room.ssize()), chain.shortest_segment())},
        segments_{room.first(larger(divide_up(chain.size(), length_), 1))} {}

  BITSPAN_HOST_DEVICE int64_t segments() const { return segments_.ssize(); }

  /// Step 1, for each segment by any lane.
  BITSPAN_HOST_DEVICE void guess(int64_t i) const {
    segments_[i] = {i == 0 ? 0 : guess_entry(chain_, start(i), smaller(start(i + 1), chain_.size())), nowhere, 0, true};
    measure(i);
  }

  /// Step 2, by one group. Gives each segment its true entry and the items before it, up to the first link that does
  /// not fit. A lane takes segments that follow each other, so there are no more rounds than lanes.
  template <class Group>
  BITSPAN_HOST_DEVICE void settle(Group group) const {
    int64_t const share = divide_up(segments(), group.size());
    int64_t const lanes = divide_up(segments(), share);
    do {
      group.for_each(lanes, [&](int64_t lane) {
        for (int64_t i = lane * share; i < smaller((lane + 1) * share, segments()); ++i) {
          if (i > lane * share) correct(i);
          measure(i);
        }
      });
    } while (group.sum(lanes - 1, [&](int64_t lane) { return correct((lane + 1) * share); }) > 0);
    group.exclusive_scan(
        segments(), [&](int64_t i) { return segments_[i].items; },
        [&](int64_t i, int64_t sum, int64_t) { segments_[i].items = static_cast<uint32_t>(smaller(sum, count_)); });
  }

  /// Step 3, for each segment by any lane. Calls `use(position, link, items_before)` for its links, and returns
  /// whether they all fit. If some segment's do not, later ones may have false links.
  template <class Use>
  BITSPAN_HOST_DEVICE bool visit(int64_t i, Use const& use) const {
    uint32_t const end = start(i + 1);
    for (uint32_t at = segments_[i].entry, before = segments_[i].items; at < end && before < count_;) {
      auto const link = chain_.at(at);
      if (link.next == nowhere) return false;
      use(at, link, before);
      at = link.next;
      before += link.items;
    }
    return true;
  }

 private:
  BITSPAN_HOST_DEVICE uint32_t start(int64_t i) const {
    return i == segments() ? nowhere : static_cast<uint32_t>(i * length_);
  }

  /// Nothing depends on the last segment's exit or items, so a chain of one segment is walked only once.
  BITSPAN_HOST_DEVICE void measure(int64_t i) const {
    if (!segments_[i].is_stale || i + 1 == segments()) return;
    uint32_t at = segments_[i].entry;
    uint32_t items = 0;
    for (uint32_t const end = start(i + 1); at < end;) {
      chain_link const link = chain_.at(at);
      at = link.next;
      items = smaller(items + link.items, count_);
    }
    segments_[i] = {segments_[i].entry, at, items, false};
  }

  /// Returns whether the segment before leads somewhere else than was thought.
  BITSPAN_HOST_DEVICE bool correct(int64_t i) const {
    uint32_t const entry = segments_[i - 1].exit;
    if (entry == nowhere || entry == segments_[i].entry) return false;
    segments_[i].entry = entry;
    segments_[i].is_stale = true;
    return true;
  }

  Chain chain_;
  uint32_t count_;
  int64_t length_;
  span<chain_segment> segments_;
};

/// All three steps by one group, which shares `room`. Returns whether the chain holds `count` items.
template <class Group, class Chain, class Use>
BITSPAN_HOST_DEVICE bool follow_chain(Group group, Chain const& chain, uint32_t count, span<chain_segment> room,
                                      Use const& use) {
  chain_walk const walk{chain, count, room};
  group.for_each(walk.segments(), [&](int64_t i) { walk.guess(i); });
  walk.settle(group);
  return group.sum(walk.segments(), [&](int64_t i) { return !walk.visit(i, use); }) == 0;
}

}  // namespace formats::parquet
