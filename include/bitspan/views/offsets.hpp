// SPDX-License-Identifier: Apache-2.0
//
// Binary searches whose "not found" is not an index.
#pragma once

#include "span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// The result of a search: an index or nothing. It does not convert to an integer, and asking an empty one for its
/// value throws, or stops the kernel, in every build.
class [[nodiscard]] maybe_index {
 public:
  constexpr maybe_index() = default;
  /// Empty if `index` is negative.
  BITSPAN_HOST_DEVICE constexpr explicit maybe_index(int64_t index) : index_{index < 0 ? -1 : index} {}

  BITSPAN_HOST_DEVICE constexpr bool has_value() const { return index_ >= 0; }
  BITSPAN_HOST_DEVICE constexpr explicit operator bool() const { return has_value(); }
  BITSPAN_HOST_DEVICE constexpr int64_t value_or(int64_t fallback) const { return has_value() ? index_ : fallback; }
  BITSPAN_HOST_DEVICE constexpr int64_t value() const {
    if (!has_value()) BITSPAN_STOP(index, "value() of a search that found nothing");
    return index_;
  }

  BITSPAN_HOST_DEVICE friend constexpr bool operator==(maybe_index a, maybe_index b) { return a.index_ == b.index_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator!=(maybe_index a, maybe_index b) { return a.index_ != b.index_; }

 private:
  int64_t index_ = -1;
};

namespace detail {

/// The first index of [begin, end) for which `before` is false, or `end`. Asks only about indices of the range,
/// whatever the answers are.
template <class Before>
BITSPAN_HOST_DEVICE constexpr int64_t partition_point(int64_t begin, int64_t end, Before const& before) {
  while (begin < end) {
    int64_t const middle = begin + ((end - begin) >> 1);
    if (before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// `a < b` for integers of any two types, by their values.
template <class A, class B>
BITSPAN_HOST_DEVICE constexpr bool is_less(A a, B b) {
  if constexpr (stl::is_signed_v<A> == stl::is_signed_v<B>) {
    return a < b;
  } else if constexpr (stl::is_signed_v<A>) {
    return a < 0 || static_cast<stl::make_unsigned_t<A>>(a) < b;
  } else {
    return b > 0 && a < static_cast<stl::make_unsigned_t<B>>(b);
  }
}

template <class Sorted, class Before>
BITSPAN_HOST_DEVICE constexpr maybe_index first_not(Sorted const& sorted, Before const& before) {
  span const all{sorted};
  int64_t const index = partition_point(0, all.ssize(), [&](int64_t i) { return before(all[i]); });
  return index < all.ssize() ? maybe_index{index} : maybe_index{};
}

/// Leaves any other call of such a name to the code that it was meant for. `+value` makes an integer of an enumerator.
template <class Sorted, class Value>
using if_integers =
    stl::enable_if_t<is_contiguous<Sorted const> && stl::is_integral_v<decltype(+declval<Value>())> &&
                         stl::is_integral_v<typename decltype(span{declval<Sorted const&>()})::value_type>,
                     int>;

}  // namespace detail

/// The first of some ascending integers that is at least `value`.
template <class Sorted, class Value, detail::if_integers<Sorted, Value> = 0>
BITSPAN_HOST_DEVICE constexpr maybe_index lower_bound(Sorted const& sorted, Value value) {
  return detail::first_not(
      sorted, [value](detail::element_of<Sorted const> element) { return detail::is_less(element, +value); });
}

/// The first of some ascending integers that is above `value`.
template <class Sorted, class Value, detail::if_integers<Sorted, Value> = 0>
BITSPAN_HOST_DEVICE constexpr maybe_index upper_bound(Sorted const& sorted, Value value) {
  return detail::first_not(
      sorted, [value](detail::element_of<Sorted const> element) { return !detail::is_less(+value, element); });
}

/// The segment `i` with `offsets[i] <= position < offsets[i + 1]`. That holds for any result, even if the offsets
/// are not in order.
template <class Offsets, class Position, detail::if_integers<Offsets, Position> = 0>
BITSPAN_HOST_DEVICE constexpr maybe_index find_segment(Offsets const& offsets, Position position) {
  return maybe_index{bitspan::upper_bound(offsets, position).value_or(0) - 1};
}

BITSPAN_END_NAMESPACE
