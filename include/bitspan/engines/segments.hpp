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

  BITSPAN_HOST_DEVICE position_range operator[](int64_t i) const {
    auto const clamped = [this](auto offset) {
      return offset > 0 ? static_cast<int64_t>(detail::min(static_cast<uint64_t>(offset), static_cast<uint64_t>(limit)))
                        : 0;
    };
    auto const ends = raw(i);
    return {clamped(ends.begin), detail::max(clamped(ends.begin), clamped(ends.end))};
  }
};

template <class On, class Segments>
BITSPAN_HOST_DEVICE auto segments_of(On const& on, Segments const& segments, int64_t limit) {
  auto const entries = detail::input_values(on, segments);
  return segment_list<typename decltype(entries)::value_type>{entries, limit};
}

/// The offsets of neighbouring segments, spread over a warp's lanes. The warp then goes through the bits that they
/// cover in aligned windows, so its accesses are the same whatever the segments' lengths.
struct boundaries {
  static constexpr int per_lane = 8;
  static constexpr int most_segments = 32 * per_lane - 1;
  static constexpr int window_bits_per_lane = 512;

  int64_t start = 0;       // The position at which the first window begins.
  int length = 0;          // From there to the last offset.
  int at[per_lane + 1]{};  // From there to offset `k * lanes + lane`, or to the last one if there are fewer.

  /// Whether the `count + 1` offsets from `first` on lie between the first and the last of them, and those in the mask
  /// and at most `most_bits` apart. `address` is that of position 0 in the mask.
  template <class Warp, class Offset>
  BITSPAN_HOST_DEVICE bool load(Warp warp, segment_list<Offset> const& list, int64_t first, int count, uint64_t address,
                                int most_bits) {
    if (count >= per_lane * warp.size()) return false;
    auto const offsets = list.entries.subspan(first, count + 1);
    Offset raw[per_lane];
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k) raw[k] = offsets[detail::min(k * warp.size() + warp.rank(), count)];
    Offset const low = warp.broadcast(raw[0]);
    Offset const high = warp.broadcast(raw[per_lane - 1], warp.size() - 1);
    bool is_bad = detail::is_less(low, 0) || detail::is_less(list.limit, high);
    BITSPAN_UNROLL
    for (Offset const offset : raw) is_bad |= offset < low || high < offset;
    if (warp.any_lane(is_bad) || detail::is_less(most_bits, high - low)) return false;
    auto const lead = static_cast<int>((address + static_cast<uint64_t>(low)) % 128);
    start = static_cast<int64_t>(low) - lead;
    length = lead + static_cast<int>(high - low);
    BITSPAN_UNROLL
    for (int k = 0; k < per_lane; ++k) at[k] = lead + static_cast<int>(raw[k] - low);
    at[per_lane] = length;
    return true;
  }

  /// For numbers that are spread like `at`: that of the offset after this lane's `k`th, less its own.
  template <class Warp>
  BITSPAN_HOST_DEVICE static int step_after(Warp warp, int const (&numbers)[per_lane + 1], int k) {
    return warp.broadcast(warp.rank() == 0 ? numbers[k + 1] : numbers[k], (warp.rank() + 1) % warp.size()) - numbers[k];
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
