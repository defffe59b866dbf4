// SPDX-License-Identifier: Apache-2.0
//
// Reading one protobuf message of the metadata.
#pragma once

#include "common/io.hpp"
#include "orc.pb.h"
#include "orc/read/blocks.hpp"

namespace formats::orc {

/// A message may decompress to its allowance and 256 bytes for each stored one, up to `largest_message`. Once parsed,
/// it may take four times that. A file has one footer but any number of other messages, so those are allowed little.
inline constexpr int64_t largest_message = 256 << 20;

template <class Message>
inline constexpr int64_t allowance = std::is_same_v<Message, proto::Footer> ? 16 << 20 : 4 << 10;

/// `message` is in an arena of its own. Throws a format_error that names `what` it is.
void read_message(source const& file, byte_range range, block_codec compression, int64_t allowed,
                  google::protobuf::MessageLite& message, std::string_view what);

template <class Message>
class stored_message {
 public:
  stored_message(source const& file, byte_range range, block_codec compression, std::string_view what) {
    read_message(file, range, compression, allowance<Message>, *message_, what);
  }

  Message const& operator*() const { return *message_; }

 private:
  google::protobuf::Arena arena_;
  Message* message_ = google::protobuf::Arena::Create<Message>(&arena_);
};

}  // namespace formats::orc
