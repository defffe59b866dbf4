// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "bit_iterator.hpp"
#include "span.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The `Word` of a view of these elements. An untyped buffer, such as `rmm::device_buffer`, is bytes.
/// It is a class because nvcc writes a nested alias out wrongly where a generic lambda names a deduced type.
template <class Element>
struct viewed {
  using word = stl::conditional_t<stl::is_void_v<Element>, uint8_t, word_for<Element>>;
  using type = stl::conditional_t<stl::is_const_v<Element>, word const, word>;
};

template <class Element>
using viewed_word = typename viewed<Element>::type;

template <class Element>
BITSPAN_HOST_DEVICE constexpr viewed_word<Element>* words_at(Element* elements) {
  if constexpr (stl::is_same_v<Element, viewed_word<Element>>) {
    return elements;
  } else {
    return reinterpret_cast<viewed_word<Element>*>(elements);
  }
}

template <class Words, class Word>
BITSPAN_HOST_DEVICE constexpr bool holds_words() {
  if constexpr (is_contiguous<Words> && is_borrowed<Words>) {
    return stl::is_convertible_v<viewed_word<element_of<Words>>*, Word*>;
  } else {
    return false;
  }
}

}  // namespace detail

/// A view of the bits [begin_bit, end_bit) of a buffer of words. Positions count from the view's own first bit.
/// With a null pointer it is an absent mask, which reads as all set and cannot be written.
template <class Word>
class bit_span {
  static_assert(
      detail::is_word<Word>,
      "bitspan: a word is an unsigned integer of 8, 32 or 64 bits. Such a view also takes signed words and bytes");

  template <class Words>
  using if_container = stl::enable_if_t<detail::holds_words<Words, Word>(), int>;
  template <class Words>
  using if_pointer = stl::enable_if_t<!stl::is_array_v<Words> && stl::is_convertible_v<Words, Word*>, int>;

 public:
  using word_type = stl::remove_const_t<Word>;
  using iterator = bit_iterator<bit_span>;

  constexpr bit_span() = default;

  /// From a span, an array or a container, which must hold the range.
  template <class Words, if_container<Words> = 0>
  BITSPAN_HOST_DEVICE constexpr bit_span(Words&& words, detail::integer begin_bit, detail::integer end_bit)
      : words_{detail::words_at(detail::data_of(words))},
        begin_{begin_bit},
        end_{end_bit},
        space_{detail::space_of<Words>()} {
    detail::require_range(begin_bit, end_bit, bits_in(words));
  }

  /// Every bit of a span, an array or a container.
  template <class Words, if_container<Words> = 0>
  BITSPAN_HOST_DEVICE constexpr explicit bit_span(Words&& words)  // NOLINT(bugprone-forwarding-reference-overload)
      : bit_span{words, 0, bits_in(words)} {}

  /// From a pointer, which is trusted to hold the range.
  template <class Words, if_pointer<Words> = 0>
  BITSPAN_HOST_DEVICE constexpr bit_span(Words const& words, detail::integer begin_bit, detail::integer end_bit,
                                         memory_space where = memory_space::any)
      : words_{words}, begin_{begin_bit}, end_{end_bit}, space_{where} {
    detail::require_range(begin_bit, end_bit, end_bit);
  }

  /// The same from a pointer to signed words, `char` or `std::byte`.
  template <class Pointer, class Element = stl::remove_pointer_t<Pointer>,
            stl::enable_if_t<stl::is_pointer_v<Pointer> && !stl::is_convertible_v<Pointer, Word*> &&
                                 stl::is_convertible_v<detail::viewed_word<Element>*, Word*>,
                             int> = 0>
  BITSPAN_HOST_DEVICE constexpr bit_span(Pointer const& words, detail::integer begin_bit, detail::integer end_bit,
                                         memory_space where = memory_space::any)
      : bit_span{detail::words_at(words), begin_bit, end_bit, where} {}

  template <class Mutable, stl::enable_if_t<stl::is_same_v<Mutable const, Word>, int> = 0>
  BITSPAN_HOST_DEVICE constexpr bit_span(bit_span<Mutable> other)
      : bit_span{other.words(), other.begin_bit(), other.end_bit(), other.memory()} {}

  BITSPAN_HOST_DEVICE static constexpr bit_span absent(int64_t size) { return {nullptr, 0, size}; }

  BITSPAN_HOST_DEVICE constexpr Word* words() const { return words_; }
  BITSPAN_HOST_DEVICE constexpr int64_t begin_bit() const { return begin_; }
  BITSPAN_HOST_DEVICE constexpr int64_t end_bit() const { return end_; }
  BITSPAN_HOST_DEVICE constexpr int64_t size() const { return end_ - begin_; }
  BITSPAN_HOST_DEVICE constexpr bool empty() const { return end_ == begin_; }
  BITSPAN_HOST_DEVICE constexpr bool is_absent() const { return words_ == nullptr; }
  /// The memory space of the container that the view was made from.
  BITSPAN_HOST_DEVICE constexpr memory_space memory() const { return space_; }

  BITSPAN_HOST_DEVICE constexpr iterator begin() const { return {*this, 0}; }
  BITSPAN_HOST_DEVICE constexpr iterator end() const { return {*this, size()}; }

  BITSPAN_HOST_DEVICE constexpr bool operator[](int64_t position) const {
    detail::check_index(position, size());
    return bit_value_or(words_, begin_ + position, true);
  }

  /// Positions [begin, end).
  BITSPAN_HOST_DEVICE constexpr bit_span slice(int64_t begin, int64_t end) const {
    detail::require_range(begin, end, size());
    return {words_, begin_ + begin, begin_ + end, space_};
  }

  /// As many bits as a `T` holds, from `position` on. Those at and past the end are zero.
  template <class T = word_type>
  BITSPAN_HOST_DEVICE constexpr T word(int64_t position) const {
    if (position < 0) detail::check_index(position, size());
    position = detail::min(position, size());
    auto const bits = detail::min<int64_t>(size() - position, detail::width<T>);
    if (is_absent()) return set_least_significant_bits<T>(bits);
    int64_t const first = begin_ + position;
    T value = 0;
    BITSPAN_UNROLL
    for (int i = 0; i * detail::width<Word> < detail::width<T>; ++i) {
      auto const part = static_cast<T>(get_mask_offset_word(words_, i, first, first + bits));
      value |= static_cast<T>(part << i * detail::width<Word>);
    }
    return value;
  }

  /// Writes the low `count` bits of `value` from `position` on, and drops those at and past the end. On 32- and
  /// 64-bit words, threads may store to disjoint positions at once.
  template <class T>
  BITSPAN_HOST_DEVICE constexpr void store(int64_t position, T value, int64_t count = detail::width<T>) const {
    static_assert(!stl::is_const_v<Word>, "bitspan: the destination is a view of const words");
    static_assert(stl::is_unsigned_v<T> && !stl::is_same_v<T, bool>, "bitspan: store takes an unsigned word");
    if (position < 0) detail::check_index(position, size());
    detail::require(!is_absent() || empty(), "bitspan: the destination is an absent mask");
    int64_t const first = begin_ + detail::min(position, size());
    int64_t const last = detail::min(first + detail::min<int64_t>(count, detail::width<T>), end_);
    if constexpr (sizeof(T) <= sizeof(Word)) {
      set_mask_offset_word(words_, 0, first, last, static_cast<Word>(value));
    } else {
      for (int64_t at = first; at < last;) {  // Word by word, so that only a partly written word is read.
        int64_t const stop = detail::min(last, (word_index<Word>(at) + 1) * detail::width<Word>);
        auto const part = static_cast<Word>(value >> (at - first));
        if (stop - at == detail::width<Word>) {
          words_[word_index<Word>(at)] = part;
        } else {
          set_mask_offset_word(words_, 0, at, stop, part);
        }
        at = stop;
      }
    }
  }

  /// Writes one bit. Atomic on 32- and 64-bit words.
  BITSPAN_HOST_DEVICE constexpr void set(int64_t position, bool value) const {
    detail::check_index(position, size());
    store(position, static_cast<uint8_t>(value), 1);
  }

  /// Sets one bit atomically and returns what it was, so of several threads one gets false. For 32- and 64-bit words.
  BITSPAN_HOST_DEVICE bool test_and_set(int64_t position) const {
    static_assert(!stl::is_const_v<Word>, "bitspan: the destination is a view of const words");
    detail::check_index(position, size());
    detail::require(!is_absent(), "bitspan: the destination is an absent mask");
    auto const bit = detail::only_bit<Word>(begin_ + position);
    return (detail::atomic_update<Word>(words_[word_index<Word>(begin_ + position)], ~Word{0}, bit) & bit) != 0;
  }

 private:
  template <class Words>
  BITSPAN_HOST_DEVICE static constexpr int64_t bits_in(Words& words) {
    return static_cast<int64_t>(detail::size_of(words)) * detail::width<Word>;
  }

  Word* words_ = nullptr;
  int64_t begin_ = 0;
  int64_t end_ = 0;
  memory_space space_ = memory_space::any;
};

template <class Element>
bit_span(Element*, detail::integer, detail::integer) -> bit_span<detail::viewed_word<Element>>;
template <class Element>
bit_span(Element*, detail::integer, detail::integer, memory_space) -> bit_span<detail::viewed_word<Element>>;
template <class Words, class... Range, stl::enable_if_t<detail::has<detail::data_and_size, Words>, int> = 0>
bit_span(Words&&, Range...) -> bit_span<detail::viewed_word<detail::element_of<Words>>>;
template <class Element, size_t N>
bit_span(Element (&)[N]) -> bit_span<detail::viewed_word<Element>>;

BITSPAN_END_NAMESPACE
