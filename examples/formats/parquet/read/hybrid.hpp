// The hybrid of runs and bit packing that holds levels, dictionary indexes and booleans.
#pragma once

#include "common/bit_packing.hpp"

namespace formats::parquet {

/// Fills `out` with numbers of up to 32 bits. All lanes read each run's header, and then share its numbers. Returns
/// the largest number, or -1 if the bytes run out first. The last run needs no padding.
template <class Group, class Number>
BITSPAN_HOST_DEVICE int64_t decode_hybrid(Group group, bytes_view bytes, int width, span<Number> out) {
  byte_cursor in{bytes};
  uint32_t largest = 0;
  while (!out.empty()) {
    auto const header = in.varint<uint32_t>();
    bool const is_packed = (header & 1) != 0;
    int64_t const stated = int64_t{header >> 1} * (is_packed ? 8 : 1);
    auto const run = out.first(smaller(stated, out.ssize()));
    bytes_view const rest = in.rest();
    in.take(packed_size(is_packed ? run.ssize() : 1, width));
    if (in.failed()) return -1;

    if (is_packed) {
      for (int64_t i = group.rank(); i < run.ssize(); i += group.size()) {
        auto const number = unpack_lsb_first<uint32_t>(rest, i, width);
        largest = larger(largest, number);
        run[i] = static_cast<Number>(number);
      }
    } else if (!run.empty()) {
      auto const number = unpack_lsb_first<uint32_t>(rest, 0, width);
      largest = larger(largest, number);
      for (int64_t i = group.rank(); i < run.ssize(); i += group.size()) run[i] = static_cast<Number>(number);
    }
    out = out.subspan(run.size());
  }
  group.sync();
  return group.all_reduce(largest, [](uint32_t a, uint32_t b) { return a < b ? b : a; });
}

}  // namespace formats::parquet
