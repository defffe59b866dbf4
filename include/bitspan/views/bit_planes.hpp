// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "packed_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// 32 numbers of up to 8 bits, held as one word for each of their bits. Comparing them all with a number then takes a
/// word operation for each bit, which is the quickest way from Parquet's levels to several masks. They begin as zeros.
class bit_planes {
 public:
  static constexpr int widest = 8;

  BITSPAN_HOST_DEVICE constexpr explicit bit_planes(int width) : width_{width} {
    detail::require(width >= 0 && width <= widest, "bitspan: bit planes hold 0 to 8 bits, not %lld", width);
  }

  /// Each of the `count` numbers from `first` on, which are still zeros, becomes `value`.
  BITSPAN_HOST_DEVICE constexpr void set(int first, int count, int value) {
    detail::require_range(first, first + count, 32);
    uint32_t const places = set_least_significant_bits(first + count) & ~set_least_significant_bits(first);
    each_bit([&](int bit) { planes_[bit] |= (value >> bit & 1) != 0 ? places : 0; });
  }

  /// The same with a field for each.
  template <class Word>
  BITSPAN_HOST_DEVICE constexpr void set(int first, packed_span<Word> fields) {
    detail::require_range(first, first + fields.size(), 32);
    detail::require_same_size(fields.width(), width_);
    if (width_ <= 0) return;
    uint32_t lowest_bits = 1;  // Of the fields in a word.
    for (int step = width_; step < 32; step *= 2) lowest_bits |= lowest_bits << step;
    int const per_word = bitspan::popcount(lowest_bits & ~0U >> (width_ - 1));
    auto const bits = static_cast<int>(fields.bits().size());
    BITSPAN_KEEP_LOOP
    for (int done = 0; done * width_ < bits; done += per_word) {
      int const taken = detail::min(bits - done * width_, 32);  // As one wide field, which loads only its own words.
      auto const word = static_cast<uint32_t>(packed_span{fields.bits().slice(done * width_, bits), taken, 1}[0]);
      if (width_ == 1) {
        planes_[0] |= word << first;
      } else {
        each_bit([&](int bit) { planes_[bit] |= compress_bits(word >> bit, lowest_bits) << (first + done); });
      }
    }
  }

  /// Bit `i` tells whether number `i` is `value` or more.
  BITSPAN_HOST_DEVICE constexpr uint32_t at_least(int value) const {
    uint32_t answer = ~0U;
    if (value >> width_ != 0) return value < 0 ? answer : 0;
    each_bit([&](int bit) { answer = (value >> bit & 1) != 0 ? answer & planes_[bit] : answer | planes_[bit]; });
    return answer;
  }

 private:
  /// A fixed bound lets the compiler keep the planes in registers.
  template <class F>
  BITSPAN_HOST_DEVICE constexpr void each_bit(F const& f) const {
    BITSPAN_UNROLL
    for (int bit = 0; bit < widest; ++bit) {
      if (bit == width_) return;
      f(bit);
    }
  }

  int width_;
  uint32_t planes_[widest]{};
};

BITSPAN_END_NAMESPACE
