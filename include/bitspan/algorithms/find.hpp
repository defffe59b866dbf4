// SPDX-License-Identifier: Apache-2.0
//
// Searches, which all stop early. Each looks for the first or the last place where two masks differ.
#pragma once

#include "../detail/arguments.hpp"
#include "../offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A hit is the distance of a differing bit from the start of the search. `Result` is its position, or a bool.
template <class Result, class A, class B>
struct mismatch_job {
  using result_type = Result;
  using unit = wide<4>;
  bit_span<A const> a;
  bit_span<B const> b;  // If empty, it reads as all clear.
  bool backward;
  bool when_found;

  BITSPAN_HOST_DEVICE int64_t lowest_hit(int64_t i) const { return (i - 1) * width<unit>; }

  BITSPAN_HOST_DEVICE int64_t probe(int64_t i) const {
    tiling<width<unit>> const tiles{a};
    int64_t const start = tiles.start(backward ? tiles.count() - 1 - i : i);
    unit differing = detail::read<unit>(a, start);
    if (!b.empty())
      differing = detail::each_word([](auto x, auto y) { return x ^ y; }, differing, detail::read<unit>(b, start));
    int64_t hit = no_limit;
    if ((differing.words[0] | differing.words[1] | differing.words[2] | differing.words[3]) == 0) return hit;
    BITSPAN_UNROLL
    for (int k = 0; k < 4; ++k) {
      uint64_t const word = differing.words[k];
      int64_t const position = start + 64 * k + (backward ? highest_set_bit(word) : lowest_set_bit(word));
      if (word != 0) hit = detail::min(hit, from_start(position));
    }
    return hit;
  }

  BITSPAN_HOST_DEVICE Result result(int64_t hit) const {
    if constexpr (stl::is_same_v<Result, bool>) {
      return (hit != no_limit) == when_found;
    } else {
      return hit == no_limit ? maybe_index{} : maybe_index{from_start(hit)};
    }
  }

  BITSPAN_HOST_DEVICE int64_t from_start(int64_t position) const {
    return backward ? a.size() - 1 - position : position;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class Result, class On, class A, class B>
BITSPAN_HOST_DEVICE auto mismatch(On const& on, bit_span<A const> a, bit_span<B const> b, bool backward,
                                  bool when_found) {
  int64_t const tiles = tiling<256>{a}.count();
  bool const is_uniform = a.is_absent() && b.is_absent();  // Then one tile tells, however long the masks are.
  return on.first_hit(is_uniform ? detail::min<int64_t>(tiles, 1) : tiles,
                      mismatch_job<Result, A, B>{a, b, backward, when_found});
}

template <class Result, class On, class Mask>
BITSPAN_HOST_DEVICE auto search(On const& on, Mask const& mask, bool value, bool backward, bool when_found = true) {
  auto const bits = detail::input(on, mask);
  return detail::mismatch<Result>(on, bits, decltype(bits)::absent(value ? 0 : bits.size()), backward, when_found);
}

}  // namespace detail

/// The first position that holds `value`, as a `maybe_index`.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto find_first(On const& on, Mask const& mask, bool value = true) {
  return detail::search<maybe_index>(on, mask, value, false);
}

/// The last position that holds `value`, as a `maybe_index`.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto find_last(On const& on, Mask const& mask, bool value = true) {
  return detail::search<maybe_index>(on, mask, value, true);
}

template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto any(On const& on, Mask const& mask) {
  return detail::search<bool>(on, mask, true, false, true);
}

template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto none(On const& on, Mask const& mask) {
  return detail::search<bool>(on, mask, true, false, false);
}

/// True for an empty mask.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto all(On const& on, Mask const& mask) {
  return detail::search<bool>(on, mask, false, false, false);
}

/// Whether two masks of one size hold the same bits.
template <class On, class A, class B, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto equal(On const& on, A const& a, B const& b) {
  auto const first = detail::input(on, a);
  auto const second = detail::input(on, b);
  detail::require_same_size(first.size(), second.size());
  return detail::mismatch<bool>(on, first, second, false, false);
}

BITSPAN_END_NAMESPACE
