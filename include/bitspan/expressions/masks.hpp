// SPDX-License-Identifier: Apache-2.0
//
// All that a caller may pass as a mask, and the source that each becomes: a view, an owner, an expression, or a source
// of the caller's own type.
#pragma once

#include "source.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// An owner has its `words()`, which a matrix or a view of fields has not.
template <class T>
using owned_bits = decltype(declval<T&>().words(), declval<T&>().bits().end_bit());

struct any_visitor {
  template <class T>
  BITSPAN_HOST_DEVICE void operator()(T const&) const {}
};

template <class T>
using users_members = decltype(declval<T const&>().size(), declval<T const&>().word(int64_t{}),
                               declval<T const&>().for_each_view(any_visitor{}));

template <class T>
inline constexpr bool is_mask = is_view<plain_t<T>> || stl::is_base_of_v<source_traits, plain_t<T>> ||
                                has<owned_bits, T> || has<users_members, plain_t<T>>;

/// Whether a view of a `Mask&&` may be kept after the call.
template <class Mask>
inline constexpr bool outlives_its_view = stl::is_lvalue_reference_v<Mask> || !has<owned_bits, Mask>;

template <class Users>
class users_source;

BITSPAN_CALLS_EITHER_SIDE
template <class Mask>
BITSPAN_HOST_DEVICE auto source_of(Mask const& mask) {
  static_assert(is_mask<Mask const>, "bitspan: expected a mask; view words as bit_span{words, begin_bit, end_bit}");
  if constexpr (is_view<Mask>) {
    return bit_span<typename Mask::word_type const>{mask};
  } else if constexpr (stl::is_base_of_v<source_traits, Mask>) {
    return mask;
  } else if constexpr (has<owned_bits, Mask const>) {
    return detail::source_of(mask.bits());
  } else {
    return users_source<Mask>{mask};
  }
}

template <class Mask>
using source_for = decltype(detail::source_of(declval<Mask const&>()));

/// A caller's type with `size()`, `word(position)` and `for_each_view(f)`, as an expression.
template <class Users>
class users_source : public expression<users_source<Users>> {
 public:
  static constexpr bool shifts_views = false;
  static constexpr bool is_bitwise = false;

  BITSPAN_HOST_DEVICE explicit users_source(Users const& theirs)
      : theirs_{theirs}, size_{static_cast<int64_t>(theirs.size())} {}

  BITSPAN_HOST_DEVICE int64_t size() const { return size_; }
  BITSPAN_HOST_DEVICE users_source slice(int64_t begin, int64_t end) const {
    require_range(begin, end, size_);
    users_source part = *this;
    part.begin_ += begin;
    part.size_ = end - begin;
    return part;
  }

  /// Nothing says which bits of its views a position reads, so it never works in place.
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    theirs_.for_each_view([&f](auto const& input) {
      using Input = plain_t<decltype(input)>;
      if constexpr (is_mask<Input const>) {
        detail::each_input(detail::source_of(input), [&f](auto view, int) { f(view, 0); });
      } else {
        f(detail::as_byte_view(span<element_of<Input const>>{input}, space_of<Input>()), 0);
      }
    });
  }

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return detail::inner_by_edges<Unit, Access>(*this, position, index);
  }

  BITSPAN_CALLS_EITHER_SIDE
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t) const {
    return static_cast<Word>(Access::word_of(theirs_, begin_ + begin));
  }

 private:
  Users theirs_;
  int64_t begin_ = 0;
  int64_t size_;
};

/// `size` times one bit.
struct constant : expression<constant> {
  static constexpr int batch = 4;
  static constexpr bool shifts_views = false;
  int64_t length;
  bool value;

  BITSPAN_HOST_DEVICE constant(int64_t size, bool bit) : length{size}, value{bit} {}
  BITSPAN_HOST_DEVICE int64_t size() const { return length; }
  BITSPAN_HOST_DEVICE constant slice(int64_t begin, int64_t end) const { return {end - begin, value}; }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const&) const {}

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t, int64_t) const {
    return filled<Unit>(value);
  }
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t, int64_t) const {
    return filled<Word>(value);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
