// SPDX-License-Identifier: Apache-2.0
//
// libFuzzer's entry for the Snappy decoder, which must agree with the Snappy library on every input.
#include "../snappy_oracle.hpp"

#include <algorithm>
#include <cstdlib>

namespace {

using namespace formats;

void require_agreement(bytes_view block, int64_t room) {
  // The library adds one to a literal's length in 32 bits, and so takes one of 2^32 bytes for an empty one.
  constexpr uint8_t wrapping[] = {0xFC, 0xFF, 0xFF, 0xFF, 0xFF};
  decoded const ours = by_our_decoder(block, room);
  if (ours != by_the_library(block, room) && (ours || std::ranges::search(block, wrapping).empty())) std::abort();
}

}  // namespace

/// The input is taken as a block, as the elements of a block of the size that they make, and as text to compress.
extern "C" int LLVMFuzzerTestOneInput(uint8_t const* data, std::size_t size) {
  constexpr int64_t room = 1 << 16;
  bytes_view const input{data, size};
  require_agreement(input, room);

  uint64_t stated = 0;
  for (uint32_t at = 0; at < size; at = snappy_element{input, at}.end()) stated += snappy_element{input, at}.size;
  std::vector<uint8_t> block(varint_size(stated) + size);
  std::ranges::copy(input, block.begin() + put_varint(view_of(block), 0, stated));
  require_agreement(view_of(block), static_cast<int64_t>(smaller<uint64_t>(stated, room)));

  block.resize(max_compressed_size(input.ssize()));
  block.resize(compress(codec::snappy, input, view_of(block)));
  require_agreement(view_of(block), input.ssize());
  return 0;
}
