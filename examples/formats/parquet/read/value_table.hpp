// SPDX-License-Identifier: Apache-2.0
//
// A page's values after unpacking: whatever their encoding, any lane can reach any of them.
#pragma once

#include "common/byte_cursor.hpp"

namespace formats::parquet {

/// The stage that builds a table checks every index and position in it.
struct value_table {
  bytes_view data;                // PLAIN values, or the characters of strings.
  span<uint32_t const> indexes;   // If not empty, value i is entry `indexes[i]` of all that follows.
  span<uint32_t const> starts;    // Where each string starts in `data`, and one more.
  span<uint32_t const> prefixes;  // For DELTA_BYTE_ARRAY: the characters that it shares with the string before, ...
  span<uint32_t const> donors;    // ... and the last string before it with a shorter prefix.
  int32_t gap = 0;                // The bytes between a string's end and the next one's start.
  int32_t width = 0;              // Of an entry, where there are no `starts`.

  BITSPAN_HOST_DEVICE int64_t entry(int64_t value) const { return indexes.empty() ? value : indexes[value]; }

  /// An entry's own bytes, which follow its prefix.
  BITSPAN_HOST_DEVICE bytes_view suffix(int64_t entry) const {
    if (starts.empty()) return data.subspan(entry * width, width);
    return data.slice(starts[entry], starts[entry + 1] - gap);
  }

  BITSPAN_HOST_DEVICE int64_t prefix_size(int64_t entry) const { return prefixes.empty() ? 0 : prefixes[entry]; }
  BITSPAN_HOST_DEVICE int64_t size(int64_t entry) const { return prefix_size(entry) + suffix(entry).ssize(); }

  /// Calls `piece(position, bytes)` for the parts of an entry, last first. Only a prefix makes more than one.
  template <class Piece>
  BITSPAN_HOST_DEVICE void for_each_piece(int64_t entry, Piece piece) const {
    for (int64_t end = size(entry); end > 0;) {
      int64_t const begin = prefix_size(entry);
      piece(begin, suffix(entry).first(end - begin));
      end = begin;
      if (end > 0) entry = donors[entry];
    }
  }

  template <class T>
  BITSPAN_HOST_DEVICE T number(int64_t entry) const {
    return load_unaligned<T>(data, entry * static_cast<int64_t>(sizeof(T)));
  }

  /// RLE booleans have no data: the indexes are the values.
  BITSPAN_HOST_DEVICE bool boolean(int64_t entry) const {
    return data.empty() ? entry != 0 : bitspan::bit_is_set(data, entry);
  }
};

}  // namespace formats::parquet
