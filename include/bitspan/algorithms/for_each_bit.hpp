// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Source, class F>
struct each_bit_job : ranked_scan<Source> {
  F f;

  /// Each lane brings a word, the first from `start` on. The warp goes through every `stride`th of them from `owner`
  /// on, with a lane for each position below `end`.
  template <class Warp>
  BITSPAN_HOST_DEVICE void visit(Warp warp, int64_t start, int64_t end, uint32_t word, int64_t rank, int owner = 0,
                                 int stride = 1) const {
    BITSPAN_KEEP_LOOP
    for (; owner < warp.size() && start + 32 * owner < end; owner += stride) {
      uint32_t const bits = warp.broadcast(word, owner);
      int64_t const before = warp.broadcast(rank, owner);
      for (int bit = warp.rank(); bit < 32; bit += warp.size()) {
        if (int64_t const position = start + 32 * owner + bit; position < end)
          f(position, before + bitspan::popcount(bits & set_least_significant_bits(bit)), (bits >> bit & 1U) != 0);
      }
    }
  }

  /// Every warp of a block ranks all the words, which costs less than the barriers that would share that work.
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    auto const warp = group.subgroup();
    return this->template each_ranked_word<uint32_t>(warp, [&](int64_t start, uint32_t word, int64_t rank) {
      visit(warp, start - 32 * warp.rank(), this->tiles.size, word, rank, group.rank() / warp.size(),
            group.size() / warp.size());
    });
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage shared) const {
    detail::each_step<uint32_t>(warp, this->words_of(part, shared), [&](ranked_step<uint32_t> const& step) {
      visit(warp, this->tiles.start(part.first) + step.at, this->tiles.begin(part.last), step.unit,
            part.before + step.offset);
      part.before += step.total;
    });
    return part.after;
  }
};

}  // namespace detail

/// `f(position, rank, is_set)` for every position, where `rank` is the number of set bits before it. The calls are in
/// order only on `host` and `thread`, and must not change the mask. Returns the number of set bits.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class F, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto for_each_bit(On const& on, Mask const& mask, F const& f) {
  auto const bits = detail::input(on, mask);
  detail::each_bit_job<detail::source_for<Mask>, decltype(on.template callable<void>(f))> const job{
      {bits, 0}, on.template callable<void>(f)};
  return on.scan(job.tiles.count(), job);
}

BITSPAN_END_NAMESPACE
