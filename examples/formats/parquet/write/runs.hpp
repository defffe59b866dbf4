// SPDX-License-Identifier: Apache-2.0
//
// Encodes the hybrid of runs and bit packing that holds levels and dictionary indexes. Its input is the numbers,
// already packed, as a mask. For a flat column's levels, that is the validity mask itself.
#pragma once

#include "common/byte_cursor.hpp"

namespace formats::parquet {

/// Room enough for `encode_hybrid`: eight numbers take no more than their bits and a header or two.
BITSPAN_HOST_DEVICE constexpr int64_t max_hybrid_size(int64_t count, int width) {
  return (count / 8 + 2) * (width + 2);
}

/// Numbers of 1 to 32 bits, end to end.
struct packed_numbers {
  mask_view bits;
  int width;

  /// Which bits from `position` on differ from their twins in the next number.
  BITSPAN_HOST_DEVICE uint32_t changes(int64_t position) const {
    return bits.word(position) ^ bits.word(position + width);
  }
  BITSPAN_HOST_DEVICE bool are_equal(int64_t begin, int64_t end) const {
    int64_t const last = (end - 1) * width;
    for (int64_t at = begin * width; at < last; at += 32) {
      if ((changes(at) & bitspan::set_least_significant_bits(smaller(last - at, 32))) != 0) return false;
    }
    return true;
  }
};

/// Zeros fill up the bytes that the bits leave.
template <class Group>
BITSPAN_HOST_DEVICE void store_bits(Group warp, mask_view bits, span<uint8_t> out) {
  auto const rest = out.subspan(bits.size() / 8);
  warp.for_each(rest.ssize(), [&](int64_t i) { rest[i] = 0; });
  bitspan::copy(warp, bits, bitspan::bit_span<uint8_t>{out, 0, bits.size()});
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

/// How many numbers from `begin` on equal that one.
template <class Group>
BITSPAN_HOST_DEVICE int64_t run_length(Group warp, packed_numbers numbers, int64_t begin) {
  int64_t const first = begin * numbers.width;
  int64_t const bits = numbers.bits.size() - numbers.width - first;
  int64_t const word = first_where(warp, bits, 32, [&](int64_t at) { return numbers.changes(first + at) != 0; });
  return smaller(word + bitspan::lowest_set_bit(numbers.changes(first + word)), bits) / numbers.width + 1;
}

/// What a run costs in headers.
inline constexpr int run_bits = 24;

/// About the bytes that runs would save, from a sample. They save a number's bits if enough equal ones follow it.
template <class Group>
BITSPAN_HOST_DEVICE int64_t estimate_saving(Group warp, packed_numbers numbers) {
  constexpr int64_t step = 37;  // Few patterns have this period.
  int64_t const length = run_bits / numbers.width + 2;
  int64_t const starts = larger(numbers.bits.size() / numbers.width - length, 0);
  int64_t const hits =
      warp.sum(divide_up(starts, step), [&](int64_t i) { return numbers.are_equal(i * step, i * step + length); });
  return packed_size(hits * step, numbers.width);
}

/// Takes turns: packed eights up to where a run begins that is worth its headers, then that run. That is slow, so
/// where it would save less than `least_saving` bytes, all is packed. Returns the size.
template <class Group>
BITSPAN_HOST_DEVICE int64_t encode_hybrid(Group warp, packed_numbers numbers, int64_t least_saving, span<uint8_t> out) {
  int const width = numbers.width;
  int64_t const count = numbers.bits.size() / width;
  int64_t const shortest = larger(8, run_bits / width + 1);
  bool const has_runs = estimate_saving(warp, numbers) >= least_saving;
  int64_t size = 0;
  auto const put_header = [&](int64_t header) {
    if (warp.rank() == 0) put_varint(out, size, static_cast<uint32_t>(header));
    size += varint_size(static_cast<uint32_t>(header));
  };
  for (int64_t done = 0; done < count;) {
    auto const begins_run = [&](int64_t at) {
      return done + at + shortest <= count && numbers.are_equal(done + at, done + at + shortest);
    };
    int64_t const packed = has_runs ? first_where(warp, count - done, 8, begins_run) : count;
    if (packed > 0) {
      int64_t const eights = divide_up(packed, 8);
      put_header(eights << 1 | 1);
      store_bits(warp, numbers.bits.slice(done * width, (done + packed) * width), out.subspan(size, eights * width));
      size += eights * width;
      done += packed;
    }
    if (done == count) break;
    int64_t const run = run_length(warp, numbers, done);
    uint64_t const repeated = numbers.bits.is_absent() ? 1 : bitspan::packed_span{numbers.bits, width, count}[done];
    put_header(run << 1);
    for (int bit = 0; bit < width; bit += 8, ++size) {
      if (warp.rank() == 0) out[size] = static_cast<uint8_t>(repeated >> bit);
    }
    done += run;
  }
  return size;
}

}  // namespace formats::parquet
