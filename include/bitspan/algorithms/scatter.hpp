// SPDX-License-Identifier: Apache-2.0
//
// Writing the bits that indices name. An index outside its mask, such as -1, means null.
#pragma once

#include "count.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A lane takes neighbouring indices, and merges those that follow each other in one tile of 32 bits into one store.
/// Atomics on one word would take turns.
template <int PerLane, class Source, class Index, class Word>
struct scatter_job {
  static constexpr int per_vector = 16 / sizeof(Index);
  using position = narrow_position<Index>;
  Source bits;
  span<Index const> indices;
  bit_span<Word> out;

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    tiling<PerLane> const runs{detail::value_address(indices), indices.ssize()};
    lanes.each(runs.count(), [&](int64_t run) {
      position places[PerLane];
      load<Access>(runs.start(run), places);
      store<Access>(places, values_at<Access>(runs.start(run)));
    });
  }

  /// Those before the first index and after the last are null.
  template <class Access>
  BITSPAN_HOST_DEVICE void load(int64_t first, position (&places)[PerLane]) const {
    auto const place_of = [](Index index) { return static_cast<position>(static_cast<int64_t>(index)); };
    if (PerLane >= per_vector && first >= 0 && first + PerLane <= indices.ssize()) {
      BITSPAN_UNROLL
      for (int k = 0; k + per_vector <= PerLane; k += per_vector) {
        auto const loaded = detail::load_values<per_vector, Access>(indices, first + k);
        BITSPAN_UNROLL
        for (int i = 0; i < per_vector; ++i) places[k + i] = place_of(loaded.values[i]);
      }
    } else {
      BITSPAN_UNROLL
      for (int k = 0; k < PerLane; ++k)
        places[k] = first + k >= 0 && first + k < indices.ssize() ? place_of(indices[first + k]) : ~position{0};
    }
  }

  template <class Access>
  BITSPAN_HOST_DEVICE uint32_t values_at([[maybe_unused]] int64_t first) const {
    if constexpr (stl::is_same_v<Source, constant>) {
      return ~0U;  // Only `from_indices` has one, and this lets the compiler drop the clearing atomics.
    } else {
      return detail::read<stl::uint16_t, Access>(bits, first);
    }
  }

  template <class Access>
  BITSPAN_HOST_DEVICE void store(position const (&places)[PerLane], uint32_t values) const {
    auto const lead = static_cast<position>(detail::phase(out, 0, 32));
    position const limit = detail::index_limit<Index>(out.size());
    position tile = 0;
    uint32_t mask = 0;
    uint32_t set = 0;
    auto const flush = [&] {
      detail::store_in_shared_tile<Access>(out, 32 * static_cast<int64_t>(tile) - static_cast<int64_t>(lead), set,
                                           mask);
      mask = set = 0;
    };
    BITSPAN_UNROLL
    for (int k = 0; k < PerLane; ++k) {
      if (places[k] >= limit) continue;
      if (word_index(lead + places[k]) != tile) flush();
      tile = word_index(lead + places[k]);
      mask |= only_bit<uint32_t>(lead + places[k]);
      if ((values >> k & 1U) != 0) set |= only_bit<uint32_t>(lead + places[k]);
    }
    flush();
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <int PerLane, class On, class Source, class Index, class Word>
BITSPAN_HOST_DEVICE void run_scatter(On const& on, Source const& bits, span<Index const> indices, bit_span<Word> out) {
  on.run(lanes_for(indices.ssize(), PerLane), scatter_job<PerLane, Source, Index, Word>{bits, indices, out});
}

template <class Out, class On, class Source, class Index, class Word>
BITSPAN_HOST_DEVICE auto scatter_bits(On const& on, Source const& bits, span<Index const> indices, bit_span<Word> out) {
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  // If the indices are in order, a lane's should lie in about one tile, so that a warp's atomics fall in few sectors.
  if constexpr (On::space == memory_space::device) {
    if (indices.ssize() <= out.size() / 32) {
      detail::run_scatter<1>(on, bits, indices, out);
    } else if (indices.ssize() <= out.size() / 4) {
      detail::run_scatter<4>(on, bits, indices, out);
    } else {
      detail::run_scatter<sizeof(Index) == 8 ? 8 : 16>(on, bits, indices, out);
    }
  } else {
    detail::run_scatter<On::is_serial ? 16 : 4>(on, bits, indices, out);
  }
  return detail::count_afterwards<Out>(on, out);
}

}  // namespace detail

/// `out[indices[i]] = mask[i]`, skipping null indices. Of two writes to one position, either may win.
template <class On, class Mask, class Indices, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto scatter(On const& on, Mask const& mask, Indices const& indices, Out&& out) {
  auto const bits = detail::input(on, mask);
  auto const map = detail::input_values(on, indices);
  auto const to = detail::output(on, out);
  detail::require_same_size(bits.size(), map.ssize());
  detail::require_apart(to, bits, map);
  return detail::scatter_bits<Out>(on, bits, map, to);
}

/// Sets the bits that `indices` name, in any order, and clears the others.
template <class On, class Indices, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_indices(On const& on, Indices const& indices, Out&& out) {
  auto const map = detail::input_values(on, indices);
  auto const to = detail::output(on, out);
  detail::require_apart(to, map);
  bitspan::fill(on, to, false);
  return detail::scatter_bits<Out>(on, detail::constant{map.ssize(), true}, map, to);
}

BITSPAN_END_NAMESPACE
