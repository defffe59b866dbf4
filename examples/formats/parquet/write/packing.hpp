// SPDX-License-Identifier: Apache-2.0
//
// Numbers of 1 to 32 bits into words, lowest bit first.
#pragma once

#include "common/base.hpp"

namespace formats::parquet {

/// For one lane that has the words to itself. With a width of zero it writes nothing.
class word_packer {
 public:
  BITSPAN_HOST_DEVICE word_packer(span<uint32_t> words, int width) : words_{words}, width_{width} {}

  BITSPAN_HOST_DEVICE void put(uint32_t number) {
    bits_ |= uint64_t{number} << held_;
    held_ += width_;
    if (held_ >= 32) flush();
  }
  BITSPAN_HOST_DEVICE void finish() {
    if (held_ > 0) flush();
  }

 private:
  BITSPAN_HOST_DEVICE void flush() {
    words_[next_++] = static_cast<uint32_t>(bits_);
    bits_ >>= 32;
    held_ -= 32;
  }

  span<uint32_t> words_;
  int width_;
  int next_ = 0;
  int held_ = 0;
  uint64_t bits_ = 0;
};

/// A lane for each word, so that neighbours read and write neighbours.
template <class Group>
BITSPAN_HOST_DEVICE void pack_numbers(Group group, span<int32_t const> numbers, int width, span<uint32_t> words) {
  group.for_each(bitspan::num_bitmask_words(numbers.ssize() * width), [&](int64_t word) {
    int64_t i = word * 32 / width;
    int const skipped = static_cast<int>(word * 32 - i * width);
    uint32_t bits = static_cast<uint32_t>(numbers[i]) >> skipped;
    for (int held = width - skipped; held < 32 && ++i < numbers.ssize(); held += width) {
      bits |= static_cast<uint32_t>(numbers[i]) << held;
    }
    words[word] = bits;
  });
}

}  // namespace formats::parquet
