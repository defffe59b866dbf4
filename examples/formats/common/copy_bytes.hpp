// SPDX-License-Identifier: Apache-2.0
//
// Copies of bytes at any alignment: by one group inside a kernel, or many in one launch.
#pragma once

#include "common/context.hpp"

#include <cstring>

namespace formats {

/// All threads of the group call it. The spans have one size and do not overlap.
template <class Group>
BITSPAN_HOST_DEVICE void copy_bytes(Group group, bytes_view from, span<uint8_t> to) {
  if constexpr (std::is_same_v<Group, bitspan::host_executor>) {
    if (!from.empty()) std::memcpy(to.first(from.size()).data(), from.data(), from.size());
  } else if (from.size() < 256) {
    group.for_each(from.ssize(), [&](int64_t i) { to[i] = from[i]; });
  } else {
    // Bytes are a mask of byte words, which the library moves 16 at a time whatever their addresses.
    bitspan::copy(group, bitspan::bit_span<uint8_t const>{from, 0, from.ssize() * 8},
                  bitspan::bit_span<uint8_t>{to, 0, to.ssize() * 8});
  }
}

struct byte_copy {
  bytes_view from;
  span<uint8_t> to;
};

/// Makes the `count` copies that `copy_at(i)` names, `bytes` in all: short ones a thread each, long ones together.
template <class Group, class CopyAt>
BITSPAN_HOST_DEVICE void copy_texts(Group group, int64_t count, int64_t bytes, CopyAt const& copy_at) {
  if (group.size() == 1 || bytes / 256 > count) {
    for (int64_t i = 0; i < count; ++i) {
      byte_copy const text = copy_at(i);
      copy_bytes(group, text.from, text.to);
    }
  } else {
    group.for_each(count, [&](int64_t i) {
      byte_copy const text = copy_at(i);
      for (int64_t at = 0; at < text.from.ssize(); ++at) text.to[at] = text.from[at];
    });
  }
}

inline namespace SIDE {

void copy_all(context& ctx, std::vector<byte_copy> const& copies);

void clear_all(context& ctx, std::vector<span<uint32_t>> const& arrays);

/// The pieces end to end in a new buffer.
buffer<uint8_t> join(context& ctx, std::vector<bytes_view> const& pieces);

}  // namespace SIDE
}  // namespace formats
