// SPDX-License-Identifier: Apache-2.0
//
// The sweep goes once over a source, and stores its bits, counts them, or both. It cuts the range into an inside of
// aligned units, which need no tests, and a few edge words, which go through `get_mask_offset_word` and its twin.
#pragma once

#include "../access/shared_stores.hpp"
#include "../expressions/masks.hpp"
#include "cpu_lines.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The destination of a sweep that only counts.
struct nowhere {
  using word_type = uint32_t;
};

/// A lane that stores nothing has room for twice the loads.
template <class Source, class Out>
inline constexpr int sweep_batch = traits_of<Source>::batch * (is_view<Out> ? 1 : 2);

/// A GPU's loop over an inside of `size` bits, from position `from` of the source to the aligned position `to`.
template <bool Counts, class Access, class Lanes, class Source, class Out>
BITSPAN_HOST_DEVICE int64_t sweep_inside(Lanes lanes, Source const& source, int64_t from, [[maybe_unused]] Out out,
                                         [[maybe_unused]] int64_t to, int64_t size) {
  using Unit = unit_of<Source, Access>;
  int64_t sum = 0;
  lanes.template each<sweep_batch<Source, Out>>(
      static_cast<int64_t>(static_cast<uint64_t>(size) / width<Unit>),
      [&](int64_t i) { return detail::read_inner<Unit, Access>(source, from, i); },
      [&]([[maybe_unused]] int64_t i, Unit unit) {
        if constexpr (is_view<Out>) detail::store_aligned<Access>(out, to, i, unit);
        if (Counts) sum += detail::ones_in(unit);
      });
  return sum;
}

template <class Word, class Access, class Source>
BITSPAN_HOST_DEVICE Word read_sweep_edge(Source const& source, position_range edge) {
  if constexpr (halo<Word, Access, Source> ==
                0) {  // On a CPU it is quicker to read a whole word near by, and shift it.
    if (int64_t const first = detail::min(edge.begin, source.size() - width<Word>); first >= 0)
      return detail::read_inner<Word, Access>(source, first) >> (edge.begin - first) &
             set_least_significant_bits<Word>(edge.size());
  }
  return detail::read_edge<Word, Access>(source, edge.begin, edge.end);
}

/// Returns how many set bits this lane saw, if it `Counts`. `Inside` is the lanes' access, and may know more.
template <bool Counts, class Inside, class Lanes, class Source, class Out>
BITSPAN_ON_CPU(flatten)
BITSPAN_HOST_DEVICE int64_t sweep(Lanes lanes, Source const& source, Out out, uint64_t address) {
  using Access = typename Lanes::access;
  using Unit = unit_of<Source, Access>;
  using Word = typename Access::template edge_word<typename Out::word_type>;
  constexpr int step = Access::is_gpu ? detail::max(width<Unit>, width<Word>) : width<Word>;
  cut<width<Word>> const pieces{address, source.size(), halo<Unit, Inside, Source>, Lanes::line_bits, step};

  int64_t sum = 0;
  lanes.reversed().each(pieces.edges(), [&](int64_t i) {  // The last lanes have the fewest units.
    position_range const edge = pieces.edge(i);
    auto const word = detail::read_sweep_edge<Word, Access>(source, edge);
    if constexpr (is_view<Out>) {
      if (edge.size() == width<Word>) {
        detail::store_aligned<Access>(out, edge.begin, 0, word);
      } else {
        out.store(edge.begin, word, edge.size());
      }
    }
    if (Counts) sum += bitspan::popcount(word);
  });
  if (pieces.inside_size == 0) return sum;
#ifndef __CUDA_ARCH__
  if constexpr (!Access::is_gpu) {
    return sum +
           detail::sweep_on_cpu<Counts, Inside>(source, out, address, pieces.inside_begin, pieces.inside_size / 64);
  } else
#endif
  {
    return sum + detail::sweep_inside<Counts, Inside>(lanes, source, pieces.inside_begin, out, pieces.inside_begin,
                                                      pieces.inside_size);
  }
}

/// The sum of `f(word, mask of the view's bits in it)` over a lane's share of the words of a view that is present.
/// Where a lane has only a few words, this costs less than the set-up of a sweep.
template <class Lanes, class Word, class F>
BITSPAN_HOST_DEVICE int sum_over_few_words(Lanes lanes, bit_span<Word> bits, F const& f) {
  using Mask = stl::remove_const_t<Word>;
  constexpr auto all = static_cast<Mask>(~Mask{0});
  auto const lead = static_cast<int>(intra_word_index<Word>(bits.begin_bit()));
  int const end = lead + static_cast<int>(bits.size());
  span<Word> const words{bits.words() + word_index<Word>(bits.begin_bit()),
                         bits.empty() ? 0 : num_bitmask_words<Word>(end)};
  auto const n = static_cast<int>(words.size());
  int sum = 0;
  lanes.each(n, [&](int i) {
    sum += f(words[i], static_cast<Mask>((i == 0 ? all << lead : all) &
                                         (i == n - 1 ? all >> intra_word_index<Word>(-end) : all)));
  });
  return sum;
}

template <class Source>
struct count_job {
  Source source;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    if constexpr (is_view<Source>) {
      using Word = typename Source::word_type;
      int64_t ones = 0;
      if (source.is_absent()) return lanes.each(1, [&](int) { ones = source.size(); }), ones;
      if (source.size() <= lanes.few_words() * width<Word>)
        return detail::sum_over_few_words(lanes, source,
                                          [](Word word, Word mask) { return bitspan::popcount<Word>(word & mask); });
      // A view is in step with itself, so it needs no shift and no halo.
      return detail::sweep<true, knowing<Access, known::present_and_aligned>>(lanes, source, nowhere{},
                                                                              detail::bit_address(source));
    } else {
      return detail::sweep<true, Access>(lanes, source, nowhere{}, detail::origin(source));
    }
  }
};

template <bool Counts, class Source, class Word>
struct write_job {
  Source source;
  bit_span<Word> out;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    if constexpr (stl::is_same_v<Source, constant> && !Counts) {
      auto const store = [value = filled<Word>(source.value)](Word& word, Word mask) {
        return bitspan::store_masked(word, value, mask), 0;
      };
      if (out.size() <= lanes.few_words() * width<Word>) return detail::sum_over_few_words(lanes, out, store);
    }
    return detail::sweep<Counts, typename Lanes::access>(lanes, source, out, detail::bit_address(out));
  }
};

/// How many lanes of a GPU some work keeps busy. The spare ones take the edges.
BITSPAN_HOST_DEVICE constexpr int64_t lanes_for(int64_t bits, int bits_per_lane) {
  return bits == 0 ? 0 : bits / bits_per_lane + 64;
}

template <class Source, class Out>
BITSPAN_HOST_DEVICE constexpr int64_t sweep_lanes(int64_t bits) {
  return lanes_for(bits, width<unit_of<Source, gpu_policy>> * sweep_batch<Source, Out>);
}

/// Runs a job that writes with up to `lanes` lanes, and returns their total if it `Counts`.
BITSPAN_CALLS_EITHER_SIDE
template <bool Counts, class On, class Job>
BITSPAN_HOST_DEVICE auto run_writer(On const& on, int64_t lanes, Job const& job) {
  if constexpr (Counts) {
    return on.total(lanes, job);
  } else {
    on.run(lanes, job);
  }
}

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source>
BITSPAN_HOST_DEVICE auto count_bits(On const& on, Source const& source) {
  int64_t lanes = sweep_lanes<Source, nowhere>(source.size());
  if constexpr (is_view<Source>) lanes = source.is_absent() ? 1 : lanes;  // It may be too long for a sum over blocks.
  return on.total(lanes, count_job<Source>{source});
}

/// `out` has the size of the source.
template <bool Counts = false, class On, class Source, class Word>
BITSPAN_HOST_DEVICE auto write_bits(On const& on, Source const& source, bit_span<Word> out) {
  return detail::run_writer<Counts>(on, sweep_lanes<Source, bit_span<Word>>(out.size()),
                                    write_job<Counts, Source, Word>{source, out});
}

/// Writes the source to `out` from `position` on, while other groups may write the positions on either side. It sweeps
/// the aligned pieces of `Whole` bits as bytes, and shares the two partial ones.
template <int Whole, class Group, class Source, class Word>
BITSPAN_HOST_DEVICE void write_between(Group group, Source const& source, bit_span<Word> out, int64_t position) {
  using Access = typename Group::access;
  int64_t const size = source.size();
  int64_t const begin = detail::min<int64_t>(detail::to_boundary(out, position, Whole), size);
  int64_t const end = size - (size - begin) % Whole;
  group.lanes().each(2, [&](int side) {
    position_range const partial = side == 0 ? position_range{0, begin} : position_range{end, size};
    if (partial.size() == 0) return;
    auto const word = detail::read_edge<uint32_t, Access>(source, partial.begin, partial.end);
    detail::store_shared<Access>(out, position + partial.begin, word, static_cast<int>(partial.size()));
  });
  detail::write_bits(group, source.slice(begin, end),
                     detail::as_byte_view(out).slice(position + begin, position + end));
}

/// The same for any destination. The edges of 32- and 64-bit words are atomic as it is, and a CPU is alone.
template <class Group, class Source, class Word>
BITSPAN_HOST_DEVICE void write_shared(Group group, Source const& source, bit_span<Word> out, int64_t position) {
  if constexpr (sizeof(Word) == 1 && Group::access::is_gpu) {
    detail::write_between<32>(group, source, out, position);
  } else {
    detail::write_bits(group, source, out.slice(position, position + source.size()));
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
