// SPDX-License-Identifier: Apache-2.0
//
// Keeping the values or bits that a mask selects.
#pragma once

#include "../detail/bit_compaction.hpp"
#include "../detail/moves.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct compact_move : of_set_bits {
  static constexpr int sparse = 2;  // A lane alone waits for each load in turn.
  span<T const> values;
  span<T> out;
  BITSPAN_HOST_DEVICE T load(int64_t position) const { return values[position]; }
  BITSPAN_HOST_DEVICE void store(int64_t, int64_t rank, T const& value) const { out[rank] = value; }
};

template <class In, class Out>
struct element_of_both {
  using type = typename Out::value_type;
  static_assert(stl::is_same_v<typename In::value_type, type>,
                "bitspan: the values and the destination have different element types");
};

template <class Mask, class In, class Out>
BITSPAN_HOST_DEVICE void require_disjoint(Mask mask, In values, Out out) {
  detail::require_apart(mask, out);
  detail::require_apart(values, out);
}

}  // namespace detail

/// Writes the values whose bit is set to the start of `out`, in order, as far as they fit. Returns how many there
/// are. `values` and `out` are both spans or both masks; the rest of a span stays, and the rest of a mask is cleared.
template <class On, class Mask, class Values, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto compact(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<detail::plain_t<Out>>,
                  "bitspan: compact returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::shared_output(on, out);
    detail::require_same_size(bits.size(), from.size());
    detail::require_disjoint(bits, from, to);
    return detail::require_fit(detail::compact_bits(on, bits, from, to), to.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), from.ssize());
    detail::require_disjoint(bits, from, to);
    using Move = detail::compact_move<typename detail::element_of_both<decltype(from), decltype(to)>::type>;
    return detail::require_fit(detail::each_ranked_bit(on, bits, Move{{to.ssize()}, from, to}), to.ssize());
  }
}

BITSPAN_END_NAMESPACE
