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
  BITSPAN_HOST_DEVICE bool load(int64_t) const { return true; }
  BITSPAN_HOST_DEVICE void store(int64_t position, int64_t rank, bool) const { f(position, rank); }
};

template <class Index, bool InGlobalMemory>
struct index_move : of_set_bits {
  span<Index> out;
  BITSPAN_HOST_DEVICE Index load(int64_t position) const { return static_cast<Index>(position); }
  BITSPAN_HOST_DEVICE void store(int64_t, int64_t rank, Index position) const {
#ifdef __CUDA_ARCH__
    // A streaming store saves an H100 up to 6% on a dense mask.
    using Bits = stl::make_unsigned_t<Index>;
    if (InGlobalMemory) return __stcs(reinterpret_cast<Bits*>(&out[rank]), static_cast<Bits>(position));
#endif
    out[rank] = position;
  }
};

template <class Index>
BITSPAN_HOST_DEVICE bool is_within(Index index, int64_t size) {
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  return static_cast<uint64_t>(static_cast<int64_t>(index)) < static_cast<uint64_t>(size);
}

template <class Word, class Index>
class gathered_bit {
 public:
  BITSPAN_HOST_DEVICE gathered_bit(bit_span<Word const> bits, span<Index const> indices)
      : indices_{indices.data()},
        words_{bits.is_absent() ? nullptr : bits.words() + word_index<Word>(bits.begin_bit())},
        lead_{static_cast<position>(intra_word_index<Word>(bits.begin_bit()))},
        valid_{static_cast<position>(detail::min(bits.size() - 1, largest<Index>) + 1)},
        stored_{bits.is_absent() ? 0 : valid_} {}

  /// It has no branch, in a checked build either, so that a lane's loads overlap. `pack_if` keeps `i` in range.
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const {
    auto const index = static_cast<position>(static_cast<int64_t>(indices_[i]));
    Word const word = index < stored_ ? words_[word_index<Word>(lead_ + index)] : static_cast<Word>(~Word{0});
    return (index < valid_) & ((word & only_bit<Word>(lead_ + index)) != 0);
  }

 private:
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  /// Narrow arithmetic is faster. In either type a negative index is above all valid ones, and `lead_` cannot overflow.
  using position = stl::conditional_t<largest<Index> <= 0x7FFFFFFF, uint32_t, uint64_t>;

  Index const* indices_;
  Word const* words_;
  position lead_;
  position valid_;   // Indices below this are in the mask,
  position stored_;  // and those below this in memory.
};

/// Writes to one word are merged as long as they follow each other, since atomics on it would take turns.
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

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    lanes.each_tile(detail::divide_up(indices.ssize(), 128), [&](auto warp, int64_t tile) {
      constexpr int per_lane = decltype(warp)::is_serial ? 32 : 4;
      for (int first = 0; first < 128; first += per_lane * warp.size())
        apply_together(warp, all_but_last<per_lane>(128 * tile + first + per_lane * warp.rank()));
    });
  }

  BITSPAN_HOST_DEVICE void apply(update change) const {
    if (change.mask != 0) bitspan::store_masked(out.words()[change.word], change.value, change.mask);
  }

  /// Applies the updates of `N` indices, but returns the last one.
  template <int N>
  BITSPAN_HOST_DEVICE update all_but_last(int64_t first) const {
    auto const n = static_cast<int>(detail::clamp<int64_t>(indices.ssize() - first, 0, N));
    Index places[N]{};
    BITSPAN_UNROLL
    for (int k = 0; k < N; ++k) {
      if (k < n) places[k] = indices[first + k];
    }
    auto const values = detail::read<uint32_t>(bits, first);
    update pending{};
    BITSPAN_UNROLL
    for (int k = 0; k < N; ++k) {
      if (k >= n || !detail::is_within(places[k], out.size())) continue;
      int64_t const bit = out.begin_bit() + static_cast<int64_t>(places[k]);
      if (word_index<Word>(bit) != pending.word) {
        apply(pending);
        pending = {word_index<Word>(bit), 0, 0};
      }
      pending.mask |= only_bit<Word>(bit);
      if ((values >> k & 1U) != 0) pending.value |= only_bit<Word>(bit);
    }
    return pending;
  }

  /// Of neighbouring lanes with one word, the last collects the updates of all.
  template <class Warp>
  BITSPAN_HOST_DEVICE void apply_together([[maybe_unused]] Warp warp, update mine) const {
    if constexpr (!Warp::is_serial) {
      int const lane = warp.rank();
      uint32_t const lasts = warp.ballot(warp.broadcast(mine.word, lane + 1) != mine.word) | 1U << 31;
      int const first = bitspan::highest_set_bit(lasts & set_least_significant_bits(lane)) + 1;
      BITSPAN_UNROLL
      for (int step = 1; step < 32; step *= 2) {
        mine.mask |= warp.broadcast(mine.mask, detail::max(lane - step, first));
        mine.value |= warp.broadcast(mine.value, detail::max(lane - step, first));
      }
      if ((lasts >> lane & 1U) == 0) return;
    }
    apply(mine);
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
template <class On, class Mask, class F, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto for_each_set_bit(On const& on, Mask const& mask, F const& f) {
  using Move = detail::call_move<decltype(on.template callable<void>(f))>;
  return detail::each_ranked_bit(on, detail::input(on, mask), Move{{detail::no_limit}, on.template callable<void>(f)});
}

/// Writes the positions of the set bits, in order, as far as they fit. Returns how many there are.
template <class On, class Mask, class Indices, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto to_indices(On const& on, Mask const& mask, Indices&& indices) {
  auto const bits = detail::input(on, mask);
  auto const out = detail::output_values(on, indices);
  using Index = typename decltype(out)::value_type;
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  detail::require(bits.size() - 1 <= detail::largest<Index>,
                  "bitspan: %lld positions do not fit in indices of %lld bits", bits.size(), detail::width<Index>);
  detail::require_apart(bits, out);
  using Move = detail::index_move<Index, On::space == memory_space::device>;
  return detail::require_fit(detail::each_ranked_bit(on, bits, Move{{out.ssize()}, out}), out.ssize());
}

/// `out[i] = mask[indices[i]]`, or clear for a null index.
template <class On, class Mask, class Indices, class Out, detail::if_executor<On> = 0>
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
template <class On, class Mask, class Indices, class Out, detail::if_executor<On> = 0>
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
template <class On, class Indices, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_indices(On const& on, Indices const& indices, Out&& out) {
  auto const map = detail::input_values(on, indices);
  auto const to = detail::shared_output(on, out);
  detail::require_apart(map, to);
  bitspan::fill(on, to, false);
  return bitspan::scatter(on, bit_span<uint32_t const>::absent(map.ssize()), map, out);
}

BITSPAN_END_NAMESPACE
