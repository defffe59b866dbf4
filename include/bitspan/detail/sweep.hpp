// SPDX-License-Identifier: Apache-2.0
//
// The pass over a mask that count, fill, copy, transform, pack and unpack share. It cuts the range into aligned inner
// units, which need no checks, and a few slots at either end, which go through `get_mask_offset_word` and its twin.
//
// A source of bits has:
//   unit, batch             what a lane reads at once, and how many of those it keeps in flight
//   margin                  how many positions at either end `inner` must not be asked for
//   inner(position, index)  the unit that begins `index` units after `position`
//   edge<Slot>(begin, end)  the bits of up to a word from anywhere in the range; those above may be anything
#pragma once

#include "arguments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Calls `inner(position, index, unit)` and `edge(position, count, word)`, so that each bit of `range` is in one call.
template <class Lanes, class Word, class Source, class Inner, class Edge>
BITSPAN_HOST_DEVICE void sweep(Lanes lanes, bit_span<Word> range, Source const& source, Inner const& inner,
                               Edge const& edge) {
  using Unit = typename Source::unit;
  using Slot = slot_for<Word>;
  int64_t const first =
      Source::margin + (-detail::phase(range, Source::margin, Lanes::line_bits) & (Lanes::line_bits - 1));
  constexpr int step = detail::max(width<Unit>, width<Slot>);
  int64_t const steps = detail::max<int64_t>(range.size() - Source::margin - first, 0) / step;
  int64_t const units = steps * (step / width<Unit>);
  lanes.template each<Source::batch>(
      units, [&](int64_t i) { return source.inner(first, i); }, [&](int64_t i, Unit unit) { inner(first, i, unit); });

  tiling<width<Slot>> const slots{range};
  int64_t const covered = steps * (step / width<Slot>);
  lanes.reversed().each(slots.count() - covered, [&](int64_t i) {  // The last lanes have the fewest units.
    int64_t const slot = slots.start(i) < first ? i : i + covered;
    int64_t const begin = slots.begin(slot);
    int64_t const count = slots.begin(slot + 1) - begin;
    edge(begin, count, source.template edge<Slot>(begin, begin + count) & set_least_significant_bits<Slot>(count));
  });
}

template <class Word>
struct bits_source {
  using unit = chunk;
  static constexpr int batch = 2;
  static constexpr int margin = reach<chunk>;
  bit_span<Word const> bits;

  BITSPAN_HOST_DEVICE chunk inner(int64_t position, int64_t index) const {
    return detail::read_inner<chunk>(bits, position, index);
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    return bits.slice(begin, end).template word<Slot>(0);
  }
};

template <class Word, class Source>
struct write_job {
  bit_span<Word> out;
  Source source;

  /// Returns how many set bits this lane wrote. The compiler drops the counting where that goes unused.
  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    // A CPU needs a local copy, which the stores below cannot alias.
    stl::conditional_t<in_kernel, write_job const&, write_job const> job = *this;
    int64_t ones = 0;
    detail::sweep(
        lanes, job.out, job.source,
        [&](int64_t position, int64_t index, auto unit) {
          detail::store_aligned(job.out, position, index, unit);
          ones += detail::ones_in(unit);
        },
        [&](int64_t position, int64_t count, auto word) {
          job.out.store(position, word, count);
          ones += bitspan::popcount(word);
        });
    return ones;
  }
};

/// Runs a job that writes `Destination` with up to `lanes` lanes, and returns their total if that is `counted`.
BITSPAN_CALLS_EITHER_SIDE
template <class Destination, class On, class Job>
BITSPAN_HOST_DEVICE auto run_writer(On const& on, int64_t lanes, Job const& job) {
  if constexpr (is_counted<plain_t<Destination>>) {
    return on.total(lanes, job);
  } else {
    on.run(lanes, job);
  }
}

/// How many lanes of a GPU a sweep keeps busy.
BITSPAN_HOST_DEVICE constexpr int64_t lanes_for(int64_t bits, int bits_per_lane) {
  return bits == 0 ? 0 : bits / bits_per_lane + 64;
}

template <class Destination, class On, class Word, class Source>
BITSPAN_HOST_DEVICE auto write(On const& on, bit_span<Word> out, Source const& source, int bits_per_lane = 128) {
  return detail::run_writer<Destination>(on, lanes_for(out.size(), bits_per_lane),
                                         write_job<Word, Source>{out, source});
}

}  // namespace detail
BITSPAN_END_NAMESPACE
