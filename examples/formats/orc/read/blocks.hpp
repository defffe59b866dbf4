// SPDX-License-Identifier: Apache-2.0
//
// The blocks of a compressed stream.
#pragma once

#include "common/byte_cursor.hpp"
#include "orc/format.hpp"

namespace formats::orc {

struct stored_block {
  bytes_view body;
  bool is_compressed;
};

/// Fails the cursor if the block does not fit.
BITSPAN_HOST_DEVICE inline stored_block next_block(byte_cursor& stream) {
  int64_t header = 0;
  for (int i = 0; i < block_header_size; ++i) header |= stream.byte() << 8 * i;
  return {stream.take(header / 2), header % 2 == 0};
}

struct block_codec {
  codec kind = codec::none;
  int64_t block_size = 0;

  /// A block does not say how large it becomes. The file's block size bounds that, and so does the codec's best ratio.
  int64_t room_for(stored_block block) const {
    if (kind == codec::brotli) return block_size;
    int64_t const ratio = kind == codec::zstd ? 32768 : kind == codec::deflate ? 1032 : kind == codec::lz4 ? 255 : 22;
    return smaller(block_size, block.body.ssize() * ratio);
  }
};

}  // namespace formats::orc
