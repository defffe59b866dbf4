// Puts a tile's values in their slots, converted to the column's type. The slot of a null gets zero.
#pragma once

#include "common/copy_bytes.hpp"
#include "parquet/read/ranked_tile.hpp"
#include "parquet/read/value_table.hpp"

namespace formats::parquet {

/// Consecutive slots of a tile, and the values for them.
struct slot_values {
  ranked_tile const& filled;
  value_table table;
  int64_t first_value;  // Of the tile, in the table.
  int32_t first_slot;

  BITSPAN_HOST_DEVICE bool has_value(int64_t slot) const {
    return filled.is_set(first_slot + static_cast<int32_t>(slot));
  }
  BITSPAN_HOST_DEVICE int64_t entry(int64_t slot) const {
    return table.entry(first_value + filled.rank(first_slot + static_cast<int32_t>(slot)));
  }
};

template <class T, class Group, class Convert>
BITSPAN_HOST_DEVICE void write_each(Group warp, slot_values const& in, span<uint8_t> bytes, Convert convert) {
  auto const out = view_as<T>(bytes);
  warp.for_each(out.ssize(), [=](int64_t slot) { out[slot] = in.has_value(slot) ? convert(in.entry(slot)) : T{}; });
}

template <class T, class Stored, class Group>
BITSPAN_HOST_DEVICE void write_numbers(Group warp, slot_values const& in, span<uint8_t> bytes) {
  write_each<T>(warp, in, bytes,
                [table = in.table](int64_t entry) { return static_cast<T>(table.number<Stored>(entry)); });
}

BITSPAN_HOST_DEVICE inline wide_time from_int96(bytes_view value) {
  constexpr int64_t second = units_per_second(time_unit::nano);
  auto const nanos = load_unaligned<int64_t>(value, 0);
  int64_t const seconds = (load_unaligned<int32_t>(value, 8) - julian_day_of_1970) * 86'400 + nanos / second;
  int64_t const rest = nanos % second;
  return rest < 0 ? wide_time{seconds - 1, rest + second} : wide_time{seconds, rest};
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
  table.for_each_piece(entry, [&](int64_t position, bytes_view piece) {
    for (int64_t i = 0; i < piece.ssize(); ++i) to[position + i] = piece[i];
  });
}

template <class Group>
BITSPAN_HOST_DEVICE void write_fixed_bytes(Group warp, slot_values const& in, int32_t width, span<uint8_t> out) {
  warp.for_each(out.ssize() / width, [&](int64_t slot) {
    auto const to = out.subspan(slot * width, width);
    if (in.has_value(slot)) return copy_entry(in.table, in.entry(slot), to);
    for (uint8_t& byte : to) byte = 0;
  });
}

/// Short strings meet here, so that the warp writes them out as one run of bytes.
struct string_stage {
  static constexpr int64_t size = 2048;
  uint8_t bytes[size];
};

/// A lane for each string, a warp's worth at a time. The first goes to `characters` at `position`.
template <class Group>
BITSPAN_HOST_DEVICE void write_strings(Group warp, slot_values const& in, span<int64_t> offsets,
                                       span<uint8_t> characters, int64_t position, string_stage& shared) {
  for (int64_t first = 0; first < offsets.ssize(); first += warp.size()) {
    int64_t const slot = first + warp.rank();
    int64_t const entry = slot < offsets.ssize() && in.has_value(slot) ? in.entry(slot) : -1;
    int64_t const size = entry < 0 ? 0 : in.table.size(entry);
    int64_t const begin = warp.inclusive_scan(size) - size;
    if (slot < offsets.ssize()) offsets[slot] = position + begin;
    auto const out = characters.subspan(position, warp.broadcast(begin + size, warp.size() - 1));
    position += out.ssize();

    if (warp.size() > 1 && out.ssize() <= string_stage::size) {
      span<uint8_t> const stage{shared.bytes};
      if (size > 0) copy_entry(in.table, entry, stage.subspan(begin));
      warp.sync();
      warp.for_each(out.ssize(), [&](int64_t i) { out[i] = stage[i]; });
      continue;
    }
    for (int lane = 0; lane < warp.size(); ++lane) {  // The whole warp copies each long string.
      int64_t const each = warp.broadcast(entry, lane);
      auto const to = out.subspan(warp.broadcast(begin, lane));
      if (each < 0) continue;
      in.table.for_each_piece(
          each, [&](int64_t at, bytes_view piece) { copy_bytes(warp, piece, to.subspan(at, piece.size())); });
    }
  }
}

}  // namespace formats::parquet
