// SPDX-License-Identifier: Apache-2.0
//
// Puts a tile's strings end to end, and writes their offsets.
#pragma once

#include "parquet/read/write_values.hpp"
#include "parquet/string_stage.hpp"

namespace formats::parquet {

/// What one warp writes of a tile's strings.
struct string_output {
  span<int64_t> offsets;
  bool writes_offsets;
  span<uint8_t> characters;  // Of the chunk.
  int64_t begin;             // Its share of those.
  int64_t end;
};

/// The whole warp copies what lies in its share of a string that goes to `position`.
template <class Group>
BITSPAN_HOST_DEVICE void write_long_string(Group warp, value_table const& table, int64_t entry, int64_t position,
                                           string_output const& out) {
  table.for_each_piece(entry, [&](int64_t at, bytes_view piece) {
    int64_t const first = position + at;
    int64_t const begin = larger(first, out.begin);
    int64_t const end = smaller(first + piece.ssize(), out.end);
    if (begin < end) copy_bytes(warp, piece.slice(begin - first, end - first), out.characters.slice(begin, end));
  });
}

/// A lane for each string, a warp's worth at a time. The first goes to `position`.
template <class Group>
BITSPAN_HOST_DEVICE void write_strings(Group warp, slot_values const& in, string_output const& out, int64_t position,
                                       string_stage& stage) {
  for (int64_t first = 0; first < out.offsets.ssize(); first += warp.size()) {
    int64_t const slot = first + warp.rank();
    int64_t const entry = slot < out.offsets.ssize() && in.has_value(slot) ? in.entry(slot) : -1;
    int64_t const size = entry < 0 ? 0 : in.table.size(entry);
    int64_t const begin = warp.inclusive_scan(size) - size;
    int64_t const total = warp.broadcast(begin + size, warp.size() - 1);
    if (slot < out.offsets.ssize() && out.writes_offsets) out.offsets[slot] = position + begin;
    if (!stage.suits(warp, total)) {
      for (int lane = 0; lane < warp.size() && position < out.end && position + total > out.begin; ++lane) {
        int64_t const each = warp.broadcast(entry, lane);
        if (each >= 0) write_long_string(warp, in.table, each, position + warp.broadcast(begin, lane), out);
      }
    } else if (position >= out.begin && position < out.end) {
      if (size > 0) copy_entry(in.table, entry, stage.from(begin));
      stage.flush(warp, out.characters.subspan(position, total));
    }
    position += total;
  }
}

}  // namespace formats::parquet
