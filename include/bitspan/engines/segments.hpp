// SPDX-License-Identifier: Apache-2.0
//
// What the segmented loop's jobs share: segments that are clamped to their mask, and the places of their counts.
#pragma once

#include "../access/shared_stores.hpp"
#include "../executors/jobs.hpp"
#include "../views/offsets.hpp"
#include "arguments.hpp"

BITSPAN_BEGIN_NAMESPACE

template <class Offset>
struct segment {
  Offset begin;
  Offset end;
};

namespace detail {

/// `n + 1` offsets or `n` pairs. They are data: each end is clamped to the limit, and a reversed segment is empty.
template <class Entry>
struct segment_list {
  static constexpr bool is_offsets = stl::is_integral_v<Entry>;
  span<Entry const> entries;
  int64_t limit;

  BITSPAN_HOST_DEVICE int64_t size() const { return detail::max<int64_t>(entries.ssize() - is_offsets, 0); }
  BITSPAN_HOST_DEVICE segment_lengths lengths() const { return {limit / detail::max<int64_t>(size(), 1), limit}; }

  BITSPAN_HOST_DEVICE auto raw(int64_t i) const {
    if constexpr (is_offsets) {
      return segment<Entry>{entries[i], entries[i + 1]};
    } else {
      return entries[i];
    }
  }

  /// In the offsets' own type, since narrow arithmetic is faster.
  template <class Offset>
  BITSPAN_HOST_DEVICE segment<Offset> clamped(segment<Offset> ends) const {
    auto const top = static_cast<Offset>(detail::min(limit, largest<Offset>));
    auto const begin = detail::clamp<Offset>(ends.begin, 0, top);
    return {begin, detail::clamp<Offset>(ends.end, begin, top)};
  }

  BITSPAN_HOST_DEVICE position_range operator[](int64_t i) const {
    auto const ends = clamped(raw(i));
    return {static_cast<int64_t>(ends.begin), static_cast<int64_t>(ends.end)};
  }
};

template <class On, class Segments>
BITSPAN_HOST_DEVICE auto segments_of(On const& on, Segments const& segments, int64_t limit) {
  auto const entries = detail::input_values(on, segments);
  return segment_list<typename decltype(entries)::value_type>{entries, limit};
}

/// The offsets of neighbouring segments, spread over a warp's lanes. The warp then goes through the bits that they
/// cover as one aligned window, so its accesses are the same whatever the segments' lengths.
struct boundaries {
  static constexpr int per_lane = (most_together + 1) / 32;
  int64_t start = 0;   // The position at which the window begins.
  int length = 0;      // A multiple of 128 that is past the last offset.
  int at[per_lane]{};  // Where in the window offset `k * lanes + lane` is, or the last one if there are fewer.

  /// Whether the `count + 1` offsets from `first` on lie between the first and the last of them, and those in the mask
  /// and in one window. `address` is that of position 0 in the mask.
  template <class Warp, class Offset>
  BITSPAN_HOST_DEVICE bool load(Warp warp, segment_list<Offset> const& list, int64_t first, int count,
                                uint64_t address) {
    using Distance = stl::make_unsigned_t<Offset>;
    auto const offsets = list.entries.subspan(first, count + 1);
    Offset raw[per_lane];
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k)
      raw[k] = offsets[static_cast<unsigned>(detail::min(k * warp.size() + warp.rank(), count))];
    Offset const low = warp.broadcast(raw[0]);
    Offset const high = warp.broadcast(raw[per_lane - 1], warp.size() - 1);
    auto const from_low = [low](Offset offset) {
      return static_cast<Distance>(static_cast<Distance>(offset) - static_cast<Distance>(low));
    };
    auto const lead = static_cast<int>((address + static_cast<uint64_t>(low)) % 128);
    Distance farthest = 0;
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k) {
      farthest = detail::max(farthest, from_low(raw[k]));
      at[k] = static_cast<int>(static_cast<uint32_t>(lead) + static_cast<uint32_t>(from_low(raw[k])));
    }
    bool const fits =
        !is_less(low, 0) && low <= high && !is_less(list.limit, high) && is_less(from_low(high), together_bits - lead);
    if (warp.any_lane(!fits || farthest > from_low(high))) return false;
    start = static_cast<int64_t>(low) - lead;
    length = (lead + static_cast<int>(from_low(high))) / 128 * 128 + 128;
    return true;
  }

  /// For numbers that are spread like `at`: that of the offset after this lane's `k`th, less its own. For the last
  /// offset of all, which begins no segment, it is unspecified.
  template <class Warp>
  BITSPAN_HOST_DEVICE static int step_after(Warp warp, int const (&numbers)[per_lane], int k) {
    int const own = numbers[k];
    int const next_round = numbers[(k + 1) % per_lane];
    return warp.broadcast(own + (warp.rank() == 0) * (next_round - own), (warp.rank() + 1) % warp.size()) - own;
  }
};

enum class summary : uint8_t { count, any, all };

/// A segmented job whose counts go to `out`.
template <summary Kind, class T>
struct summarising_job : segmented_job {
  static_assert(stl::is_integral_v<T> && (Kind != summary::count || sizeof(T) >= 4),
                "bitspan: counts are integers of 32 or 64 bits");
  span<T> out;

  BITSPAN_HOST_DEVICE static auto of(int64_t ones, int64_t size) {
    return Kind == summary::count ? ones : Kind == summary::any ? ones > 0 : ones == size;
  }
  BITSPAN_HOST_DEVICE void put(int64_t i, int64_t ones, int64_t size) const { out[i] = static_cast<T>(of(ones, size)); }

  BITSPAN_HOST_DEVICE void add(int64_t i, int64_t ones, [[maybe_unused]] int64_t size) const {
    if constexpr (Kind == summary::count) {
      detail::atomic_add(out[i], ones);
    } else if (of(ones, size) != of(0, 0)) {
      put(i, ones, size);
    }
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
