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

/// Gives each segment its true entry and the items before it, up to the first link that does not fit.
template <class Group, class Chain>
BITSPAN_HOST_DEVICE void settle_segments(Group group, Chain const& chain, uint32_t count, uint32_t length,
                                         span<chain_segment> segments) {
  group.for_each(segments.ssize(), [&](int64_t i) {
    auto const begin = static_cast<uint32_t>(i * length);
    segments[i] = {i == 0 ? 0 : guess_entry(chain, begin, smaller(begin + length, chain.size())), nowhere, 0, true};
  });
  auto const walk = [&](int64_t i) {
    if (!segments[i].is_stale) return;
    uint32_t at = segments[i].entry;
    uint32_t items = 0;
    for (auto const end = static_cast<uint32_t>((i + 1) * length); at < end;) {
      chain_link const link = chain.at(at);
      at = link.next;
      items = smaller(items + link.items, count);
    }
    segments[i] = {segments[i].entry, at, items, false};
  };
  auto const correct = [&](int64_t i) {
    chain_segment& next = segments[i + 1];
    next.is_stale = segments[i].exit != nowhere && segments[i].exit != next.entry;
    if (next.is_stale) next.entry = segments[i].exit;
    return next.is_stale;
  };
  do {
    group.for_each(segments.ssize() - 1, walk);
  } while (group.sum(segments.ssize() - 1, correct) > 0);
  group.exclusive_scan(
      segments.ssize(), [&](int64_t i) { return segments[i].items; },
      [&](int64_t i, int64_t before, int64_t) { segments[i].items = static_cast<uint32_t>(smaller(before, count)); });
}

/// Calls `visit(position, link, items_before)` for the links that hold the first `count` items, and returns whether
/// they all fit. If they do not, it may visit false links too. `count` is below 2^31. `room` is shared by the group.
template <class Group, class Chain, class Visit>
BITSPAN_HOST_DEVICE bool follow_chain(Group group, Chain const& chain, uint32_t count, span<chain_segment> room,
                                      Visit const& visit) {
  auto const length = static_cast<uint32_t>(larger(divide_up(chain.size(), room.ssize()), chain.shortest_segment()));
  auto const segments = room.first(larger(divide_up(chain.size(), length), 1));
  settle_segments(group, chain, count, length, segments);
  return 0 == group.sum(segments.ssize(), [&](int64_t i) {
    uint32_t const end = i + 1 == segments.ssize() ? nowhere : static_cast<uint32_t>((i + 1) * length);
    for (uint32_t at = segments[i].entry, before = segments[i].items; at < end && before < count;) {
      auto const link = chain.at(at);
      if (link.next == nowhere) return 1;
      visit(at, link, before);
      at = link.next;
      before += link.items;
    }
    return 0;
  });
}

}  // namespace formats::parquet
