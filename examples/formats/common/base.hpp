// SPDX-License-Identifier: Apache-2.0
//
// The few names that every file of the format examples uses.
#pragma once

#include <bitspan/bitspan.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace formats {

using bitspan::span;
using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;
using int128_t = __int128;
using uint128_t = unsigned __int128;

using bytes_view = span<uint8_t const>;
using mask_view = bitspan::bit_span<uint32_t const>;
using mutable_mask = bitspan::bit_span<uint32_t>;

inline constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

/// Unlike the standard's, these take their arguments by value, so a kernel can pass them a host constant.
template <class T>
BITSPAN_HOST_DEVICE constexpr T smaller(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
BITSPAN_HOST_DEVICE constexpr T larger(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

/// For `count >= 0` and `step > 0`; never overflows.
BITSPAN_HOST_DEVICE constexpr int64_t divide_up(int64_t count, int64_t step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

BITSPAN_HOST_DEVICE constexpr int64_t round_up(int64_t count, int64_t step) { return divide_up(count, step) * step; }

/// The same bytes as whole elements of another type. They must be aligned for it.
template <class To, class From>
BITSPAN_HOST_DEVICE span<To> view_as(span<From> from) {
  return {reinterpret_cast<To*>(from.data()), from.size() * sizeof(From) / sizeof(To)};
}

/// A view of a vector, an array or a string.
template <class Container>
auto view_of(Container& container) {
  return span<std::remove_reference_t<decltype(*container.data())>>{container.data(), container.size()};
}

}  // namespace formats
