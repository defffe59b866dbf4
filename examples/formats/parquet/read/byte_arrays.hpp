// SPDX-License-Identifier: Apache-2.0
//
// Finds the strings of a page in its three encodings for them. Each function returns whether they were sound.
// `count` is above zero.
#pragma once

#include "parquet/format.hpp"
#include "parquet/read/chain.hpp"
#include "parquet/read/delta.hpp"
#include "parquet/read/value_table.hpp"

namespace formats::parquet {

/// PLAIN: each string follows its length.
struct plain_strings {
  bytes_view data;
  int64_t average;  // Of a string with its length, and above zero.

  BITSPAN_HOST_DEVICE uint32_t size() const { return static_cast<uint32_t>(data.size()); }
  BITSPAN_HOST_DEVICE int64_t shortest_segment() const { return smaller(16 * average, 1 << 30); }
  BITSPAN_HOST_DEVICE chain_link at(uint32_t position) const {
    if (position + length_size > size()) return {};
    int64_t const length = load_unaligned<uint32_t>(data, position);
    int64_t const next = position + length_size + length;
    return next > size() ? chain_link{} : chain_link{static_cast<uint32_t>(next), 1, length < 8 * average};
  }
};

/// Notes where the strings of one segment start. `starts` has one more element than there are strings.
BITSPAN_HOST_DEVICE inline bool find_plain_strings(chain_walk<plain_strings> const& walk, int64_t segment,
                                                   span<uint32_t> starts) {
  return walk.visit(segment, [&](uint32_t position, chain_link link, uint32_t string) {
    starts[string] = position + length_size;
    if (string + 2 == starts.size()) starts.back() = link.next + length_size;
  });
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
