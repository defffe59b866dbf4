// SPDX-License-Identifier: Apache-2.0
//
// What `compact` and `expand` of values share.
#pragma once

#include "arguments.hpp"
#include "moves.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// From positions to ranks, or if it `Expands`, from ranks to positions.
template <class T, bool Expands, bool Streams = false>
struct value_move : element_move {
  static constexpr bool fills_gaps = Expands;
  /// A lane would move a struct of three floats in three strided accesses. Three lanes move it in one.
  static constexpr bool is_split = stl::is_trivial_v<T> && alignof(T) <= 8 && sizeof(T) > alignof(T) &&
                                   sizeof(T) <= 4 * alignof(T);
  static constexpr int pieces = is_split ? sizeof(T) / alignof(T) : 1;
  static constexpr int batch = sizeof(T) <= 8 && pieces == 1 ? 8 : sizeof(T) <= 16 ? 4 : sizeof(T) <= 32 ? 2 : 1;
  using piece_type = stl::conditional_t<is_split, unsigned_of_size<alignof(T)>, T>;

  /// One or two bytes for each lane would take more instructions than the memory leaves time for. A lane takes a word
  /// of such values, and the ranked side of a dense step passes through the stage.
  static constexpr bool is_narrow = fits_vectors<T> && sizeof(T) <= 2;
  static constexpr int per_word = 8 / sizeof(T);
  static constexpr int per_vector = 16 / sizeof(T);
  using narrow_type = unsigned_of_size<sizeof(T)>;

  span<T const> from;
  span<T> to;

  struct placed {
    using in_place = in_memory<unsigned_of_size<alignof(T)>, 8 * detail::min<int>(alignof(T), 8)>;
    elements_from<T const, Streams> from;
    elements_from<T, Streams> to;

    BITSPAN_HOST_DEVICE piece_type load(unsigned place, unsigned offset, [[maybe_unused]] int piece) const {
      unsigned const index = Expands ? offset : place;
      if constexpr (is_split) {
        return reinterpret_cast<in_place const*>(&from[index])[piece].value;
      } else {
        return from.load(index);
      }
    }

    BITSPAN_HOST_DEVICE void store(unsigned place, unsigned offset, [[maybe_unused]] int piece,
                                   piece_type const& loaded) const {
      unsigned const index = Expands ? place : offset;
      if constexpr (is_split) {
        reinterpret_cast<in_place*>(&to[index])[piece].value = loaded;
      } else {
        to.store(index, loaded);
      }
    }
  };

  BITSPAN_HOST_DEVICE placed at(int64_t position, int64_t rank) const {
    return {{from, Expands ? rank : position}, {to, Expands ? position : rank}};
  }

  /// For narrow values: `f(round, place, bits, offset)` for each of this lane's words of them. The word begins at that
  /// place of the step, with that many set bits before it. Its own bits are the low ones.
  template <class Warp, class F>
  BITSPAN_HOST_DEVICE static void each_word_of_values(Warp warp, dense_step const& step, F const& f) {
    BITSPAN_UNROLL
    for (int round = 0; round < 32 / per_word; ++round) {
      auto const place = static_cast<unsigned>((round * warp.size() + warp.rank()) * per_word);
      uint32_t const word = warp.broadcast(step.word, static_cast<int>(place / 32));
      int const offset = warp.broadcast(step.offset, static_cast<int>(place / 32));
      f(round, static_cast<int>(place), word >> place % 32,
        offset + bitspan::popcount(word & ((1U << place % 32) - 1)));
    }
  }
};

/// The element type of a call's values and its destination.
template <class In, class Out>
struct element_of_both {
  using type = typename Out::value_type;
  static_assert(stl::is_same_v<typename In::value_type, type>,
                "bitspan: the values and the destination have different element types");
};

}  // namespace detail
BITSPAN_END_NAMESPACE
