// Encodes the hybrid of runs and bit packing that holds levels and dictionary indexes.
#pragma once

#include "common/bit_packing.hpp"

namespace formats::parquet {

/// Room enough for `encode_hybrid`: eight numbers take no more than their bits and a header or two.
BITSPAN_HOST_DEVICE constexpr int64_t max_hybrid_size(int64_t count, int width) {
  return (count / 8 + 2) * (width + 2);
}

/// Eight numbers fill whole bytes, so each lane packs eight. Zeros fill up the last eight.
template <class Group, class Number>
BITSPAN_HOST_DEVICE void pack_numbers(Group group, span<Number const> numbers, int width, span<uint8_t> out) {
  for (int64_t eight = group.rank(); eight * 8 < numbers.ssize(); eight += group.size()) {
    int64_t at = eight * width;
    uint64_t bits = 0;
    int held = 0;
    for (int64_t i = eight * 8; i < eight * 8 + 8; ++i) {
      bits |= uint64_t{i < numbers.ssize() ? numbers[i] : Number{0}} << held;
      for (held += width; held >= 8; held -= 8, bits >>= 8) out[at++] = static_cast<uint8_t>(bits);
    }
  }
}

/// The first of 0, `step`, 2 `step` and so on, below `end`, at which `found` holds, or `end`.
template <class Group, class Found>
BITSPAN_HOST_DEVICE int64_t first_where(Group warp, int64_t end, int64_t step, Found found) {
  for (int64_t first = 0; first < end; first += step * warp.size()) {
    int64_t const mine = first + step * warp.rank();
    uint32_t const votes = warp.ballot(mine < end && found(mine));
    if (votes != 0) return first + step * bitspan::lowest_set_bit(votes);
  }
  return end;
}

/// Takes turns: packed eights up to where a run begins that is worth its header, then that run. Returns the size.
template <class Group, class Number>
BITSPAN_HOST_DEVICE int64_t encode_hybrid(Group warp, span<Number const> numbers, int width, span<uint8_t> out) {
  int64_t const shortest = larger(8, 16 / width + 1);
  int64_t size = 0;
  auto const put_header = [&](int64_t header) {
    if (warp.rank() == 0) put_varint(out, size, static_cast<uint32_t>(header));
    size += varint_size(static_cast<uint32_t>(header));
  };

  while (!numbers.empty()) {
    int64_t const packed = first_where(warp, numbers.ssize(), 8, [&](int64_t at) {
      if (at + shortest > numbers.ssize() || numbers[at] != numbers[at + 1]) return false;
      uint32_t differences = 0;
      for (int64_t i = 2; i < shortest; ++i) differences |= numbers[at + i] ^ numbers[at];
      return differences == 0;
    });
    if (packed > 0) {
      put_header(divide_up(packed, 8) << 1 | 1);
      pack_numbers(warp, numbers.first(packed), width, out.subspan(size));
      size += divide_up(packed, 8) * width;
      numbers = numbers.subspan(packed);
    }
    if (numbers.empty()) break;

    uint32_t const repeated = numbers[0];
    int64_t const run = first_where(warp, numbers.ssize(), 1, [&](int64_t at) { return numbers[at] != repeated; });
    put_header(run << 1);
    for (int bit = 0; bit < width; bit += 8, ++size) {
      if (warp.rank() == 0) out[size] = static_cast<uint8_t>(repeated >> bit);
    }
    numbers = numbers.subspan(run);
  }
  return size;
}

}  // namespace formats::parquet
