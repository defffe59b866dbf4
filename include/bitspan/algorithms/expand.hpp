// SPDX-License-Identifier: Apache-2.0
//
// Putting values at the positions that a mask selects.
#pragma once

#include "../engines/value_moves.hpp"
#include "expand_bits.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct expand_move : value_move<T> {
  using base = value_move<T>;
  static constexpr bool fills_gaps = true;

  BITSPAN_HOST_DEVICE auto load(int64_t, int64_t rank, int piece) const { return this->load_piece(rank, piece); }
  BITSPAN_HOST_DEVICE void store(int64_t position, int64_t, int piece, typename base::piece_type const& value) const {
    this->store_piece(position, piece, value);
  }

  /// Copies the aligned vectors that hold a step's narrow values to the stage, where the lanes pick them up.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool take_step([[maybe_unused]] Warp warp, [[maybe_unused]] dense_step const& step,
                                     [[maybe_unused]] stage shared) const {
    if constexpr (base::is_narrow) {
      using Access = typename Warp::access;
      auto const lead = static_cast<int>((detail::value_address(this->from) + static_cast<uint64_t>(step.first_rank)) %
                                         base::per_vector);
      int64_t const first = step.first_rank - lead;
      int const vectors = step.total == 0 ? 0 : detail::divide_up(lead + step.total, base::per_vector);
      bool const has_vectors = vectors == 0 || (first >= 0 && first + vectors * base::per_vector <= this->room);
      if (step.begin != 0 || step.end != step.length || !has_vectors) return false;
      warp.lanes().template each<2 * sizeof(T)>(
          vectors,
          [&](int64_t i) {
            return detail::load_aligned<vector<2>, Access>(detail::as_byte_view(this->from), first * width<T>, i);
          },
          [&](int64_t i, vector<2> loaded) { detail::store_aligned<Access>(bit_span{shared}, 0, i, loaded); });
      warp.sync();
      auto const packed = stage_as<typename base::narrow_type>(shared).subspan(lead, step.total);
      base::each_word_of_values(warp, step, [&](int, int place, uint32_t bits, int next) {
        uint32_t halves[2]{};
        if ((bits & set_least_significant_bits(base::per_word)) != 0) {
          BITSPAN_UNROLL
          for (int k = 0; k < base::per_word; ++k) {
            if ((bits >> k & 1U) != 0) halves[k * width<T> / 32] += uint32_t{packed[next++]} << k * width<T> % 32;
          }
        }
        if (place < step.length)
          detail::store_aligned<Access>(detail::as_byte_view(this->to), step.start * width<T>, place / base::per_word,
                                        uint64_t{halves[1]} << 32 | halves[0]);
      });
      warp.sync();
    }
    return base::is_narrow;
  }
};

}  // namespace detail

/// The inverse of `compact`: the set positions of `out` get the values in order, and the others get zero. Returns
/// the number of set bits; those beyond the last value get zero too.
template <class On, class Mask, class Values, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto expand(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<Out>, "bitspan: expand returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::output(on, out);
    detail::require_same_size(bits.size(), to.size());
    detail::require_apart(to, bits, from);
    return detail::require_fit(detail::expand_mask(on, bits, from, to), from.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), to.ssize());
    detail::require_apart(to, bits, from);
    using Move = detail::expand_move<typename detail::element_of_both<decltype(from), decltype(to)>::type>;
    return detail::require_fit(
        detail::move_each_set_bit(on, bits, detail::value_address(to), Move{{{from.ssize()}, from, to}}), from.ssize());
  }
}

BITSPAN_END_NAMESPACE
