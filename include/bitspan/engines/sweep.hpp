// SPDX-License-Identifier: Apache-2.0
//
// The sweep goes once over a source, and stores its bits, counts them, or both. It cuts the range into an inside of
// aligned units, which need no tests, and a few edge words, which go through `get_mask_offset_word` and its twin.
#pragma once

#include "../access/shared_stores.hpp"
#include "../executors/jobs.hpp"
#include "../executors/lanes.hpp"
#include "../expressions/masks.hpp"
#include "cpu_lines.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The destination of a sweep that only counts.
struct nowhere {
  using word_type = uint32_t;
};

/// A lane that only counts a view has registers for twice the loads.
template <class Source, class Out>
inline constexpr int sweep_batch = traits_of<Source>::batch * (is_view<Source> && !is_view<Out> ? 2 : 1);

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
  // On a CPU it is quicker to read a whole word near by, and shift it.
  if constexpr (halo<Word, Access, Source> == 0) {
    if (int64_t const first = detail::min(edge.begin, source.size() - width<Word>); first >= 0)
      return detail::read_inner<Word, Access>(source, first) >> (edge.begin - first) &
             set_least_significant_bits<Word>(edge.size());
  }
  return detail::read_edge<Word, Access>(source, edge.begin, edge.end);
}

/// The cut of a sweep by `On` whose position 0 is at `address`. For `device` the host makes it, once for all lanes.
template <class On, class Inside, class Out, class Source>
BITSPAN_HOST_DEVICE auto cut_for(Source const& source, uint64_t address) {
  using Unit = unit_of<Source, Inside>;
  using Word = typename narrowest<typename Inside::template edge_word<typename Out::word_type>, Unit>::type;
  constexpr int step = Inside::is_gpu ? width<Unit> : width<Word>;
  // In a grid, the stores of a warp should fill whole sectors or lines of the cache.
  constexpr int line = On::space == memory_space::device ? detail::min(32 * step, 1024) : step;
  return cut<width<Word>>{address, source.size(), halo<Unit, Inside, Source>, line, step};
}

/// Returns how many set bits this lane saw, if it `Counts`. `Inside` is the lanes' access, and may know more.
template <bool Counts, class Inside, class Lanes, class Source, class Out, int EdgeBits>
BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t sweep(Lanes lanes, Source const& source, Out out,
                                                  cut<EdgeBits> const& pieces) {
  using Access = typename Lanes::access;
  using Word = unsigned_of_size<EdgeBits / 8>;
  int64_t sum = 0;
  lanes.each(pieces.edges, [&](int i) {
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
    return sum + detail::sweep_on_cpu<Counts, Inside>(lanes, source, out, pieces.inside_begin, pieces.inside_size / 64);
  } else
#endif
  {
    return sum + detail::sweep_inside<Counts, Inside>(lanes.beside_edges(), source, pieces.inside_begin, out,
                                                      pieces.inside_begin, pieces.inside_size);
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

/// A view that is only counted is in step with itself, so it needs no shift and no halo.
template <class Access, class Source>
using counting = stl::conditional_t<is_view<Source>, knowing<Access, known::present_and_aligned>, Access>;

template <class Source, class Cut>
struct count_job {
  Source source;
  Cut pieces;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    if constexpr (is_view<Source>) {
      using Word = typename Source::word_type;
      int64_t ones = 0;
      if (source.is_absent()) return lanes.each(1, [&](int) { ones = source.size(); }), ones;
      if (source.size() <= lanes.few_words() * width<Word>)
        return detail::sum_over_few_words(lanes, source,
                                          [](Word word, Word mask) { return bitspan::popcount<Word>(word & mask); });
    }
    return detail::sweep<true, counting<typename Lanes::access, Source>>(lanes, source, nowhere{}, pieces);
  }
};

template <bool Counts, class Source, class Word, class Cut>
struct write_job {
  Source source;
  bit_span<Word> out;
  Cut pieces;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    if constexpr (stl::is_same_v<Source, constant> && !Counts) {
      auto const store = [value = filled<Word>(source.value)](Word& word, Word mask) {
        return bitspan::store_masked(word, value, mask), 0;
      };
      if (out.size() <= lanes.few_words() * width<Word>) return detail::sum_over_few_words(lanes, out, store);
    }
    return detail::sweep<Counts, typename Lanes::access>(lanes, source, out, pieces);
  }
};

/// How many lanes of a GPU some work keeps busy. The spare ones take the edges.
BITSPAN_HOST_DEVICE constexpr int64_t lanes_for(int64_t bits, int bits_per_lane) {
  return bits == 0 ? 0 : bits / bits_per_lane + edge_lanes;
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

template <class On, class Source>
BITSPAN_HOST_DEVICE auto count_job_for(Source const& source) {
  auto pieces = detail::cut_for<On, counting<typename On::access, Source>, nowhere>(source, detail::origin(source));
  return count_job<Source, decltype(pieces)>{source, pieces};
}

/// One lane's share of a group's count.
template <class Group, class Source>
BITSPAN_HOST_DEVICE int64_t count_in_lane(Group group, Source const& source) {
  return detail::count_job_for<Group>(source)(group.lanes());
}

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source>
BITSPAN_HOST_DEVICE auto count_bits(On const& on, Source const& source) {
  int64_t lanes = sweep_lanes<Source, nowhere>(source.size());
  if constexpr (is_view<Source>) lanes = source.is_absent() ? 1 : lanes;  // It may be too long for a sum over blocks.
  return on.total(lanes, detail::count_job_for<On>(source));
}

/// `out` has the size of the source.
template <bool Counts = false, class On, class Source, class Word>
BITSPAN_HOST_DEVICE auto write_bits(On const& on, Source const& source, bit_span<Word> out) {
  auto pieces = detail::cut_for<On, typename On::access, bit_span<Word>>(source, detail::bit_address(out));
  return detail::run_writer<Counts>(on, sweep_lanes<Source, bit_span<Word>>(out.size()),
                                    write_job<Counts, Source, Word, decltype(pieces)>{source, out, pieces});
}

/// Writes the source to `out` from `position` on, while other groups may write the positions on either side. The edges
/// of 32- and 64-bit words are atomic as it is, and a CPU is alone. In bytes, a GPU shares its two partial tiles.
/// If it `Counts`, it returns the number of set bits.
template <bool Counts = false, class Group, class Source, class Word>
BITSPAN_HOST_DEVICE auto write_shared(Group group, Source const& source, bit_span<Word> out, int64_t position) {
  using Access = typename Group::access;
  position_range own{0, source.size()};
  [[maybe_unused]] int64_t ones = 0;
  if constexpr (sizeof(Word) == 1 && Access::is_gpu) {
    own.begin = detail::min<int64_t>(detail::to_boundary(out, position, 32), own.end);
    own.end -= own.size() % 32;
    group.lanes().each(2, [&](int side) {
      position_range const partial = side == 0 ? position_range{0, own.begin} : position_range{own.end, source.size()};
      if (partial.size() == 0) return;
      auto const word = detail::read_edge<uint32_t, Access>(source, partial.begin, partial.end);
      detail::store_shared<Access>(out, position + partial.begin, word, static_cast<int>(partial.size()));
      ones += bitspan::popcount(word);
    });
    if constexpr (Counts) ones = group.all_reduce(ones, plus{});
  }
  auto const to = out.slice(position + own.begin, position + own.end);
  if constexpr (Counts) {
    return ones + detail::write_bits<true>(group, source.slice(own.begin, own.end), to);
  } else {
    detail::write_bits(group, source.slice(own.begin, own.end), to);
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
