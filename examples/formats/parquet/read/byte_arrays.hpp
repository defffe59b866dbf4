// Finds the strings of a page in its three encodings for them. Each function fills `table` and returns whether the
// page was sound. `count` is above zero.
#pragma once

#include "common/copy_bytes.hpp"
#include "parquet/format.hpp"
#include "parquet/read/delta.hpp"
#include "parquet/read/value_table.hpp"

namespace formats::parquet {

/// In shared memory, where following one length to the next takes a tenth of the time.
struct string_window {
  static constexpr int64_t size = 4096;
  alignas(16) uint8_t bytes[size];
};

/// PLAIN: each string follows its length, so one lane has to walk them. The others fetch for it.
template <class Group>
BITSPAN_HOST_DEVICE bool find_plain_strings(Group warp, bytes_view data, int64_t count, span<uint32_t> starts,
                                            string_window& shared, value_table& table) {
  struct place {
    int64_t string;
    int64_t byte;
  };
  place next{0, 0};
  while (next.string < count && next.byte + length_size <= data.ssize()) {
    bytes_view window = data.subspan(next.byte);
    if (warp.size() > 1) {
      window = window.first(smaller(window.ssize(), string_window::size));
      auto const staged = span<uint8_t>{shared.bytes}.first(window.size());
      copy_bytes(warp, window, staged);
      window = staged;
    }
    next = warp.single([&] {
      int64_t string = next.string;
      int64_t at = 0;
      for (; string < count && at + length_size <= window.ssize(); ++string) {
        starts[string] = static_cast<uint32_t>(next.byte + at + length_size);
        at += length_size + load_unaligned<uint32_t>(window, at);
      }
      return place{string, next.byte + at};
    });
  }
  if (warp.rank() == 0) starts[count] = static_cast<uint32_t>(next.byte + length_size);
  table = {.data = data, .starts = starts.first(count + 1), .gap = length_size};
  return next.string == count && next.byte <= data.ssize();
}

/// DELTA_LENGTH_BYTE_ARRAY: all the lengths, then all the characters. `prefixes` has the size of the lengths that
/// DELTA_BYTE_ARRAY puts before those, and is empty otherwise.
template <class Group>
BITSPAN_HOST_DEVICE bool find_delta_strings(Group warp, bytes_view data, int64_t count, span<uint32_t> starts,
                                            span<uint32_t> prefixes, value_table& table) {
  byte_cursor in{data};
  for (int part = prefixes.empty() ? 1 : 0; part < 2; ++part) {
    decode_delta(warp, in, part == 0 ? prefixes : starts.first(count));
  }
  if (in.failed()) return false;
  int64_t const characters = warp.exclusive_scan(
      count + 1, [&](int64_t i) { return i < count ? int64_t{starts[i]} : 0; },
      [&](int64_t i, int64_t before, int64_t) { starts[i] = static_cast<uint32_t>(before); });
  table = {.data = in.rest(), .starts = starts.first(count + 1), .prefixes = prefixes};
  return characters <= in.remaining();
}

/// DELTA_BYTE_ARRAY: a string's prefix is made of the suffixes of earlier strings with ever shorter prefixes. Linking
/// each string to the first of those lets any be rebuilt alone, with no memory for the others.
template <class Group>
BITSPAN_HOST_DEVICE bool link_prefixes(Group warp, span<uint32_t> donors, int64_t fixed_length, value_table& table) {
  auto const prefixes = table.prefixes;
  int64_t const misfits = warp.sum(prefixes.ssize(), [&](int64_t i) {
    return prefixes[i] > (i == 0 ? 0 : table.size(i - 1)) || (fixed_length > 0 && table.size(i) != fixed_length);
  });
  if (misfits > 0) return false;

  for (int64_t first = 0; first < prefixes.ssize(); first += warp.size()) {
    int64_t const i = first + warp.rank();
    if (i < prefixes.ssize() && prefixes[i] > 0) {
      int64_t donor = i - 1;
      while (prefixes[donor] >= prefixes[i]) donor = donor < first ? donors[donor] : donor - 1;
      donors[i] = static_cast<uint32_t>(donor);
    }
    warp.sync();
  }
  table.donors = donors;
  return true;
}

}  // namespace formats::parquet
