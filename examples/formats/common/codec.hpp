// SPDX-License-Identifier: Apache-2.0
//
// Block compression on the host, each codec from its own library.
#pragma once

#include "common/base.hpp"

namespace formats {

enum class codec : uint8_t {
  none,
  snappy,
  zstd,
  deflate,  // Without a header: what ORC calls ZLIB.
  gzip,     // One member or several.
  lz4,      // One raw block.
  brotli,
};

struct codec_job {
  codec kind = codec::none;
  bytes_view in;
  span<uint8_t> out;
};

inline constexpr int64_t codec_failed = -1;
inline constexpr int64_t largest_block = std::numeric_limits<int32_t>::max();

/// Returns the bytes written, or `codec_failed` if the input is damaged or `out` is too short.
int64_t decompress(codec kind, bytes_view in, span<uint8_t> out);

/// Room enough for `compress`, whatever the bytes.
int64_t max_compressed_size(int64_t size);

/// For none, Snappy, ZSTD and deflate. Returns the bytes written.
int64_t compress(codec kind, bytes_view in, span<uint8_t> out);

}  // namespace formats
