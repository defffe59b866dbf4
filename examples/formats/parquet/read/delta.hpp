// SPDX-License-Identifier: Apache-2.0
//
// DELTA_BINARY_PACKED: a first number, then blocks of differences, packed in miniblocks of their own widths.
#pragma once

#include "common/byte_cursor.hpp"

namespace formats::parquet {

/// Adds up one miniblock's differences from `last` on, and returns the last sum. Sums wrap, as the format asks.
template <class Group, class Number>
BITSPAN_HOST_DEVICE Number sum_miniblock(Group group, bytes_view packed, int width, Number least, Number last,
                                         span<Number> out) {
  bitspan::packed_span const steps{bitspan::bit_span{packed}, width, out.size()};
  for (int64_t first = 0; first < out.ssize(); first += group.size()) {
    int64_t const i = first + group.rank();
    Number const step = i < out.ssize() ? least + static_cast<Number>(steps[i]) : 0;
    Number const sum = last + group.inclusive_scan(step);
    if (i < out.ssize()) out[i] = sum;
    last = group.broadcast(sum, group.size() - 1);
  }
  return last;
}

/// Fills `out`, which is not empty, and leaves `in` after the encoding's last byte, or failed. `Number` is unsigned.
template <class Group, class Number>
BITSPAN_HOST_DEVICE void decode_delta(Group group, byte_cursor& in, span<Number> out) {
  int64_t const block_size = in.varint<uint32_t>();
  int64_t const miniblocks = in.varint<uint32_t>();
  int64_t const stated = in.varint<uint32_t>();
  auto last = static_cast<Number>(in.signed_varint());
  if (block_size == 0 || miniblocks == 0 || block_size % (miniblocks * 8) != 0 || stated < out.ssize()) in.fail();
  if (in.failed()) return;

  int64_t const miniblock_size = block_size / miniblocks;
  if (group.rank() == 0) out[0] = last;
  out = out.subspan(1);
  for (int64_t left = stated - 1; left > 0 && !in.failed();) {
    auto const least = static_cast<Number>(in.signed_varint());
    bytes_view const widths = in.take(miniblocks);
    for (int64_t i = 0; i < widths.ssize() && left > 0; ++i, left -= miniblock_size) {
      int const width = widths[i];
      bytes_view const packed = in.rest();
      if (width > 64 || packed_size(smaller(left, miniblock_size), width) > packed.ssize()) return in.fail();
      in.take(smaller(packed_size(miniblock_size, width), packed.ssize()));
      auto const part = out.first(smaller(miniblock_size, out.ssize()));
      last = sum_miniblock(group, packed, width, least, last, part);
      out = out.subspan(part.size());
    }
  }
  group.sync();
}

}  // namespace formats::parquet
