// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE

/// The number of set bits.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto count(On const& on, Mask const& mask) {
  return detail::count_bits(on, detail::input(on, mask));
}

/// The number of set bits before `position`, which may be the size.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto rank(On const& on, Mask const& mask, int64_t position) {
  return detail::count_bits(on, detail::input(on, mask).slice(0, position));
}

namespace detail {

/// For verbs whose lanes cannot know the final bits: counts a `counted` destination in a pass of its own.
template <class Destination, class On, class Word>
BITSPAN_HOST_DEVICE auto count_afterwards([[maybe_unused]] On const& on, [[maybe_unused]] bit_span<Word> out) {
  if constexpr (is_counted<Destination>) return bitspan::count(on, out);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
