// SPDX-License-Identifier: Apache-2.0
//
// The set bits and the runs of a view, for one thread to go through in order.
#pragma once

#include "bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// The positions [begin, end), which all hold `value`.
struct bit_run {
  int64_t begin;
  int64_t end;
  bool value;
};

namespace detail {

/// A forward iterator, and the range from it to the end. A `Cursor` has `get()`, `advance()` and `position`, which
/// is the view's size at the end.
template <class Cursor>
class cursor_range {
 public:
  using iterator_category = stl::forward_iterator_tag;
  using value_type = decltype(declval<Cursor>().get());
  using difference_type = int64_t;
  using pointer = void;
  using reference = value_type;

  constexpr cursor_range() = default;
  BITSPAN_HOST_DEVICE constexpr explicit cursor_range(Cursor cursor) : cursor_{cursor} { cursor_.advance(); }

  BITSPAN_HOST_DEVICE constexpr cursor_range begin() const { return *this; }
  BITSPAN_HOST_DEVICE constexpr cursor_range end() const {
    cursor_range last = *this;
    last.cursor_.position = cursor_.bits.size();
    return last;
  }

  BITSPAN_HOST_DEVICE constexpr value_type operator*() const { return cursor_.get(); }
  BITSPAN_HOST_DEVICE constexpr cursor_range& operator++() {
    cursor_.advance();
    return *this;
  }
  BITSPAN_HOST_DEVICE constexpr cursor_range operator++(int) {
    cursor_range const before = *this;
    ++*this;
    return before;
  }
  BITSPAN_HOST_DEVICE constexpr bool operator==(cursor_range const& other) const {
    return cursor_.position == other.cursor_.position;
  }
  BITSPAN_HOST_DEVICE constexpr bool operator!=(cursor_range const& other) const { return !(*this == other); }

 private:
  Cursor cursor_;
};

template <class Word>
struct set_bit_cursor {
  bit_span<Word const> bits;
  int64_t position = 0;
  int64_t start = -64;
  uint64_t unseen = 0;  // Of the 64 bits from `start` on.

  BITSPAN_HOST_DEVICE constexpr int64_t get() const { return position; }
  BITSPAN_HOST_DEVICE constexpr void advance() {
    while (unseen == 0 && (start += 64) < bits.size()) unseen = bits.template word<uint64_t>(start);
    position = unseen == 0 ? bits.size() : start + lowest_set_bit(unseen);
    unseen &= unseen - 1;
  }
};

template <class Word>
struct run_cursor {
  bit_span<Word const> bits;
  int64_t position = 0;
  int64_t end = 0;

  BITSPAN_HOST_DEVICE constexpr bit_run get() const { return {position, end, bits[position]}; }
  BITSPAN_HOST_DEVICE constexpr void advance() {
    position = end;
    uint64_t const same = position < bits.size() && bits[position] ? ~uint64_t{0} : 0;
    for (int length = 64; length == 64 && end < bits.size(); end = detail::min(end + length, bits.size())) {
      length = lowest_set_bit(bits.template word<uint64_t>(end) ^ same);
    }
  }
};

}  // namespace detail

/// `for (int64_t position : set_bits(bits))`
template <class Word>
BITSPAN_HOST_DEVICE constexpr auto set_bits(bit_span<Word> bits) {
  return detail::cursor_range{detail::set_bit_cursor<stl::remove_const_t<Word>>{bits}};
}

/// `for (auto [begin, end, value] : runs(bits))`. Set and clear runs alternate, and none is empty.
template <class Word>
BITSPAN_HOST_DEVICE constexpr auto runs(bit_span<Word> bits) {
  return detail::cursor_range{detail::run_cursor<stl::remove_const_t<Word>>{bits}};
}

BITSPAN_END_NAMESPACE
