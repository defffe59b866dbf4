// SPDX-License-Identifier: Apache-2.0
//
// What the Snappy library makes of a block, beside what `snappy_decoder` does on the CPU.
#pragma once

#include "common/snappy.hpp"

#include <optional>

namespace formats {

/// None for a block that is refused.
using decoded = std::optional<std::vector<uint8_t>>;

template <class Decode>
decoded decoded_by(int64_t room, Decode const& decode) {
  std::vector<uint8_t> out(room);
  int64_t const size = decode(view_of(out));
  if (size == codec_failed) return std::nullopt;
  out.resize(size);
  return out;
}

inline decoded by_the_library(bytes_view block, int64_t room) {
  return decoded_by(room, [block](span<uint8_t> out) { return decompress(codec::snappy, block, out); });
}

inline decoded by_our_decoder(bytes_view block, int64_t room) {
  return decoded_by(room, [block](span<uint8_t> out) { return snappy_decoder{}.decode(bitspan::host, block, out); });
}

}  // namespace formats
