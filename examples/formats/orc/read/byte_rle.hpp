// SPDX-License-Identifier: Apache-2.0
//
// Decoding runs of bytes, and so booleans and PRESENT streams.
#pragma once

#include "common/byte_cursor.hpp"
#include "orc/format.hpp"

namespace formats::orc {

/// A stream from the run in which a row group starts.
struct run_input {
  bytes_view bytes;
  int32_t skip = 0;  // Values at the start of the run that belong to earlier groups.
  int32_t bit = 0;   // In a stream of bits, likewise.
};

/// A row group's share of the runs that a decoder passes. Every lane follows the headers, and takes some values.
template <class Group, class Emit>
struct run_sink {
  Group group;
  int64_t done;  // Negative while values are being skipped.
  int64_t count;
  Emit const& emit;

  BITSPAN_HOST_DEVICE bool is_full() const { return done >= count; }
  BITSPAN_HOST_DEVICE bool wants_some_of(int length) const { return done + length > 0 && !is_full(); }

  BITSPAN_HOST_DEVICE void put(int index_in_run, uint64_t value) const {
    if (done + index_in_run >= 0 && done + index_in_run < count) emit(done + index_in_run, static_cast<int64_t>(value));
  }

  /// A lane gets its indices in ascending order.
  template <class ValueAt>
  BITSPAN_HOST_DEVICE void run(int length, ValueAt&& value_at) {
    if (wants_some_of(length)) {
      for (int i = group.rank(); i < length; i += group.size()) put(i, value_at(i));
    }
    done += length;
  }
};

template <class Sink>
BITSPAN_HOST_DEVICE void decode_byte_run(byte_cursor& in, Sink& out) {
  int const header = in.byte();
  bool const repeats = header < 128;
  bytes_view const bytes = in.take(repeats ? 1 : 256 - header);
  if (in.failed()) return;
  out.run(repeats ? header + shortest_repeat : 256 - header, [&](int i) { return bytes[repeats ? 0 : i]; });
}

/// Some lane calls `emit(i, byte)` for each of `count` bytes. Returns false if the stream ends first.
template <class Group, class Emit>
BITSPAN_HOST_DEVICE bool decode_bytes(Group group, run_input input, int64_t count, Emit const& emit) {
  byte_cursor in{input.bytes};
  run_sink<Group, Emit> out{group, -input.skip, count, emit};
  while (count > 0 && !out.is_full() && !in.failed()) decode_byte_run(in, out);
  return !in.failed();
}

/// The bytes that hold `count` bits of a row group.
BITSPAN_HOST_DEVICE inline int64_t bytes_for_bits(run_input input, int64_t count) {
  return count == 0 ? 0 : bitspan::num_bitmask_words<uint8_t>(input.bit + count);
}

}  // namespace formats::orc
