// SPDX-License-Identifier: Apache-2.0
//
// Keeping the values or bits that a mask selects, and putting them back.
#pragma once

#include "../detail/moves.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct compact_move : of_set_bits {
  static constexpr int sparse = 2;  // A lane alone waits for each load in turn.
  span<T const> values;
  span<T> out;
  BITSPAN_HOST_DEVICE T load(int64_t position, int64_t, bool) const { return values[position]; }
  BITSPAN_HOST_DEVICE void store(int64_t, int64_t rank, T const& value) const { out[rank] = value; }
};

template <class T>
struct expand_move : of_set_bits {
  static constexpr bool every_bit = true;
  span<T const> values;
  span<T> out;
  BITSPAN_HOST_DEVICE void prefetch([[maybe_unused]] int64_t rank) const {
#ifdef __CUDA_ARCH__
    if (rank < room) asm volatile("prefetch.L2 [%0];" ::"l"(&values[rank]));
#endif
  }
  BITSPAN_HOST_DEVICE T load(int64_t, int64_t rank, bool is_set) const {
    return is_set && rank < room ? values[rank] : T{};
  }
  BITSPAN_HOST_DEVICE void store(int64_t position, int64_t, T const& value) const {
    if (static_cast<uint64_t>(position) < out.size()) out[position] = value;
  }
};

/// Adds the kept bits of a tile to a destination of zeros.
template <class In, class Word, bool Serial>
struct compact_word {
  static constexpr bool takes_lanes = false;
  bit_span<In const> values;
  bit_span<Word> out;

  BITSPAN_HOST_DEVICE void operator()(int64_t start, uint64_t word, int64_t rank) const {
    if (word == 0 || rank >= out.size()) return;
    uint64_t kept = compress_bits(detail::read<uint64_t>(values, start), word);
    kept &= set_least_significant_bits<uint64_t>(detail::min<int64_t>(out.size() - rank, 64));
    for (int64_t bit = out.begin_bit() + rank; kept != 0;) {
      auto const shift = static_cast<int>(intra_word_index<Word>(bit));
      auto const piece = static_cast<Word>(kept << shift);
      Word& target = out.words()[word_index<Word>(bit)];
      // One thread has only the first and the last word to share with others.
      if (Serial && bit - shift >= out.begin_bit() && bit - shift + width<Word> <= out.end_bit()) {
        target |= piece;
      } else {
        bitspan::store_masked(target, piece, piece);
      }
      kept = kept >> 1 >> (width<Word> - 1 - shift);
      bit += width<Word> - shift;
    }
  }
};

template <class In, class Word>
struct expand_word {
  static constexpr bool takes_lanes = false;
  bit_span<In const> values;
  bit_span<Word> out;

  BITSPAN_HOST_DEVICE void operator()(int64_t start, uint64_t word, int64_t rank) const {
    detail::write_tile(out, start, expand_bits(detail::read<uint64_t>(values, rank), word));
  }
};

template <class In, class Out>
struct element_of_both {
  using type = typename Out::value_type;
  static_assert(stl::is_same_v<typename In::value_type, type>,
                "bitspan: the values and the destination have different element types");
};

template <class Mask, class In, class Out>
BITSPAN_HOST_DEVICE void require_disjoint(Mask mask, In values, Out out) {
  detail::require_apart(mask, out);
  detail::require_apart(values, out);
}

}  // namespace detail

/// Writes the values whose bit is set to the start of `out`, in order, as far as they fit. Returns how many there
/// are. `values` and `out` are both spans or both masks; the rest of a span stays, and the rest of a mask is cleared.
template <class On, class Mask, class Values, class Out>
BITSPAN_HOST_DEVICE auto compact(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<detail::plain_t<Out>>,
                  "bitspan: compact returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::shared_output(on, out);
    detail::require_same_size(bits.size(), from.size());
    detail::require_disjoint(bits, from, to);
    bitspan::fill(on, to, false);
    using Visit =
        detail::compact_word<typename decltype(from)::word_type, typename decltype(to)::word_type, On::is_serial>;
    return detail::require_fit(detail::each_ranked_word(on, bits, detail::tiling<64>{bits}, Visit{from, to}),
                               to.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), from.ssize());
    detail::require_disjoint(bits, from, to);
    using Move = detail::compact_move<typename detail::element_of_both<decltype(from), decltype(to)>::type>;
    return detail::require_fit(detail::each_ranked_bit(on, bits, Move{{to.ssize()}, from, to}), to.ssize());
  }
}

/// The inverse of `compact`: the set positions of `out` get the values in order, and the others get zero. Returns
/// the number of set bits; those beyond the last value get zero too.
template <class On, class Mask, class Values, class Out>
BITSPAN_HOST_DEVICE auto expand(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<detail::plain_t<Out>>,
                  "bitspan: expand returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::output(on, out);
    detail::require_same_size(bits.size(), to.size());
    detail::require_disjoint(bits, from, to);
    using Visit = detail::expand_word<typename decltype(from)::word_type, typename decltype(to)::word_type>;
    return detail::require_fit(detail::each_ranked_word(on, bits, detail::tiling<64>{to}, Visit{from, to}),
                               from.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), to.ssize());
    detail::require_disjoint(bits, from, to);
    using Move = detail::expand_move<typename detail::element_of_both<decltype(from), decltype(to)>::type>;
    return detail::require_fit(detail::each_ranked_bit(on, bits, Move{{from.ssize()}, from, to}), from.ssize());
  }
}

BITSPAN_END_NAMESPACE
