// SPDX-License-Identifier: Apache-2.0
//
// Reading bytes that cannot be trusted, and the varints that both formats use.
#pragma once

#include "common/base.hpp"

#include <cstring>

namespace formats {

template <class Unsigned>
BITSPAN_HOST_DEVICE constexpr Unsigned zigzag_encode(Unsigned twos_complement) {
  return twos_complement << 1 ^ (Unsigned{0} - (twos_complement >> (sizeof(Unsigned) * 8 - 1)));
}

/// Returns the two's complement bits of the signed value.
template <class Unsigned>
BITSPAN_HOST_DEVICE constexpr Unsigned zigzag_decode(Unsigned code) {
  return code >> 1 ^ (Unsigned{0} - (code & 1));
}

template <class Unsigned>
BITSPAN_HOST_DEVICE constexpr int varint_size(Unsigned value) {
  int size = 1;
  for (; value >= 0x80; value >>= 7) ++size;
  return size;
}

/// Writes seven bits a byte, low bits first, and returns the position after them.
template <class Unsigned>
BITSPAN_HOST_DEVICE int64_t put_varint(span<uint8_t> out, int64_t position, Unsigned value) {
  for (; value >= 0x80; value >>= 7) out[position++] = static_cast<uint8_t>(value | 0x80);
  out[position] = static_cast<uint8_t>(value);
  return position + 1;
}

/// A little-endian value at any alignment. The caller has checked that it lies inside.
template <class T>
BITSPAN_HOST_DEVICE T load_unaligned(bytes_view bytes, int64_t position) {
  T value;
  std::memcpy(&value, bytes.subspan(position, sizeof(T)).data(), sizeof(T));
  return value;
}

template <class T>
BITSPAN_HOST_DEVICE void store_unaligned(span<uint8_t> bytes, int64_t position, T value) {
  std::memcpy(bytes.subspan(position, sizeof(T)).data(), &value, sizeof(T));
}

/// The bytes that `count` numbers of `width` bits fill.
BITSPAN_HOST_DEVICE constexpr int64_t packed_size(int64_t count, int width) {
  return bitspan::num_bitmask_words<uint8_t>(count * width);
}

/// Never reads outside its span. A read that does not fit gives zero or no bytes, and the cursor stays failed and at
/// its end, so a parser may check once after several reads.
class byte_cursor {
 public:
  byte_cursor() = default;
  BITSPAN_HOST_DEVICE explicit byte_cursor(bytes_view bytes) : bytes_{bytes} {}

  BITSPAN_HOST_DEVICE bool failed() const { return failed_; }
  BITSPAN_HOST_DEVICE int64_t position() const { return position_; }
  BITSPAN_HOST_DEVICE int64_t remaining() const { return bytes_.ssize() - position_; }
  BITSPAN_HOST_DEVICE bytes_view rest() const { return bytes_.subspan(position_, remaining()); }

  BITSPAN_HOST_DEVICE void fail() {
    failed_ = true;
    position_ = bytes_.ssize();
  }

  BITSPAN_HOST_DEVICE uint8_t byte() {
    if (remaining() > 0) return bytes_[position_++];
    fail();
    return 0;
  }

  BITSPAN_HOST_DEVICE bytes_view take(int64_t count) {
    if (count < 0 || count > remaining()) {
      fail();
      return {};
    }
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }

  template <class T>
  BITSPAN_HOST_DEVICE T little_endian() {
    bytes_view const value = take(sizeof(T));
    return value.empty() ? T{} : load_unaligned<T>(value, 0);
  }

  /// Fails on more bytes than the type can need.
  template <class Unsigned = uint64_t>
  BITSPAN_HOST_DEVICE Unsigned varint() {
    Unsigned value = 0;
    for (unsigned shift = 0; shift < sizeof(Unsigned) * 8; shift += 7) {
      uint8_t const next = byte();
      value |= static_cast<Unsigned>(next & 0x7F) << shift;
      if (next < 0x80) return failed_ ? 0 : value;
    }
    fail();
    return 0;
  }

  BITSPAN_HOST_DEVICE int64_t signed_varint() { return static_cast<int64_t>(zigzag_decode(varint())); }

 private:
  bytes_view bytes_;
  int64_t position_ = 0;
  bool failed_ = false;
};

}  // namespace formats
