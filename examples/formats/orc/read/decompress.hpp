// SPDX-License-Identifier: Apache-2.0
//
// Compressed streams to plain ones, in the kernels' memory.
#pragma once

#include "common/context.hpp"
#include "common/table.hpp"
#include "orc/read/blocks.hpp"

namespace formats::orc {

struct plain_stream {
  bytes_view bytes;
  bool is_damaged = false;             // A block did not decompress.
  std::vector<int64_t> stored_starts;  // Of each whole block, and then their end.
  std::vector<int64_t> plain_starts;
};

struct plain_streams {
  std::vector<plain_stream> streams;
  table storage;
  int64_t size = 0;
};

namespace SIDE {

/// Works through the streams in waves of about `scratch` bytes, and stops early once `size` is over `limit`.
/// A last block that is cut short is left out.
plain_streams decompress_streams(context& ctx, block_codec compression, std::vector<bytes_view> const& stored,
                                 int64_t scratch, int64_t limit);

}  // namespace SIDE
}  // namespace formats::orc
