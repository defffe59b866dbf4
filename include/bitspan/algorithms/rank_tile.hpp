// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../executors/executor.hpp"
#include "../views/bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// Up to `Bits` bits that any lane of a group can rank with two loads. It has no constructor, so it can be in shared
/// memory. A group writes some of `bits()`, from the first on, and then calls `index`.
template <int Bits>
class rank_tile {
 public:
  BITSPAN_HOST_DEVICE bit_span<uint32_t> bits() { return {span{words_}, 0, Bits}; }

  /// Makes `rank` work below `size`, and returns how many of those bits are set.
  template <class Group, detail::if_executor<Group> = 0>
  BITSPAN_HOST_DEVICE int index(Group group, int64_t size) {
    static_assert(Group::space != memory_space::device, "bitspan: a rank_tile is for host, thread, warp or block");
    detail::require_range(0, size, Bits);
    auto const ones = [&](int64_t i) { return popcount(words()[i] & set_least_significant_bits(size - 32 * i)); };
    auto const note = [&](int64_t i, int64_t sum, int64_t) { span<int>{before_}[i] = static_cast<int>(sum); };
    return static_cast<int>(group.exclusive_scan(num_bitmask_words(size), ones, note));
  }

  BITSPAN_HOST_DEVICE bool operator[](int position) const {
    return bit_is_set(words(), static_cast<unsigned>(position));
  }

  /// The number of set bits before a position.
  BITSPAN_HOST_DEVICE int rank(int position) const {
    int const word = word_index(position);
    return span<int const>{before_}[word] +
           popcount(words()[word] & set_least_significant_bits(intra_word_index(position)));
  }

 private:
  BITSPAN_HOST_DEVICE span<uint32_t const> words() const { return span<uint32_t const>{words_}; }

  uint32_t words_[num_bitmask_words(Bits)];
  int before_[num_bitmask_words(Bits)];
};

BITSPAN_END_NAMESPACE
