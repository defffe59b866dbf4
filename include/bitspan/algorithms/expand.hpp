// SPDX-License-Identifier: Apache-2.0
//
// Putting values at the positions that a mask selects.
#pragma once

#include "../engines/value_moves.hpp"
#include "expand_bits.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bytes of (`low`, `high`), in order, at the places whose nibble of `flags` is 1, and zeros at the others.
BITSPAN_HOST_DEVICE inline uint64_t expand_bytes(uint32_t low, uint32_t high, uint32_t flags) {
  uint32_t const ranks = flags * 0x11111110U;
  auto const half = [&](int at) { return pick_bytes(low, high, ranks >> at) & pick_bytes(0xFF00, 0, flags >> at); };
  return uint64_t{half(16)} << 32 | half(0);
}

template <class T>
struct expand_move : value_move<T, true> {
  using base = value_move<T, true>;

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
          [&](int i) {
            return detail::load_aligned<vector<2>, Access>(detail::as_byte_view(this->from), first * width<T>, i);
          },
          [&](int i, vector<2> loaded) { detail::store_aligned<Access>(bit_span{shared}, 0, i, loaded); });
      warp.sync();
      base::each_word_of_values(warp, step, [&](int, int place, uint32_t bits, int offset) {
        int const bit = (lead + offset) * width<T>;
        if (place < step.length) {
          detail::store_aligned<Access>(
              detail::as_byte_view(this->to), step.start * width<T>, place / base::per_word,
              expand_bytes(word_from(shared, bit), word_from(shared, bit + 32), byte_flags(bits)));
        }
      });
      warp.sync();
    }
    return base::is_narrow;
  }

  /// For the bytes of a word of values, a nibble of 1 where their bit is set.
  BITSPAN_HOST_DEVICE static uint32_t byte_flags(uint32_t bits) {
    if constexpr (sizeof(T) == 2) return ((bits & 15) * 0x00204081U & 0x01010101U) * 0x11;
    uint32_t const fours = (bits & 0xFF) * 0x1001U & 0x000F000FU;
    uint32_t const twos = fours * 0x41U & 0x03030303U;
    return (twos | twos << 3) & 0x11111111U;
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
