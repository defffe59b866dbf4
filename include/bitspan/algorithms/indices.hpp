// SPDX-License-Identifier: Apache-2.0
//
// Between masks and lists of positions. An index outside its mask, such as -1, means null.
#pragma once

#include "../detail/moves.hpp"
#include "fill.hpp"
#include "pack.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class F>
struct call_move : of_set_bits {
  F f;
  BITSPAN_HOST_DEVICE bool load(int64_t, int64_t, bool) const { return true; }
  BITSPAN_HOST_DEVICE void store(int64_t position, int64_t rank, bool) const { f(position, rank); }
};

template <class Index>
struct index_move : of_set_bits {
  span<Index> out;
  BITSPAN_HOST_DEVICE Index load(int64_t position, int64_t, bool) const { return static_cast<Index>(position); }
  BITSPAN_HOST_DEVICE void store(int64_t, int64_t rank, Index position) const { out[rank] = position; }
};

template <class Index>
BITSPAN_HOST_DEVICE bool is_within(Index index, int64_t size) {
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  return static_cast<uint64_t>(static_cast<int64_t>(index)) < static_cast<uint64_t>(size);
}

template <class Word, class Index>
struct gathered_bit {
  bit_span<Word const> bits;
  span<Index const> indices;

  /// It has no branch, in a checked build either, so that a lane's loads overlap. `pack_if` keeps `i` in range.
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const {
    auto const index = static_cast<int64_t>(indices.data()[i]);
    bool const is_valid = detail::is_within(index, bits.size());
    int64_t const bit = bits.begin_bit() + (is_valid ? index : 0);
    Word const word = is_valid && !bits.is_absent() ? bits.words()[word_index<Word>(bit)] : static_cast<Word>(~Word{0});
    return is_valid & ((word & only_bit<Word>(bit)) != 0);
  }
};

template <class In, class Index, class Word>
struct scatter_job {
  struct update {
    int64_t word;
    Word mask;
    Word value;
  };
  bit_span<In const> bits;
  span<Index const> indices;
  bit_span<Word> out;

  BITSPAN_HOST_DEVICE update update_of(int64_t i) const {
    if (i >= indices.ssize() || !detail::is_within(indices[i], out.size())) return {-1, 0, 0};
    int64_t const bit = out.begin_bit() + static_cast<int64_t>(indices[i]);
    return {word_index<Word>(bit), only_bit<Word>(bit), bits[i] ? only_bit<Word>(bit) : Word{0}};
  }

  /// Neighbouring lanes that write to one word merge their updates, since atomics on it would take turns.
  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    auto const merge = [](update a, update b) {
      return a.word == b.word ? update{b.word, static_cast<Word>(a.mask | b.mask), static_cast<Word>(a.value | b.value)}
                              : b;
    };
    lanes.each_tile(detail::divide_up(indices.ssize(), 128), [&](auto warp, int64_t tile) {
      for (int first = 0; first < 128; first += warp.size()) {
        update mine = update_of(128 * tile + first + warp.rank());
        bool const is_last = warp.broadcast(mine.word, warp.rank() + 1) != mine.word || warp.rank() == warp.size() - 1;
        if (warp.any_lane(!is_last)) mine = warp.inclusive_scan(mine, merge);
        if (is_last && mine.mask != 0) bitspan::store_masked(out.words()[mine.word], mine.value, mine.mask);
      }
    });
  }
};

/// For verbs whose lanes cannot know the final bits: counts them in a pass of its own.
template <class Destination, class On, class Word>
BITSPAN_HOST_DEVICE auto count_afterwards([[maybe_unused]] On const& on, [[maybe_unused]] bit_span<Word> out) {
  if constexpr (is_counted<plain_t<Destination>>) return bitspan::count(on, out);
}

}  // namespace detail

/// `f(position, rank)` for each set bit, in order only on `host`. Returns how many there are.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class F>
BITSPAN_HOST_DEVICE auto for_each_set_bit(On const& on, Mask const& mask, F const& f) {
  using Move = detail::call_move<decltype(on.template callable<void>(f))>;
  return detail::each_ranked_bit(on, detail::input(on, mask), Move{{detail::no_limit}, on.template callable<void>(f)});
}

/// Writes the positions of the set bits, in order, as far as they fit. Returns how many there are.
template <class On, class Mask, class Indices>
BITSPAN_HOST_DEVICE auto to_indices(On const& on, Mask const& mask, Indices&& indices) {
  auto const bits = detail::input(on, mask);
  auto const out = detail::output_values(on, indices);
  using Index = typename decltype(out)::value_type;
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  detail::require(bits.size() - 1 <= detail::largest<Index>,
                  "bitspan: %lld positions do not fit in indices of %lld bits", bits.size(), detail::width<Index>);
  detail::require_apart(bits, out);
  return detail::require_fit(detail::each_ranked_bit(on, bits, detail::index_move<Index>{{out.ssize()}, out}),
                             out.ssize());
}

/// `out[i] = mask[indices[i]]`, or clear for a null index.
template <class On, class Mask, class Indices, class Out>
BITSPAN_HOST_DEVICE auto gather(On const& on, Mask const& mask, Indices const& indices, Out&& out) {
  auto const bits = detail::input(on, mask);
  auto const map = detail::input_values(on, indices);
  auto const to = detail::output(on, out);
  detail::require_same_size(map.ssize(), to.size());
  detail::require_apart(bits, to);
  detail::require_apart(map, to);
  using Bit = detail::gathered_bit<typename decltype(bits)::word_type, typename decltype(map)::value_type>;
  return bitspan::pack_if(on, out, Bit{bits, map});
}

/// `out[indices[i]] = mask[i]`, skipping null indices. Of two writes to one position, either may win.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class Indices, class Out>
BITSPAN_HOST_DEVICE auto scatter(On const& on, Mask const& mask, Indices const& indices, Out&& out) {
  auto const bits = detail::input(on, mask);
  auto const map = detail::input_values(on, indices);
  auto const to = detail::shared_output(on, out);
  detail::require_same_size(bits.size(), map.ssize());
  detail::require_apart(bits, to);
  detail::require_apart(map, to);
  using Job = detail::scatter_job<typename decltype(bits)::word_type, typename decltype(map)::value_type,
                                  typename decltype(to)::word_type>;
  on.run(detail::lanes_for(map.ssize(), 4), Job{bits, map, to});
  return detail::count_afterwards<Out>(on, to);
}

/// Sets the bits that `indices` name, in any order, and clears the others.
template <class On, class Indices, class Out>
BITSPAN_HOST_DEVICE auto from_indices(On const& on, Indices const& indices, Out&& out) {
  auto const map = detail::input_values(on, indices);
  auto const to = detail::shared_output(on, out);
  detail::require_apart(map, to);
  bitspan::fill(on, to, false);
  return bitspan::scatter(on, bit_span<uint32_t const>::absent(map.ssize()), map, out);
}

BITSPAN_END_NAMESPACE
