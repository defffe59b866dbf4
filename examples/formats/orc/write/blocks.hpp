// SPDX-License-Identifier: Apache-2.0
//
// One block of a compressed stream.
#pragma once

#include "orc/format.hpp"

namespace formats::orc {

struct written_block {
  std::array<uint8_t, block_header_size> header;
  bytes_view body;
};

/// Bytes that did not shrink are stored as they are.
inline written_block smaller_block(bytes_view plain, bytes_view compressed) {
  bool const shrank = compressed.size() < plain.size();
  bytes_view const body = shrank ? compressed : plain;
  auto const header = body.size() * 2 + (shrank ? 0 : 1);
  return {{static_cast<uint8_t>(header), static_cast<uint8_t>(header >> 8), static_cast<uint8_t>(header >> 16)}, body};
}

}  // namespace formats::orc
