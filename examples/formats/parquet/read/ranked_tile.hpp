// SPDX-License-Identifier: Apache-2.0
//
// A tile's worth of bits in shared memory, which any lane can rank in constant time.
#pragma once

#include "parquet/read/page_sizes.hpp"

namespace formats::parquet {

struct ranked_tile {
  static constexpr int64_t word_bits = bitspan::size_in_bits<uint32_t>();

  uint32_t words[tile_words];
  int32_t before[tile_words];  // The set bits in earlier words.

  /// Takes those of `bits` that `kept` selects, and returns them.
  template <class Group>
  BITSPAN_HOST_DEVICE mask_view assign(Group group, mask_view kept, mask_view bits) {
    auto const all = span<uint32_t>{words}.first(bitspan::num_bitmask_words(bits.size()));
    group.for_each(all.ssize(), [&](int64_t i) { all[i] = kept.is_absent() ? bits.word(i * word_bits) : 0; });
    return {all, 0, kept.is_absent() ? bits.size() : bitspan::compact(group, kept, bits, mutable_mask{all})};
  }

  /// Makes `rank` work for the bits last assigned, and returns how many are set.
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t index(Group group, mask_view assigned) {
    return group.exclusive_scan(
        bitspan::num_bitmask_words(assigned.size()),
        [&](int64_t i) { return bitspan::popcount(span<uint32_t>{words}[i]); },
        [&](int64_t i, int64_t sum, int64_t) { span<int32_t>{before}[i] = static_cast<int32_t>(sum); });
  }

  BITSPAN_HOST_DEVICE bool is_set(int32_t position) const {
    return bitspan::bit_is_set(span<uint32_t const>{words}, static_cast<uint32_t>(position));
  }

  /// The set bits before a position.
  BITSPAN_HOST_DEVICE int32_t rank(int32_t position) const {
    int32_t const word = bitspan::word_index(position);
    uint32_t const earlier = bitspan::set_least_significant_bits(bitspan::intra_word_index(position));
    return span<int32_t const>{before}[word] + bitspan::popcount(span<uint32_t const>{words}[word] & earlier);
  }
};

}  // namespace formats::parquet
