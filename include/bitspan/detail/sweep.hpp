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
//   known_at(position)      optional: what holds for all its inputs, which a CPU then passes as `inner<Known>`
#pragma once

#include "arguments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Source>
using can_know = decltype(declval<Source>().template inner<known::aligned>(0, 0));

/// A CPU has its own copies of all it needs here, so that its stores cannot alias them.
template <known Known, class Lanes, class Source, class Inner>
BITSPAN_ON_CPU(flatten)
BITSPAN_HOST_DEVICE int64_t
    inner_loop(Lanes lanes, Source const& source, int64_t first, int64_t units, Inner const& inner) {
  stl::conditional_t<in_kernel, Source const&, Source const> from = source;
  Inner const use = inner;
  auto const load = [&](int64_t i) {
    if constexpr (Known == known::nothing) {
      return from.inner(first, i);
    } else {
      return from.template inner<Known>(first, i);
    }
  };
  int64_t sum = 0;
  lanes.template each<Source::batch>(units, load,
                                     [&](int64_t i, typename Source::unit unit) { sum += use(first, i, unit); });
  return sum;
}

template <class Lanes, class Source, class... Arguments>
BITSPAN_HOST_DEVICE int64_t sweep_inner(Lanes lanes, Source const& source, int64_t first, Arguments const&... rest) {
  if constexpr (!in_kernel && has<can_know, Source>) {
    known const about = source.known_at(first);
    if (about == known::aligned) return detail::inner_loop<known::aligned>(lanes, source, first, rest...);
    if (about == known::present) return detail::inner_loop<known::present>(lanes, source, first, rest...);
  }
  return detail::inner_loop<known::nothing>(lanes, source, first, rest...);
}

/// Calls `inner(position, index, unit)` and `edge(position, count, word)`, so that each bit of `range` is in one call.
/// Returns the sum of this lane's calls.
template <class Lanes, class Word, class Source, class Inner, class Edge>
BITSPAN_HOST_DEVICE int64_t sweep(Lanes lanes, bit_span<Word> range, Source const& source, Inner const& inner,
                                  Edge const& edge) {
  using Unit = typename Source::unit;
  using Slot = slot_for<Word>;
  int64_t const first =
      Source::margin + (-detail::phase(range, Source::margin, Lanes::line_bits) & (Lanes::line_bits - 1));
  constexpr int step = detail::max(width<Unit>, width<Slot>);
  int64_t const steps = detail::max<int64_t>(range.size() - Source::margin - first, 0) / step;
  int64_t const units = steps * (step / width<Unit>);
  int64_t sum = 0;
  tiling<width<Slot>> const slots{range};
  int64_t const covered = steps * (step / width<Slot>);
  lanes.reversed().each(slots.count() - covered, [&](int64_t i) {  // The last lanes have the fewest units.
    int64_t const slot = slots.start(i) < first ? i : i + covered;
    int64_t const begin = slots.begin(slot);
    int64_t const count = slots.begin(slot + 1) - begin;
    Slot const word = source.template edge<Slot>(begin, begin + count);
    sum += edge(begin, count, word & set_least_significant_bits<Slot>(count));
  });
  return units == 0 ? sum : sum + detail::sweep_inner(lanes, source, first, units, inner);
}

template <class Word>
struct bits_source {
  using unit = chunk;
  static constexpr int batch = 2;
  static constexpr int margin = reach<chunk>;
  bit_span<Word const> bits;

  BITSPAN_HOST_DEVICE known known_at(int64_t position) const { return detail::known_about(bits, position); }
  template <known Known = known::nothing>
  BITSPAN_HOST_DEVICE chunk inner(int64_t position, int64_t index) const {
    return detail::read_inner<chunk, Known>(bits, position, index);
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    if (!in_kernel && end - begin == width<Slot>) return detail::read<Slot>(bits, begin);
    return bits.slice(begin, end).template word<Slot>(0);
  }
};

template <bool Counts, class Word, class Source>
struct write_job {
  bit_span<Word> out;
  Source source;

  /// Returns how many set bits this lane wrote, if it `Counts`.
  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    return detail::sweep(
        lanes, out, source,
        [to = out](int64_t position, int64_t index, auto unit) {
          detail::store_aligned(to, position, index, unit);
          return Counts ? detail::ones_in(unit) : 0;
        },
        [this](int64_t position, int64_t count, auto word) {
          if (count == width<decltype(word)>) {
            detail::store_aligned(out, position, 0, word);
          } else {
            out.store(position, word, count);
          }
          return Counts ? bitspan::popcount(word) : 0;
        });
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
                                         write_job<is_counted<plain_t<Destination>>, Word, Source>{out, source});
}

}  // namespace detail
BITSPAN_END_NAMESPACE
