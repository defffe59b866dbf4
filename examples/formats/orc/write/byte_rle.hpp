// SPDX-License-Identifier: Apache-2.0
//
// Byte run-length encoding, which holds one-byte integers, booleans and the PRESENT streams.
#pragma once

#include "orc/write/runs.hpp"

namespace formats::orc {

/// Byte `index` of a mask as ORC stores it: first bit highest, and zeros past the end. The mask may start and end at
/// any bit, and its buffer may end with it.
BITSPAN_HOST_DEVICE inline uint8_t stream_byte(mask_view mask, int64_t index) {
  int64_t const first_bit = index * 8;
  uint32_t const word =
      bitspan::get_mask_offset_word(mask.words(), bitspan::word_index(first_bit), mask.begin_bit(), mask.end_bit());
  return bitspan::flip_bit_order(static_cast<uint8_t>(word >> bitspan::intra_word_index(first_bit)));
}

/// A header of 0 to 127 repeats the next byte 3 to 130 times. One of -1 to -128 counts the literal bytes after it.
template <class Group>
struct byte_encoder {
  static constexpr int longest_repeat = 130;
  static constexpr int longest_literals = 128;

  run_output<Group>& out;

  BITSPAN_HOST_DEVICE static int worthwhile_repeat(span<int64_t const> /*values*/, repeat_census /*census*/) {
    return shortest_repeat;
  }

  BITSPAN_HOST_DEVICE void repeat(int64_t value, int count) {
    out.big_endian((count - shortest_repeat) << 8 | static_cast<uint8_t>(value), 2);
  }

  BITSPAN_HOST_DEVICE void literals(span<int64_t const> values) {
    out.group.for_each(1 + values.ssize(), [&](int64_t i) {
      out.bytes[out.size + i] = static_cast<uint8_t>(i == 0 ? -values.ssize() : values[i - 1]);
    });
    out.size += 1 + values.ssize();
  }
};

/// Room enough for any `count` bytes.
constexpr int64_t byte_rle_room(int64_t count) { return count + count / 128 + 1; }

}  // namespace formats::orc
