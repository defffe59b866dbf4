// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/page_codecs.hpp"

#include "common/byte_cursor.hpp"

namespace formats::parquet {
namespace {

/// Hadoop's frame is a size, then LZ4 blocks that give that many bytes, each after its own size.
bool inflate_hadoop_frames(bytes_view framed, span<uint8_t> out) {
  byte_cursor in{framed};
  auto const big_endian = [&] { return int64_t{__builtin_bswap32(in.little_endian<uint32_t>())}; };
  while (in.remaining() > 0) {
    int64_t left = big_endian();
    if (left > out.ssize()) return false;
    while (left > 0) {
      int64_t const written = decompress(codec::lz4, in.take(big_endian()), out.first(left));
      if (written <= 0) return false;
      out = out.subspan(written);
      left -= written;
    }
  }
  return out.empty() && !in.failed();
}

}  // namespace

codec codec_of(compression kind) {
  switch (kind) {
    case compression::none: return codec::none;
    case compression::snappy: return codec::snappy;
    case compression::gzip: return codec::gzip;
    case compression::brotli: return codec::brotli;
    case compression::zstd: return codec::zstd;
    default: return codec::lz4;
  }
}

// Only trying tells Hadoop's frames from the bare block that old C++ writers stored under the same name.
bool inflate_on_host(compression kind, bytes_view stored, span<uint8_t> out) {
  if (kind == compression::hadoop_lz4 && inflate_hadoop_frames(stored, out)) return true;
  return decompress(codec_of(kind), stored, out) == out.ssize();
}

}  // namespace formats::parquet
