// Puts a tile's strings end to end, and writes their offsets.
#pragma once

#include "common/copy_bytes.hpp"
#include "parquet/read/write_values.hpp"

namespace formats::parquet {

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
