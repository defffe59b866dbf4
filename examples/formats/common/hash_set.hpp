// SPDX-License-Identifier: Apache-2.0
//
// A set of a column's values that many threads fill at once. A slot holds one more than the first row with some value.
// A key is a number or a text, and `who` is the lane or the warp that handles it.
#pragma once

#include "common/byte_cursor.hpp"

#include <cuda/atomic>

namespace formats {

template <class T>
using device_atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

BITSPAN_HOST_DEVICE inline uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
  return (value ^ value >> 29) * 0xBF58476D1CE4E5B9U;
}

/// Bytes [8 * index, 8 * index + 8) of a text, or those of them that it has.
BITSPAN_HOST_DEVICE inline uint64_t eight_bytes(bytes_view text, int64_t index) {
  if (8 * index + 8 <= text.ssize()) return load_unaligned<uint64_t>(text, 8 * index);
  uint64_t value = 0;
  for (uint8_t const byte : text.subspan(8 * index)) value = value << 8 | byte;
  return value;
}

template <class Group>
BITSPAN_HOST_DEVICE uint32_t hash_of(Group /*who*/, uint64_t key) {
  return static_cast<uint32_t>(scramble(key) >> 32);
}

template <class Group>
BITSPAN_HOST_DEVICE uint32_t hash_of(Group who, bytes_view key) {
  auto const add = [](uint64_t a, uint64_t b) { return a + b; };
  auto const part = [&](int64_t i) { return scramble(eight_bytes(key, i) + (i + 1) * 0xD6E8FEB86659FD93U); };
  return hash_of(who, who.reduce((key.ssize() + 7) / 8, uint64_t{0}, add, part) + key.size());
}

template <class Group>
BITSPAN_HOST_DEVICE bool same_key(Group /*who*/, uint64_t a, uint64_t b) {
  return a == b;
}

template <class Group>
BITSPAN_HOST_DEVICE bool same_key(Group who, bytes_view a, bytes_view b) {
  if (a.size() != b.size()) return false;
  for (int64_t first = 0; 8 * first < a.ssize(); first += who.size()) {
    int64_t const i = first + who.rank();
    if (who.any_lane(8 * i < a.ssize() && eight_bytes(a, i) != eight_bytes(b, i))) return false;
  }
  return true;
}

struct insertions {
  int32_t fresh = 0;
  int32_t claims = 0;  // Rows that owned their slot for a while, at least.
  int32_t failures = 0;

  BITSPAN_HOST_DEVICE friend insertions operator+(insertions a, insertions b) {
    return {a.fresh + b.fresh, a.claims + b.claims, a.failures + b.failures};
  }
};

/// `slots` has a power of two of them. The first lane of `who` writes the row's slot to `found`, and gets the result.
template <class Group, class KeyAt>
BITSPAN_HOST_DEVICE insertions insert_row(Group who, span<int32_t> slots, KeyAt const& key_at, int64_t row,
                                          int32_t& found) {
  constexpr int most_probes = 64;  // A half full set has room sooner, since growing steps make no clusters.
  auto const key = key_at(row);
  auto const mine = static_cast<int32_t>(row + 1);
  auto const wrap = static_cast<uint32_t>(slots.size() - 1);
  uint32_t slot = hash_of(who, key) & wrap;
  for (int probe = 0; probe < most_probes; ++probe, slot = (slot + probe) & wrap) {
    device_atomic<int32_t> const owner{slots[slot]};
    int32_t const seen = who.single([&] {
      int32_t held = owner.load(cuda::memory_order_relaxed);
      if (held == 0) owner.compare_exchange_strong(held, mine, cuda::memory_order_relaxed);
      return held;
    });
    if (seen != 0 && !same_key(who, key, key_at(seen - 1))) continue;
    if (who.rank() != 0) return {};
    if (mine < seen) owner.fetch_min(mine, cuda::memory_order_relaxed);
    found = static_cast<int32_t>(slot);
    return {seen == 0, seen == 0 || mine < seen};
  }
  return {.failures = 1};
}

}  // namespace formats
