// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Lanes share out the values by position and not by address, so the order of a sum is the same wherever they lie.
template <class Source, class Value, class T, class Op>
struct reduce_job {
  static constexpr int in_flight = sizeof(Value) <= 4 ? 16 : sizeof(Value) <= 8 ? 8 : sizeof(Value) <= 16 ? 4 : 1;
  Source mask;
  span<Value const> values;
  T identity;
  Op op;

  template <class Lanes>
  BITSPAN_HOST_DEVICE T operator()(Lanes lanes) const {
    using Warp = typename Lanes::warp_type;
    T sum = identity;
    lanes.each_by_warp(detail::divide_up(values.ssize(), 32 * Warp::size()), [&](Warp warp, int64_t step) {
      int64_t const start = step * 32 * warp.size();
      uint32_t word = detail::read<uint32_t, typename Lanes::access>(mask, start + 32 * warp.rank());
      if constexpr (Warp::size() == 1) {
        for (; word != 0; word &= word - 1)
          sum = op(sum, converted(warp, values[start + bitspan::lowest_set_bit(word)]));
      } else {
        add_together(warp, start + warp.rank(), word, sum);
      }
    });
    return sum;
  }

  /// Lane `r` takes bit `r` of each lane's word.
  template <class Warp>
  BITSPAN_HOST_DEVICE void add_together(Warp warp, int64_t first, uint32_t word, T& sum) const {
    BITSPAN_KEEP_LOOP
    for (int owner = 0; owner < 32; owner += in_flight) {
      Value loaded[in_flight]{};
      bool is_set[in_flight];
      BITSPAN_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        is_set[k] = (warp.broadcast(word, owner + k) & 1U << warp.rank()) != 0;
        if (is_set[k]) loaded[k] = values[first + 32 * owner + 32 * k];
      }
      BITSPAN_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        if (is_set[k]) sum = op(sum, converted(warp, loaded[k]));
      }
    }
  }

  BITSPAN_CALLS_EITHER_SIDE
  template <class Warp>
  BITSPAN_HOST_DEVICE static T converted(Warp, Value const& value) {
    return Warp::access::template convert<T>(value);
  }
};

}  // namespace detail

/// Combines the values whose bit is set, each converted to the type of `identity`, which must be neutral for `op`.
/// `op` must be associative and commutative. The order is unspecified, but the same on every run on one GPU.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class Values, class T, class Op, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto reduce(On const& on, Mask const& mask, Values const& values, T identity, Op const& op) {
  auto const bits = detail::input(on, mask);
  auto const from = detail::input_values(on, values);
  using Value = typename decltype(from)::value_type;
  static_assert(!stl::is_floating_point_v<Value> || !stl::is_integral_v<T>,
                "bitspan: the identity is an integer, so the values would lose their fractions; write 0.0");
  detail::require_same_size(bits.size(), from.ssize());
  auto const combine = on.template callable<T>(op);
  using Job = detail::reduce_job<detail::source_for<Mask>, Value, T, detail::plain_t<decltype(combine)>>;
  return on.fold(detail::lanes_for(from.ssize(), 32), identity, combine, Job{bits, from, identity, combine});
}

BITSPAN_END_NAMESPACE
