// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// Parquet's order: a field begins with its lowest bit, and a byte is filled from its lowest bit.
struct lsb_first {};
/// ORC's order: a field begins with its highest bit, and a byte is filled from its highest bit.
struct msb_first {};

/// A view of unsigned fields of 0 to 64 bits, which lie one after another from the first bit of a `bit_span`.
/// With `msb_first` the words are bytes, and the bits of that `bit_span` are counted from the top of each.
template <class Word, class Order = lsb_first>
class packed_span {
 public:
  static constexpr bool is_msb_first = stl::is_same_v<Order, msb_first>;
  static_assert(is_msb_first ? sizeof(Word) == 1 : stl::is_same_v<Order, lsb_first>,
                "bitspan: the order is lsb_first, or for a view of bytes, msb_first");

  constexpr packed_span() = default;

  /// `bits` must hold the fields, and may be longer.
  BITSPAN_HOST_DEVICE constexpr packed_span(bit_span<Word> bits, detail::integer width, detail::integer size,
                                            Order = {})
      : size_{size}, width_{static_cast<int>(width)} {
    detail::require(width >= 0 && width <= 64, "bitspan: a field has 0 to 64 bits, not %lld", width);
    // Divided, since the product could overflow.
    detail::require(size >= 0 && (width == 0 || size <= bits.size() / width),
                    "bitspan: %lld fields of %lld bits are outside a size of %lld", size, width, bits.size());
    bits_ = bits.slice(0, size * width);
    detail::require(!bits_.is_absent() || bits_.empty(), "bitspan: an absent mask holds no fields");
  }

  template <class Mutable, stl::enable_if_t<stl::is_same_v<Mutable const, Word>, int> = 0>
  BITSPAN_HOST_DEVICE constexpr packed_span(packed_span<Mutable, Order> other)
      : bits_{other.bits()}, size_{other.size()}, width_{other.width()} {}

  BITSPAN_HOST_DEVICE constexpr int64_t size() const { return size_; }
  BITSPAN_HOST_DEVICE constexpr bool empty() const { return size_ == 0; }
  BITSPAN_HOST_DEVICE constexpr int width() const { return width_; }
  /// Exactly the bits of the fields.
  BITSPAN_HOST_DEVICE constexpr bit_span<Word> bits() const { return bits_; }

  /// Fields [begin, end).
  BITSPAN_HOST_DEVICE constexpr packed_span slice(int64_t begin, int64_t end) const {
    detail::require_range(begin, end, size_);
    packed_span part = *this;
    part.bits_ = bits_.slice(begin * width_, end * width_);
    part.size_ = end - begin;
    return part;
  }

  /// Loads only the words that hold a bit of the field.
  BITSPAN_HOST_DEVICE constexpr uint64_t operator[](int64_t index) const {
    detail::check_index(index, size_);
    constexpr int word_bits = detail::width<Word>;
    int64_t const first = bits_.begin_bit() + index * width_;
    int64_t word = word_index<Word>(first);
    auto const skip = static_cast<int>(intra_word_index<Word>(first));
    if (width_ == 0) return 0;
    uint64_t field = bits_.words()[word];
    int missing = width_ - (word_bits - skip);  // The bits in later words.
    if constexpr (is_msb_first) {
      for (; missing > 8; missing -= 8) field = field << 8 | bits_.words()[++word];
      field = missing <= 0 ? field >> -missing : field << missing | uint64_t{bits_.words()[++word]} >> (8 - missing);
    } else {
      for (field >>= skip; missing > 0; missing -= word_bits)
        field |= uint64_t{bits_.words()[++word]} << (width_ - missing);
    }
    return field & set_least_significant_bits<uint64_t>(width_);
  }

 private:
  bit_span<Word> bits_;
  int64_t size_ = 0;
  int width_ = 0;
};

template <class Word>
packed_span(bit_span<Word>, detail::integer, detail::integer) -> packed_span<Word>;
template <class Word, class Order>
packed_span(bit_span<Word>, detail::integer, detail::integer, Order) -> packed_span<Word, Order>;

BITSPAN_END_NAMESPACE
