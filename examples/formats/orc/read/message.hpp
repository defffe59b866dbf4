// SPDX-License-Identifier: Apache-2.0
//
// Reading one protobuf message of the metadata.
#pragma once

#include "common/io.hpp"
#include "orc.pb.h"
#include "orc/read/blocks.hpp"

namespace formats::orc {

/// A message holds at most this many bytes, compressed or not. A compressed one is also limited by its own size.
inline constexpr int64_t largest_message = 256 << 20;
constexpr int64_t largest_message_from(int64_t compressed) {
  return smaller((1 << 20) + 256 * compressed, largest_message);
}

/// Throws a format_error that names `what` the message is.
void read_message(source const& file, byte_range range, block_codec compression, google::protobuf::MessageLite& message,
                  std::string_view what);

}  // namespace formats::orc
