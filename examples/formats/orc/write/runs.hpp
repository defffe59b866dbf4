// SPDX-License-Identifier: Apache-2.0
//
// What both run-length encodings share: cutting values into repeats and literals, and writing bytes as a group.
#pragma once

#include "common/byte_cursor.hpp"
#include "orc/format.hpp"

namespace formats::orc {

/// A warp's shared memory.
struct run_window {
  int64_t values[longest_run];
  uint32_t same[longest_run / 32];    // Value i equals value i + 1.
  uint32_t starts[longest_run / 32];  // A repeat that is worth a run could start at i.
  uint32_t outliers[longest_run / 32];
  uint64_t patches[32];
};

/// Appends to a stream. Every lane makes the same calls, so all know the size.
template <class Group>
struct run_output {
  Group group;
  span<uint8_t> bytes;
  int64_t size = 0;

  BITSPAN_HOST_DEVICE void big_endian(uint64_t value, int count) {
    for (auto i = static_cast<int>(group.rank()); i < count; i += static_cast<int>(group.size())) {
      bytes[size + i] = static_cast<uint8_t>(value >> 8 * (count - 1 - i));
    }
    size += count;
  }

  BITSPAN_HOST_DEVICE void varint(uint64_t value) {
    if (group.rank() == 0) put_varint(bytes, size, value);
    size += varint_size(value);
  }

  /// `count` values of `width` bits, and zeros up to a whole byte.
  template <class ValueAt>
  BITSPAN_HOST_DEVICE void pack(int count, int width, ValueAt const& value_at) {
    auto const room = bytes.subspan(size, packed_size(count, width));
    if (group.rank() == 0 && !room.empty()) room.back() = 0;
    bitspan::pack_with(group, bitspan::packed_span{bitspan::bit_span{room}, width, count, bitspan::msb_first{}},
                       [&](int64_t i) { return value_at(static_cast<int>(i)); });
    size += room.ssize();
  }
};

struct repeat_census {
  int runs;
  int values;
};

/// Marks where `length` equal values start, and counts the repeats of at least that length.
template <class Group>
BITSPAN_HOST_DEVICE repeat_census mark_repeats(Group group, mask_view same, int length, span<uint32_t> starts) {
  int64_t const both = group.sum(bitspan::num_bitmask_words(same.size()), [&](int64_t i) {
    uint32_t marks = ~uint32_t{0};
    for (int ahead = 0; ahead < length - 1 && marks != 0; ++ahead) marks &= same.word(32 * i + ahead);
    starts[i] = marks;
    return bitspan::popcount(marks & ~same.word(32 * i + length - 1)) << 16 | bitspan::popcount(marks);
  });
  group.sync();
  auto const runs = static_cast<int>(both >> 16);
  return {runs, static_cast<int>(both & 0xFFFF) + runs * (length - 1)};
}

/// Hands `count` values to an encoder, run by run, through a window. A run that meets the window's end is left for
/// the next window, where it may go on.
template <class Group, class ValueAt, class Encoder>
BITSPAN_HOST_DEVICE void encode_runs(Group group, run_window& window, int64_t count, ValueAt const& value_at,
                                     Encoder& encoder) {
  for (int64_t done = 0, at = 0; done < count; done += at) {
    int64_t const size = smaller(count - done, longest_run);
    auto const values = span<int64_t>{window.values}.first(size);
    mutable_mask const same{window.same, 0, size};
    mask_view const starts{window.starts, 0, size};
    group.for_each(size, [&](int64_t i) { values[i] = value_at(done + i); });
    bitspan::pack_if(group, same, [&](int64_t i) { return i + 1 < size && values[i] == values[i + 1]; });
    repeat_census census = mark_repeats(group, same, shortest_repeat, window.starts);
    int const worthwhile = census.runs > 0 ? encoder.worthwhile_repeat(values, census) : shortest_repeat;
    if (worthwhile > shortest_repeat) census = mark_repeats(group, same, worthwhile, window.starts);

    for (at = 0; at < size;) {
      bool const repeats = starts[at];
      int64_t length = size - at;
      if (census.runs > 0) {  // Every lane searches for itself, so none waits for an answer.
        auto const ahead = (repeats ? mask_view{same} : starts).slice(at, size);
        length = bitspan::find_first(group.alone(), ahead, !repeats).value_or(length) + (repeats ? 1 : 0);
      }
      length = smaller(length, repeats ? Encoder::longest_repeat : Encoder::longest_literals);
      if (at > 0 && at + length == size && done + size < count) break;
      if (repeats) {
        encoder.repeat(values[at], static_cast<int>(length));
      } else {
        encoder.literals(values.subspan(at, length));
      }
      at += length;
    }
    group.sync();
  }
}

}  // namespace formats::orc
