// SPDX-License-Identifier: Apache-2.0
#include "orc/read/message.hpp"

#include "common/error.hpp"

namespace formats::orc {
namespace {

std::vector<uint8_t> decompress_message(bytes_view stored, block_codec compression, std::string_view what) {
  int64_t const limit = largest_message_from(stored.ssize());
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

}  // namespace

void read_message(source const& file, byte_range range, block_codec compression, google::protobuf::MessageLite& message,
                  std::string_view what) {
  require(range.size <= largest_message, "the ORC ", what, " is over its limit of ", largest_message, " bytes");
  auto bytes = file.read(range);
  if (compression.kind != codec::none) bytes = decompress_message(view_of(bytes), compression, what);
  require(message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())), "the ORC ", what, " is damaged");
}

}  // namespace formats::orc
