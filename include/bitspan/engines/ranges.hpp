// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../executors/jobs.hpp"
#include "sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Whether a CPU, which is alone in its call, needs no atomic for these positions: no other call can share their words.
template <class Word>
BITSPAN_HOST_DEVICE bool is_private(bit_span<Word> out, position_range range) {
  return range.begin >= width<Word> && range.end <= out.size() - width<Word>;
}

template <class RangeOf, class Word>
struct set_ranges_job : segmented_job {
  RangeOf const& range_of;
  bit_span<Word> out;

  BITSPAN_HOST_DEVICE position_range item(int64_t i) const { return range_of(i); }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, position_range range, int64_t begin, int64_t end) const {
    if (begin == end) return 0;
    if (!Group::access::is_gpu && end - begin <= 16 * width<Word> && detail::is_private(out, range)) {
      auto const set = [](Word& word, Word mask) { return word |= mask, 0; };
      return detail::sum_over_few_words(group.lanes(), out.slice(range.begin + begin, range.begin + end), set);
    }
    detail::write_shared(group, constant{end - begin, true}, out, range.begin + begin);
    return 0;
  }
};

/// A group sets the positions `range_of(i)` of `out` for each `i` of [0, n), as by `write_shared`. A short range gets
/// a lane, and a long one a warp.
template <class Group, class Word, class RangeOf>
BITSPAN_HOST_DEVICE void set_ranges(Group group, int64_t n, bit_span<Word> out, RangeOf const& range_of) {
  group.segmented(n, {}, set_ranges_job<RangeOf, Word>{{}, range_of, out});
}

}  // namespace detail
BITSPAN_END_NAMESPACE
