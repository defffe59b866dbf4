// SPDX-License-Identifier: Apache-2.0
#include "common/copy_bytes.hpp"

#include <algorithm>

namespace formats::inline SIDE {

void copy_all(context& ctx, std::vector<byte_copy> const& copies) {
  constexpr int64_t step = 128 << 10;  // Long copies are cut up, so that no block runs long after the others.
  std::vector<byte_copy> parts;
  parts.reserve(copies.size());
  for (auto const& [from, to] : copies) {
    if (from.size() != to.size()) throw std::invalid_argument{"copy between spans of different sizes"};
    for (int64_t at = 0; at < from.ssize(); at += step) {
      int64_t const size = std::min(step, from.ssize() - at);
      parts.push_back({from.subspan(at, size), to.subspan(at, size)});
    }
  }
  auto const uploaded = ctx.space.upload(parts);
  auto const list = uploaded.const_view();
  ctx.on.for_each_block(list.ssize(),
                        [=] KERNEL(auto block, int64_t i) { copy_bytes(block, list[i].from, list[i].to); });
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
