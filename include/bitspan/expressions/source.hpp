// SPDX-License-Identifier: Apache-2.0
//
// A source is what a verb reads bits from: a `bit_span`, or an expression that computes them in registers. Engines read
// either through the functions of this file. An expression derives from `expression<Self>`, and has:
//
//   size(), slice(begin, end)              as a `bit_span` has
//   each_input(f)                          `f(view, stride)` for all the memory that it reads. Position `i` reads the
//                                          `stride` bits from `i * stride` on, or if `stride` is 0, any of the view
//   inner<Unit, Access>(position, index)   unit `index` from `position` on, which has a halo on both sides
//   edge<Word, Access>(begin, end)         up to a word of bits from anywhere; those above them may be anything
#pragma once

#include "../access/memory.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The defaults of an expression, which it may replace.
struct source_traits {
  /// A lane reads the policy's widest unit at once, unless this is a narrower word.
  template <class Access>
  using unit = typename Access::widest;
  /// How many units a lane of a GPU keeps in flight while it also stores.
  static constexpr int batch = 2;
  /// What `inner` needs beyond the policy's halo.
  static constexpr int extra_halo = 0;
  /// Whether `inner` reads views at its own position, so that a CPU gains from knowing their phases.
  static constexpr bool shifts_views = true;
  /// Whether each bit follows from the same bit of its views alone.
  static constexpr bool is_bitwise = true;
};

template <class Source>
inline constexpr bool is_view = false;
template <class Word>
inline constexpr bool is_view<bit_span<Word>> = true;

template <class Source>
using traits_of = stl::conditional_t<is_view<Source>, source_traits, Source>;

template <class Source, class Access>
using unit_of = typename traits_of<Source>::template unit<Access>;

/// Whether a source reads a value for each bit, so that a lane of a GPU should take few bits and no pass should repeat.
template <class Source>
inline constexpr bool reads_values = stl::is_integral_v<unit_of<Source, gpu_policy>>;

/// How far a unit must lie from both ends of a source for `read_inner`.
template <class Unit, class Access, class Source>
inline constexpr int halo =
    traits_of<Source>::extra_halo + (Access::views_are == known::present_and_aligned ? 0 : Access::template halo<Unit>);

template <class Source, class F>
BITSPAN_HOST_DEVICE void each_input(Source const& source, F const& f) {
  if constexpr (is_view<Source>) {
    f(source, 1);
  } else {
    source.each_input(f);
  }
}

/// The address of position 0, counted in positions of the widest input. Tiles that are aligned to it need no shift
/// there.
template <class Source>
BITSPAN_HOST_DEVICE uint64_t origin(Source const& source) {
  uint64_t address = 0;
  int widest = 0;
  detail::each_input(source, [&](auto view, int stride) {
    if (stride <= widest || view.is_absent()) return;
    widest = stride;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the stride is above `widest`, which is never negative.
    address = detail::bit_address(view) / static_cast<unsigned>(stride);
  });
  return address;
}

template <class Unit, class Access, class Source>
BITSPAN_HOST_DEVICE Unit read_inner(Source const& source, int64_t position, int64_t index = 0) {
  if constexpr (is_view<Source>) {
    return detail::load_shifted<Unit, Access>(source, position, index);
  } else {
    return source.template inner<Unit, Access>(position, index);
  }
}

/// Positions [begin, end), which fit in a `Word`, with zeros above them.
template <class Word, class Access, class Source>
BITSPAN_HOST_DEVICE Word read_edge(Source const& source, int64_t begin, int64_t end) {
  if constexpr (is_view<Source>) {
    return source.slice(begin, end).template word<Word>(0);
  } else {
    return source.template edge<Word, Access>(begin, end) & set_least_significant_bits<Word>(end - begin);
  }
}

template <class Access, class Source>
BITSPAN_HOST_DEVICE bool read_bit(Source const& source, int64_t position) {
  if constexpr (is_view<Source>) {
    return source[position];
  } else {
    return detail::read_edge<uint8_t, Access>(source, position, position + 1) != 0;
  }
}

/// Whether `read_inner` may be asked for units anywhere in [begin, begin + length).
template <class Unit, class Access, class Source>
BITSPAN_HOST_DEVICE bool is_inner(Source const& source, int64_t begin, int64_t length) {
  return begin >= halo<Unit, Access, Source> && begin <= source.size() - halo<Unit, Access, Source> - length;
}

/// The unit at any position, even a negative one, from its edge words. Bits outside the source are zero.
template <class Unit, class Access, class Source>
BITSPAN_HOST_DEVICE Unit read_by_edges(Source const& source, int64_t position) {
  auto const next_word = [&](auto zero) {
    using Word = decltype(zero);
    int64_t const start = position;
    position = detail::min(start, source.size() - width<Word>) + width<Word>;  // Never past the end, nor overflowing.
    int64_t const begin = detail::max<int64_t>(start, 0);
    if (begin >= position) return zero;
    return static_cast<Word>(detail::read_edge<Word, Access>(source, begin, position) << (begin - start));
  };
  return detail::each_word(next_word, Unit{});
}

/// The `inner` of an expression whose `edge` is as quick for a whole word.
template <class Unit, class Access, class Source>
BITSPAN_HOST_DEVICE Unit inner_by_edges(Source const& source, int64_t position, int64_t index) {
  position += index * width<Unit>;
  auto const next_word = [&](auto zero) {
    using Word = decltype(zero);
    position += width<Word>;
    return source.template edge<Word, Access>(position - width<Word>, position);
  };
  return detail::each_word(next_word, Unit{});
}

/// The unit at any position, by the quicker way where there is a halo.
template <class Unit, class Access, class Source>
BITSPAN_HOST_DEVICE Unit read(Source const& source, int64_t position) {
  return detail::is_inner<Unit, Access>(source, position, width<Unit>)
             ? detail::read_inner<Unit, Access>(source, position)
             : detail::read_by_edges<Unit, Access>(source, position);
}

/// One lane's count of the positions [begin, end), which are a few words. It may load bits of the source outside them.
template <class Access, class Source>
BITSPAN_HOST_DEVICE int count_few(Source const& source, int64_t begin, int64_t end) {
  auto const lead = static_cast<int>((detail::origin(source) + static_cast<uint64_t>(begin)) % 64);
  int const last = lead + static_cast<int>(end - begin) - 1;
  auto const sum = [&](auto const& load) {
    int ones = 0;
    uint64_t word = load(0) >> lead << lead;
    BITSPAN_KEEP_LOOP
    for (int i = 1; i <= word_index<uint64_t>(last); ++i) {
      ones += bitspan::popcount(word);
      word = load(i);
    }
    return ones + bitspan::popcount(word << (63 - intra_word_index<uint64_t>(last)));
  };
  if (begin == end) return 0;
  if (detail::is_inner<uint64_t, Access>(source, begin - lead, (last | 63) + 1))
    return sum([&](int i) { return detail::read_inner<uint64_t, Access>(source, begin - lead, i); });
  return sum([&](int i) { return detail::read<uint64_t, Access>(source, begin - lead + 64 * i); });
}

}  // namespace detail

/// The base of the types that the operators and `where` return. Each has `size()` and `slice(begin, end)`.
template <class Derived>
struct expression : detail::source_traits {
  /// The 64 bits from `position` on, with zeros past the end.
  BITSPAN_HOST_DEVICE uint64_t word(int64_t position) const {
    return detail::read<uint64_t, detail::local_access>(static_cast<Derived const&>(*this), position);
  }
};

BITSPAN_END_NAMESPACE
