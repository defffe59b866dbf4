// SPDX-License-Identifier: Apache-2.0
//
// Keeping the values that a mask selects.
#pragma once

#include "../engines/value_moves.hpp"
#include "compact_bits.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T, bool Streams>
struct compact_move : value_move<T, false, Streams> {
  using base = value_move<T, false, Streams>;
  static constexpr int most_listed = base::is_narrow ? 6 : base::most_listed;

  /// Packs narrow values in the stage, at their destination's offset in a vector, and copies them out.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool take_step([[maybe_unused]] Warp warp, [[maybe_unused]] dense_step const& step,
                                     [[maybe_unused]] stage shared) const {
    if constexpr (base::is_narrow) {
      using Access = typename Warp::access;
      using Narrow = typename base::narrow_type;
      if (step.begin != 0 || step.end != step.length || step.first_rank + step.total > this->room) return false;
      if (detail::phase(detail::as_byte_view(this->from), step.start * width<T>, 64) != 0) return false;
      auto const out = this->to.subspan(step.first_rank, step.total);
      auto const packed =
          detail::retyped<Narrow>(shared).subspan(detail::value_address(out) % base::per_vector, step.total);
      uint64_t loaded[32 / base::per_word]{};
      BITSPAN_UNROLL
      for (int round = 0; round < 32 / base::per_word; ++round) {
        if (int const index = round * warp.size() + warp.rank(); index * base::per_word < step.length)
          loaded[round] =
              detail::load_aligned<uint64_t, Access>(detail::as_byte_view(this->from), step.start * width<T>, index);
      }
      base::each_word_of_values(warp, step, [&](int round, int, uint32_t bits, int offset) {
        Narrow* next =
            packed.subspan(offset).first(bitspan::popcount(bits & set_least_significant_bits(base::per_word))).begin();
        BITSPAN_UNROLL
        for (int k = 0; k < base::per_word; ++k) {
          if ((bits >> k & 1U) != 0) *next++ = static_cast<Narrow>(loaded[round] >> k * width<T>);
        }
      });
      detail::copy_in_step(warp, detail::as_byte_view(packed), detail::as_byte_view(out));
    }
    return base::is_narrow;
  }
};

}  // namespace detail

/// Writes the values whose bit is set to the start of `out`, in order, as far as they fit. Returns how many there
/// are. `values` and `out` are both spans or both masks; the rest of a span stays, and the rest of a mask is cleared.
template <class On, class Mask, class Values, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto compact(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<Out>, "bitspan: compact returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::output(on, out);
    detail::require_same_size(bits.size(), from.size());
    detail::require_apart(to, bits, from);
    return detail::require_fit(detail::compact_bits(on, bits, from, to), to.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), from.ssize());
    detail::require_apart(to, bits, from);
    // A mask that comes from values has often just read these, so the cache should keep them and nothing else.
    constexpr bool streams = On::space == memory_space::device && detail::reads_values<detail::source_for<Mask>>;
    using Move = detail::compact_move<typename detail::element_of_both<decltype(from), decltype(to)>::type, streams>;
    uint64_t const address = Move::is_narrow ? detail::value_address(from) : detail::origin(bits);
    return detail::require_fit(detail::move_each_set_bit(on, bits, address, Move{{{to.ssize()}, from, to}}),
                               to.ssize());
  }
}

BITSPAN_END_NAMESPACE
