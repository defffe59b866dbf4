// SPDX-License-Identifier: Apache-2.0
//
// Puts a tile's values in their slots, converted to the column's type. The slot of a null gets zero.
#pragma once

#include "common/copy_bytes.hpp"
#include "parquet/read/page_sizes.hpp"
#include "parquet/read/value_table.hpp"

namespace formats::parquet {

using ranked_tile = bitspan::rank_tile<tile_size>;

/// Consecutive slots of a tile, and the values for them.
struct slot_values {
  ranked_tile const& filled;
  value_table table;
  int64_t first_value;  // Of the tile, in the table.
  int64_t tile_values;
  int32_t first_slot;

  BITSPAN_HOST_DEVICE bool has_value(int64_t slot) const { return filled[first_slot + static_cast<int32_t>(slot)]; }

  /// For a null, that of the tile's first value, which must exist.
  BITSPAN_HOST_DEVICE int64_t entry(int64_t slot) const {
    int32_t const rank = filled.rank(first_slot + static_cast<int32_t>(slot));
    return table.entry(first_value + rank * (has_value(slot) ? 1 : 0));
  }
};

template <class T, class Group, class Convert>
BITSPAN_HOST_DEVICE void write_each(Group warp, slot_values const& in, span<uint8_t> bytes, Convert convert) {
  auto const out = view_as<T>(bytes);
  warp.for_each(out.ssize(), [=](int64_t slot) { out[slot] = in.has_value(slot) ? convert(in.entry(slot)) : T{}; });
}

/// The common case. A null loads a value too and drops it, so no branch keeps a lane from having several loads under
/// way.
template <class T, class Stored, class Group>
BITSPAN_HOST_DEVICE void write_numbers(Group warp, slot_values const in, span<uint8_t> bytes) {
  constexpr int batch = 4;
  auto const out = view_as<T>(bytes);
  auto const size = static_cast<int32_t>(out.size());
  if (in.tile_values == 0) return warp.for_each(size, [=](int64_t slot) { out[slot] = 0; });
  if (Group::is_serial) {  // One lane can count as it goes.
    int64_t const last = in.first_value + in.tile_values - 1;
    int64_t value = in.first_value + (size > 0 ? in.filled.rank(in.first_slot) : 0);
    for (int32_t slot = 0; slot < size; ++slot) {
      int const is_valid = in.has_value(slot) ? 1 : 0;
      out[slot] = static_cast<T>(in.table.number<Stored>(in.table.entry(smaller(value, last))) * is_valid);
      value += is_valid;
    }
    return;
  }
  for (int32_t first = warp.rank(); first < size; first += batch * warp.size()) {
    int64_t entries[batch];
    Stored values[batch];
    for (int k = 0; k < batch; ++k) entries[k] = in.entry(smaller(first + k * warp.size(), size - 1));
    for (int k = 0; k < batch; ++k) values[k] = in.table.number<Stored>(entries[k]);
    for (int k = 0; k < batch; ++k) {
      int32_t const slot = first + k * warp.size();
      if (slot < size) out[slot] = static_cast<T>(values[k] * (in.has_value(slot) ? 1 : 0));
    }
  }
}

/// Spark counts microseconds from the first Julian day in 64 bits, which wrap from the year 287,564 on. That gives a
/// time before any that 64 bits of microseconds since 1970 hold.
BITSPAN_HOST_DEVICE inline wide_time undo_wrap(wide_time time) {
  constexpr int64_t earliest = -9'223'372'036'855;  // -2^63 microseconds are 224,192,000 nanoseconds past this second.
  if (time.seconds > earliest || (time.seconds == earliest && time.nanos >= 224'192'000)) return time;
  int64_t const nanos = time.nanos + 551'616'000;  // With the seconds below, 2^64 microseconds.
  return {time.seconds + 18'446'744'073'709 + nanos / 1'000'000'000, nanos % 1'000'000'000};
}

BITSPAN_HOST_DEVICE inline wide_time from_int96(bytes_view value) {
  constexpr int64_t second = units_per_second(time_unit::nano);
  auto const nanos = load_unaligned<int64_t>(value, 0);
  int64_t const seconds = (load_unaligned<int32_t>(value, 8) - julian_day_of_1970) * 86'400 + nanos / second;
  int64_t const rest = nanos % second;
  return undo_wrap(rest < 0 ? wide_time{seconds - 1, rest + second} : wide_time{seconds, rest});
}

/// Big-endian two's complement of any length. Clears `fits` if bytes above the sixteenth are more than its sign.
BITSPAN_HOST_DEVICE inline int128_t from_big_endian(value_table const& table, int64_t entry, bool& fits) {
  int64_t const size = table.size(entry);
  uint128_t bits = 0;
  table.for_each_piece(entry, [&](int64_t position, bytes_view piece) {
    for (int64_t i = piece.ssize() - 1; i >= 0; --i) {
      int64_t const place = size - 1 - (position + i);
      if (place < 16) bits |= uint128_t{piece[i]} << place * 8;
      if (place >= 16 && piece[i] != (bits >> 127 != 0 ? 0xFF : 0)) fits = false;
    }
  });
  int64_t const spare = size > 0 && size < 16 ? (16 - size) * 8 : 0;
  return static_cast<int128_t>(bits << spare) >> spare;
}

/// One lane copies one value.
BITSPAN_HOST_DEVICE inline void copy_entry(value_table const& table, int64_t entry, span<uint8_t> to) {
  table.for_each_piece(
      entry, [&](int64_t position, bytes_view piece) { copy_bytes(piece, to.subspan(position, piece.size())); });
}

template <class Group>
BITSPAN_HOST_DEVICE void write_fixed_bytes(Group warp, slot_values const& in, int32_t width, span<uint8_t> out) {
  warp.for_each(out.ssize() / width, [&](int64_t slot) {
    auto const to = out.subspan(slot * width, width);
    if (in.has_value(slot)) return copy_entry(in.table, in.entry(slot), to);
    for (uint8_t& byte : to) byte = 0;
  });
}

}  // namespace formats::parquet
