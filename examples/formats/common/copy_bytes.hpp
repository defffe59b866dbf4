// SPDX-License-Identifier: Apache-2.0
//
// Copies of bytes at any alignment: by one group inside a kernel, or many in one launch.
#pragma once

#include "common/byte_cursor.hpp"
#include "common/context.hpp"

#include <cstring>

namespace formats {

/// From this many bytes on, a text is worth a warp.
inline constexpr int64_t long_text = 256;

/// By one thread. The spans have one size and do not overlap.
BITSPAN_HOST_DEVICE inline void copy_bytes(bytes_view from, span<uint8_t> to) {
#ifdef __CUDA_ARCH__  // The stores of a lone thread cost the same whatever their size.
  int64_t const size = from.ssize();
  int64_t at = 0;
  for (; at < size && reinterpret_cast<std::uintptr_t>(&to[at]) % 4 != 0; ++at) to[at] = from[at];
  for (; at + 4 <= size; at += 4) view_as<uint32_t>(to.subspan(at, 4))[0] = load_unaligned<uint32_t>(from, at);
  for (; at < size; ++at) to[at] = from[at];
#else
  if (!from.empty()) std::memcpy(to.first(from.size()).data(), from.data(), from.size());
#endif
}

/// The same by a group, all of whose threads call it.
template <class Group>
BITSPAN_HOST_DEVICE void copy_bytes(Group group, bytes_view from, span<uint8_t> to) {
  if constexpr (Group::is_serial) {
    copy_bytes(from, to);
  } else if (from.ssize() < long_text) {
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

/// Makes the `count` copies that `copy_at(i)` names.
template <class Group, class CopyAt>
BITSPAN_HOST_DEVICE void copy_texts(Group group, int64_t count, CopyAt const& copy_at) {
  group.for_each_sized(
      count, [&](int64_t i) { return copy_at(i).from.ssize(); },
      [&](auto who, int64_t i) {
        byte_copy const text = copy_at(i);
        copy_bytes(who, text.from, text.to);
      });
}

inline namespace SIDE {

void copy_all(context& ctx, std::vector<byte_copy> const& copies);

/// The pieces end to end in a new buffer.
buffer<uint8_t> join(context& ctx, std::vector<bytes_view> const& pieces);

}  // namespace SIDE
}  // namespace formats
