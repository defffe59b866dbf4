// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Word>
struct count_job {
  /// A mask in step with itself needs no shift, and so no margin.
  struct aligned_source {
    using unit = chunk;
    static constexpr int batch = 4;
    static constexpr int margin = 0;
    bits_source<Word> from;

    template <class Unit, known>
    BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
      return detail::load_aligned<Unit>(from.bits, position, index);
    }
    template <class Slot>
    BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
      return from.template edge<Slot>(begin, end);
    }
  };

  bit_span<Word const> bits;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    if (bits.is_absent()) {
      int64_t ones = 0;
      lanes.each(1, [&](int) { ones = bits.size(); });
      return ones;
    }
    if (detail::is_few_words(lanes, bits)) {
      int ones = 0;
      detail::each_own_word(lanes, bits,
                            [&ones](Word word, Word mask) { ones += bitspan::popcount<Word>(word & mask); });
      return ones;
    }
    return detail::sweep(lanes, sink<false, true, Word const>{bits}, aligned_source{{bits}});
  }
};

}  // namespace detail

/// The number of set bits.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto count(On const& on, Mask const& mask) {
  auto bits = detail::input(on, mask);
  // An absent mask can be longer than any sum of several blocks.
  return on.total(bits.is_absent() ? 1 : detail::lanes_for(bits.size(), 512),
                  detail::count_job<typename decltype(bits)::word_type>{bits});
}

/// The number of set bits before `position`, which may be the size.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto rank(On const& on, Mask const& mask, int64_t position) {
  return bitspan::count(on, detail::input(on, mask).slice(0, position));
}

BITSPAN_END_NAMESPACE
