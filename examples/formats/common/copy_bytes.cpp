// SPDX-License-Identifier: Apache-2.0
#include "common/copy_bytes.hpp"

namespace formats::inline SIDE {

void copy_all(context& ctx, std::vector<byte_copy> const& copies) {
  std::vector<bitspan::bit_span<uint8_t const>> sources(copies.size());
  std::vector<bitspan::bit_span<uint8_t>> destinations(copies.size());
  for (std::size_t i = 0; i < copies.size(); ++i) {
    sources[i] = bitspan::bit_span{copies[i].from};
    destinations[i] = bitspan::bit_span{copies[i].to};
  }
  if (side_is_device) return bitspan::copy_each(ctx.on, sources, destinations);
  parallel_for(std::ssize(copies), [&](int64_t i) { bitspan::copy(bitspan::host, sources[i], destinations[i]); });
}

buffer<uint8_t> join(context& ctx, std::vector<bytes_view> const& pieces) {
  int64_t size = 0;
  for (bytes_view const piece : pieces) size += piece.ssize();
  auto joined = ctx.space.allocate<uint8_t>(size);
  std::vector<byte_copy> copies;
  copies.reserve(pieces.size());
  int64_t at = 0;
  for (bytes_view const piece : pieces) {
    copies.push_back({piece, joined.view().subspan(at, piece.size())});
    at += piece.ssize();
  }
  copy_all(ctx, copies);
  return joined;
}

}  // namespace formats::inline SIDE
