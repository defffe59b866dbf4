// SPDX-License-Identifier: Apache-2.0
//
// The pass over a mask that count, fill, copy, transform, pack and unpack share. It cuts the range into aligned inner
// units, which need no checks, and a few slots at either end, which go through `get_mask_offset_word` and its twin.
//
// A source of bits has:
//   unit, batch                   what a lane reads at once, and how many of those it keeps in flight
//   margin                        how many positions at either end `inner` must not be asked for
//   inner<Unit, Known>(at, index) the unit that begins `index` units after a position; a CPU asks for slots too
//   edge<Slot>(begin, end)        the bits of up to a word from anywhere in the range; those above may be anything
//   known_at(position)            optional: what holds for all its inputs, which a CPU then passes as `Known`
#pragma once

#include "arguments.hpp"

#ifndef __CUDA_ARCH__
#include "cpu_sweep.hpp"
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// What a sweep does with the bits: it may store them in its range, and may count those that are set.
template <bool Stores, bool Counts, class Word>
struct sink {
  static constexpr bool stores = Stores;
  static constexpr bool counts = Counts;
  bit_span<Word> range;

  template <class Unit>
  BITSPAN_HOST_DEVICE int64_t inner([[maybe_unused]] int64_t position, [[maybe_unused]] int64_t index,
                                    Unit unit) const {
    if constexpr (Stores) detail::store_aligned(range, position, index, unit);
    return Counts ? detail::ones_in(unit) : 0;
  }

  template <class Source>
  BITSPAN_HOST_DEVICE int64_t edge(Source const& source, int64_t begin, int64_t end) const {
    using Slot = slot_for<Word>;
    Slot const word = source.template edge<Slot>(begin, end) & set_least_significant_bits<Slot>(end - begin);
    if (in_kernel && end - begin == width<Slot>) return inner(begin, 0, word);
    if constexpr (Stores) range.store(begin, word, end - begin);
    return Counts ? bitspan::popcount(word) : 0;
  }
};

#ifdef __CUDA_ARCH__
/// Gives each bit of the sink's range to the sink once. Returns this lane's count. cpu_sweep.hpp has its twin.
template <class Lanes, class Sink, class Source>
BITSPAN_HOST_DEVICE int64_t sweep(Lanes lanes, Sink const& to, Source const& source) {
  using Unit = typename Source::unit;
  using Slot = slot_for<typename decltype(to.range)::word_type>;
  int64_t const first = Source::margin + detail::to_boundary(to.range, Source::margin, Lanes::line_bits);
  constexpr int step = detail::max(width<Unit>, width<Slot>);
  int64_t const steps = detail::max<int64_t>(to.range.size() - Source::margin - first, 0) / step;
  int64_t const units = steps * (step / width<Unit>);
  int64_t sum = 0;
  tiling<width<Slot>> const slots{to.range};
  int64_t const covered = steps * (step / width<Slot>);
  lanes.reversed().each(slots.count() - covered, [&](int64_t i) {  // The last lanes have the fewest units.
    int64_t const slot = slots.start(i) < first ? i : i + covered;
    sum += to.edge(source, slots.begin(slot), slots.begin(slot + 1));
  });
  if (units == 0) return sum;
  lanes.template each<Source::batch>(
      units, [&](int64_t i) { return source.template inner<Unit, known::nothing>(first, i); },
      [&](int64_t i, Unit unit) { sum += to.inner(first, i, unit); });
  return sum;
}
#endif

template <class Word>
struct bits_source {
  using unit = chunk;
  static constexpr int batch = 2;
  static constexpr int margin = reach<chunk>;
  bit_span<Word const> bits;

  BITSPAN_HOST_DEVICE known known_at(int64_t position) const { return detail::known_about(bits, position); }
  template <class Unit, known Known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return detail::read_inner<Unit, Known>(bits, position, index);
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    if (!in_kernel && bits.size() >= width<Slot>) {
      int64_t const first = detail::min(begin, bits.size() - width<Slot>);
      return detail::read_inner<Slot>(bits, first) >> (begin - first);
    }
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
    return detail::sweep(lanes, sink<true, Counts, Word>{out}, source);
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
