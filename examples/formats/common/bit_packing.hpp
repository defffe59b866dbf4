// SPDX-License-Identifier: Apache-2.0
//
// Numbers of any width from 0 to 64 bits, packed end to end in bytes.
#pragma once

#include "common/byte_cursor.hpp"

namespace formats {

/// The bytes that `count` numbers fill.
BITSPAN_HOST_DEVICE constexpr int64_t packed_size(int64_t count, int width) {
  return bitspan::num_bitmask_words<uint8_t>(count * width);
}

/// Number `index`, lowest bit first, as Parquet packs them. The caller has checked that its bits lie inside.
template <class Unsigned>
BITSPAN_HOST_DEVICE Unsigned unpack_lsb_first(bytes_view bytes, int64_t index, int width) {
  int64_t at = bitspan::word_index<uint8_t>(index * width);
  int const skipped = static_cast<int>(bitspan::intra_word_index<uint8_t>(index * width));
  auto const mask = bitspan::set_least_significant_bits<Unsigned>(width);
#ifndef __CUDA_ARCH__  // A CPU loads a word from any address.
  if (width <= 56 && at + 8 <= bytes.ssize()) {
    return static_cast<Unsigned>(load_unaligned<uint64_t>(bytes, at) >> skipped) & mask;
  }
#endif
  if (width == 0) return 0;
  auto value = static_cast<Unsigned>(bytes[at] >> skipped);
  for (int have = 8 - skipped; have < width; have += 8) value |= static_cast<Unsigned>(bytes[++at]) << have;
  return value & mask;
}

/// Number `index`, highest bit first, as ORC packs them, for a width of at least 1. Its bits must lie inside.
BITSPAN_HOST_DEVICE inline uint64_t unpack_msb_first(bytes_view bytes, int index, int width) {
  int at = bitspan::word_index<uint8_t>(index * width);
  int const unread = 8 - bitspan::intra_word_index<uint8_t>(index * width);
  uint64_t value = bytes[at] & bitspan::set_least_significant_bits(unread);
  int missing = width - unread;
  if (missing <= 0) return value >> -missing;
  for (; missing > 8; missing -= 8) value = value << 8 | bytes[++at];
  return value << missing | bytes[at + 1] >> (8 - missing);
}

}  // namespace formats
