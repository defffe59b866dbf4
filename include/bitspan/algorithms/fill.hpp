// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct constant_source {
  using unit = chunk;
  static constexpr int batch = 1;
  static constexpr int margin = 0;
  bool value;

  template <class Unit, known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t, int64_t) const {
    return filled<Unit>(value);
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t, int64_t) const {
    return filled<Slot>(value);
  }
};

template <bool Counts, class Word>
struct fill_job : write_job<Counts, Word, constant_source> {
  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    if (!detail::is_few_words(lanes, this->out)) return write_job<Counts, Word, constant_source>::operator()(lanes);
    auto const value = filled<Word>(this->source.value);
    int ones = 0;
    detail::each_own_word(lanes, this->out, [&](Word& word, Word mask) {
      bitspan::store_masked(word, value, mask);
      if (Counts) ones += bitspan::popcount<Word>(value & mask);
    });
    return ones;
  }
};

}  // namespace detail

/// Sets or clears every bit of `out`.
template <class On, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto fill(On const& on, Out&& out, bool value) {
  auto to = detail::output(on, out);
  using Job = detail::fill_job<detail::is_counted<detail::plain_t<Out>>, typename decltype(to)::word_type>;
  return detail::run_writer<Out>(on, detail::lanes_for(to.size(), 512), Job{{to, {value}}});
}

BITSPAN_END_NAMESPACE
