// SPDX-License-Identifier: Apache-2.0
#include "common/codec.hpp"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace formats {
namespace {

constexpr int zstd_level = 1;

char const* chars(bytes_view bytes) { return view_as<char const>(bytes).data(); }
char* chars(span<uint8_t> bytes) { return view_as<char>(bytes).data(); }

int64_t result(bool worked, std::size_t size) { return worked ? static_cast<int64_t>(size) : codec_failed; }

int64_t copy_block(bytes_view in, span<uint8_t> out) {
  if (in.size() > out.size()) return codec_failed;
  std::copy_n(in.data(), in.size(), out.data());
  return in.ssize();
}

z_stream zlib_stream(bytes_view in, span<uint8_t> out) {
  static uint8_t nowhere = 0;  // zlib refuses a null output, even an empty one.
  z_stream stream{};
  stream.next_in = in.data();
  stream.avail_in = static_cast<uInt>(in.size());
  stream.next_out = out.empty() ? &nowhere : out.data();
  stream.avail_out = static_cast<uInt>(out.size());
  return stream;
}

int64_t inflate_block(bytes_view in, span<uint8_t> out, bool has_header) {
  z_stream stream = zlib_stream(in, out);
  if (inflateInit2(&stream, has_header ? MAX_WBITS + 32 : -MAX_WBITS) != Z_OK) throw std::bad_alloc{};
  int status = inflate(&stream, Z_FINISH);
  while (has_header && status == Z_STREAM_END && stream.avail_in > 0) {
    inflateReset(&stream);
    status = inflate(&stream, Z_FINISH);
  }
  inflateEnd(&stream);
  return result(status == Z_STREAM_END, out.size() - stream.avail_out);
}

int64_t deflate_block(bytes_view in, span<uint8_t> out) {
  z_stream stream = zlib_stream(in, out);
  if (deflateInit2(&stream, Z_BEST_SPEED + 1, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc{};
  }
  int const status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return result(status == Z_STREAM_END, out.size() - stream.avail_out);
}

int64_t compress_block(codec kind, bytes_view in, span<uint8_t> out) {
  std::size_t size = out.size();
  switch (kind) {
    case codec::none: return copy_block(in, out);
    case codec::deflate: return deflate_block(in, out);
    case codec::snappy: {
      auto const status = snappy_compress(chars(in), in.size(), chars(out), &size);
      return result(status == SNAPPY_OK, size);
    }
    case codec::zstd: {
      thread_local std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> const state{ZSTD_createCCtx(), ZSTD_freeCCtx};
      if (!state) throw std::bad_alloc{};
      size = ZSTD_compressCCtx(state.get(), out.data(), out.size(), in.data(), in.size(), zstd_level);
      return result(ZSTD_isError(size) == 0, size);
    }
    default: throw std::invalid_argument{"this codec is only for reading"};
  }
}

}  // namespace

int64_t decompress(codec kind, bytes_view in, span<uint8_t> out) {
  if (in.ssize() > largest_block || out.ssize() > largest_block) return codec_failed;
  std::size_t size = out.size();
  switch (kind) {
    case codec::none: return copy_block(in, out);
    case codec::deflate: return inflate_block(in, out, false);
    case codec::gzip: return inflate_block(in, out, true);
    case codec::snappy: {
      auto const status = snappy_uncompress(chars(in), in.size(), chars(out), &size);
      return result(status == SNAPPY_OK, size);
    }
    case codec::zstd: {
      thread_local std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> const state{ZSTD_createDCtx(), ZSTD_freeDCtx};
      if (!state) throw std::bad_alloc{};
      size = ZSTD_decompressDCtx(state.get(), out.data(), out.size(), in.data(), in.size());
      return result(ZSTD_isError(size) == 0, size);
    }
    case codec::lz4: {
      int const written =
          LZ4_decompress_safe(chars(in), chars(out), static_cast<int>(in.size()), static_cast<int>(out.size()));
      return written < 0 ? codec_failed : written;
    }
    case codec::brotli: {
      auto const status = BrotliDecoderDecompress(in.size(), in.data(), &size, out.data());
      return result(status == BROTLI_DECODER_RESULT_SUCCESS, size);
    }
  }
  return codec_failed;
}

// Snappy's bound is the loosest of the three.
int64_t max_compressed_size(int64_t size) { return static_cast<int64_t>(snappy_max_compressed_length(size)) + 64; }

int64_t compress(codec kind, bytes_view in, span<uint8_t> out) {
  if (in.ssize() > largest_block) throw std::invalid_argument{"a block to compress is over 2 GiB"};
  int64_t const size = compress_block(kind, in, out);
  if (size == codec_failed) throw std::runtime_error{"compression failed"};
  return size;
}

}  // namespace formats
