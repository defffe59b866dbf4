// SPDX-License-Identifier: Apache-2.0
#include "orc/read/message.hpp"

#include "common/error.hpp"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <cstring>

namespace formats::orc {
namespace {

std::vector<uint8_t> decompress_message(bytes_view stored, block_codec compression, int64_t limit,
                                        std::string_view what) {
  std::vector<uint8_t> plain;
  host_memory host;
  auto const scratch = host.allocate<uint8_t>(compression.room_for({stored, true}));
  for (byte_cursor stream{stored}; stream.remaining() > 0;) {
    auto [body, is_compressed] = next_block(stream);
    require(!stream.failed(), "the ORC ", what, " is damaged: a compressed block is cut short");
    if (is_compressed) {
      int64_t const size = decompress(compression.kind, body, scratch.view());
      require(size != codec_failed, "the ORC ", what, " is damaged: a block does not decompress");
      body = scratch.view().first(size);
    }
    require(std::ssize(plain) + body.ssize() <= limit, "the ORC ", what, " is over its limit of ", limit, " bytes");
    plain.insert(plain.end(), body.begin(), body.end());
  }
  return plain;
}

/// Two bytes can parse to a hundred, so the parser gets no more input once its arena is too large.
struct metered_input : google::protobuf::io::CopyingInputStream {
  metered_input(bytes_view bytes, google::protobuf::Arena const& filled, int64_t most)
      : rest{bytes}, arena{filled}, limit{most} {}

  bool is_over_limit() const { return arena.SpaceAllocated() > static_cast<uint64_t>(limit); }

  int Read(void* buffer, int size) override {
    if (rest.empty() || is_over_limit()) return 0;
    bytes_view const part = rest.first(smaller(rest.ssize(), size));
    std::memcpy(buffer, part.data(), part.size());
    rest = rest.subspan(part.size());
    return static_cast<int>(part.size());
  }

  bytes_view rest;
  google::protobuf::Arena const& arena;
  int64_t limit;
};

}  // namespace

void read_message(source const& file, byte_range range, block_codec compression, int64_t allowed,
                  google::protobuf::MessageLite& message, std::string_view what) {
  require(range.size <= largest_message, "the ORC ", what, " is over its limit of ", largest_message, " bytes");
  int64_t const limit = smaller(allowed + 256 * range.size, largest_message);
  auto bytes = file.read(range);
  if (compression.kind != codec::none) bytes = decompress_message(view_of(bytes), compression, limit, what);
  metered_input input{view_of(bytes), *message.GetArena(), 4 * limit};
  google::protobuf::io::CopyingInputStreamAdaptor stream{&input};
  bool const parsed = message.ParseFromZeroCopyStream(&stream);
  require(!input.is_over_limit(), "the ORC ", what, " is over its limit of ", input.limit, " bytes once parsed");
  require(parsed, "the ORC ", what, " is damaged");
}

}  // namespace formats::orc
