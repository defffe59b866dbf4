// SPDX-License-Identifier: Apache-2.0
//
// The positions of a mask's set bits.
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/moves.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class F>
struct call_move : element_move {
  static constexpr bool may_write_mask = true;
  F f;

  struct placed {
    F const& f;
    int64_t position;
    int64_t rank;
    BITSPAN_HOST_DEVICE bool load(unsigned, unsigned, int) const { return true; }
    BITSPAN_HOST_DEVICE void store(unsigned place, unsigned offset, int, bool) const {
      f(position + place, rank + offset);
    }
  };
  BITSPAN_HOST_DEVICE placed at(int64_t position, int64_t rank) const { return {f, position, rank}; }
};

template <class Index, bool InGlobalMemory>
struct index_move : element_move {
  span<Index> out;

  struct placed {
    elements_from<Index, InGlobalMemory> out;
    int64_t position;
    BITSPAN_HOST_DEVICE Index load(unsigned place, unsigned, int) const { return static_cast<Index>(position + place); }
    BITSPAN_HOST_DEVICE void store(unsigned, unsigned offset, int, Index index) const { out.store(offset, index); }
  };
  BITSPAN_HOST_DEVICE placed at(int64_t position, int64_t rank) const { return {{out, rank}, position}; }
};

}  // namespace detail

/// `f(position, rank)` for each set bit, in order only on `host` and `thread`. Returns how many there are.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class F, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto for_each_set_bit(On const& on, Mask const& mask, F const& f) {
  auto const bits = detail::input(on, mask);
  using Move = detail::call_move<decltype(on.template callable<void>(f))>;
  return detail::move_each_set_bit(on, bits, detail::origin(bits),
                                   Move{{detail::no_limit}, on.template callable<void>(f)});
}

/// Writes the positions of the set bits, in order, as far as they fit. Returns how many there are.
template <class On, class Mask, class Indices, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto to_indices(On const& on, Mask const& mask, Indices&& indices) {
  auto const bits = detail::input(on, mask);
  auto const out = detail::output_values(on, indices);
  using Index = typename decltype(out)::value_type;
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  detail::require_indexable<Index>(bits.size());
  detail::require_apart(out, bits);
  using Move = detail::index_move<Index, On::space == memory_space::device>;
  return detail::require_fit(detail::move_each_set_bit(on, bits, detail::origin(bits), Move{{out.ssize()}, out}),
                             out.ssize());
}

BITSPAN_END_NAMESPACE
