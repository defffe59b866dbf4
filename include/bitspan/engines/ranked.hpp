// SPDX-License-Identifier: Apache-2.0
//
// The ranked scan pairs the set bits of a mask with their ranks, the number of set bits before each. On `device`, each
// warp copies its part of the mask to its stage and counts it, learns the rank at its start, and then goes through the
// copy. So the mask is read, or an expression computed, once.
#pragma once

#include "../executors/jobs.hpp"
#include "stretch.hpp"
#include "sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

inline constexpr int tile_bits = 256;

/// What the jobs of a ranked scan share. Its items are tiles of the mask.
template <class Source>
struct ranked_scan : scan_job {
  static constexpr int least_items = 1;
  static constexpr int step_items = reads_values<Source> ? 4 : 8;
  /// A part of a mask that comes from values has 4 KB of them, so that they are still in the cache for `emit`.
  /// With a longer part of any other, the stages would take the room that the L1 cache needs for loads in flight.
  static constexpr int most_items = reads_values<Source> ? width<unit_of<Source, gpu_policy>> / 2 : 56;
  static constexpr int stage_words = 8 * most_items;

  Source mask;
  tiling<tile_bits> tiles;

  /// Tiles are aligned to `address`, that of position 0 in whatever the job accesses most.
  BITSPAN_HOST_DEVICE ranked_scan(Source const& source, uint64_t address)
      : mask{source}, tiles{address, source.size()} {}

  /// The same alignment, for a group's narrower steps.
  template <class Word>
  BITSPAN_HOST_DEVICE tiling<width<Word>> words() const {
    return {static_cast<uint64_t>(tiles.lead), tiles.size};
  }

  template <class Warp, class Other>
  BITSPAN_HOST_DEVICE auto stretch_of(Warp, Other const& source, int64_t first, int64_t last) const {
    return stretch<typename Warp::access, Other>{source, tiles.start(first),
                                                 static_cast<int>(last - first) * tile_bits};
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, stage shared) const {
    return warp.all_reduce(int64_t{stretch_of(warp, mask, first, last).copy_to(warp, shared)}, plus{});
  }

  /// For `small_scan`: a 32-bit word of the mask, and one lane's share of a block's count of the words before one.
  template <class Access>
  BITSPAN_HOST_DEVICE uint32_t word_at(int64_t i) const {
    return detail::read_by_edges<uint32_t, Access>(mask, words<uint32_t>().start(i));
  }
  template <class Block>
  BITSPAN_HOST_DEVICE int64_t count_before(Block block, int64_t i) const {
    return detail::count_in_lane(block, mask.slice(0, words<uint32_t>().begin(i)));
  }

  /// The words that `measure` has left in the stage.
  BITSPAN_HOST_DEVICE static stage words_of(scan_part part, stage shared) {
    return shared.first(8 * (part.last - part.first));
  }

  /// For a group: `use(start, word, rank at its start)` for each word. Every lane makes each call, so the last calls
  /// may be for empty words past the end. Returns the number of set bits.
  template <class Word, class Group, class Use>
  BITSPAN_HOST_DEVICE int64_t each_ranked_word(Group group, Use const& use) const {
    auto const all = words<Word>();
    return detail::scan_steps(
        group, 0, all.count(), 0,
        [&](int64_t i) { return detail::read<Word, typename Group::access>(mask, all.start(i)); },
        [](Word word) { return bitspan::popcount(word); },
        [&](int64_t i, Word word, int64_t rank) { use(all.start(i), word, rank); });
  }
};

/// Whether `device` may take a job of this mask by `small_scan`, which reads the mask again for each block.
template <class On, class Source>
inline constexpr bool has_small_scan = On::space == memory_space::device && traits_of<Source>::is_bitwise;

/// Zeroes the first vectors of a stage.
template <class Warp>
BITSPAN_HOST_DEVICE void clear_stage(Warp warp, stage words, int vectors) {
  warp.lanes().each(vectors,
                    [&](int i) { detail::store_aligned<typename Warp::access>(bit_span{words}, 0, i, vector<2>{}); });
  warp.sync();
}

/// Copies whole bytes that lie at the same offset in a vector on both sides. A sweep's set-up would cost more.
template <class Warp>
BITSPAN_HOST_DEVICE void copy_in_step(Warp warp, bit_span<uint8_t> from, bit_span<uint8_t> to) {
  using Access = typename Warp::access;
  auto const size = static_cast<int>(to.size() >> 3);
  int const head = detail::min(detail::to_boundary(to, 0, 128) / 8, size);
  int const vectors = (size - head) / 16;
  warp.sync();
  warp.lanes().each(vectors, [&](int i) {
    detail::store_aligned<Access>(to, 8 * head, i, detail::load_aligned<vector<2>, Access>(from, 8 * head, i));
  });
  warp.lanes().each(size - 16 * vectors, [&](int i) {
    int const byte = i < head ? i : i + 16 * vectors;
    detail::store_aligned<Access>(to, 0, byte, detail::load_aligned<uint8_t, Access>(from, 0, byte));
  });
  warp.sync();
}

/// One unit of a mask for each lane of a warp.
template <class Unit>
struct ranked_step {
  int at;      // Where the first lane's unit begins in the part.
  Unit unit;   // This lane's,
  int offset;  // with the set bits of the lanes before it,
  int total;   // and those of all lanes.
};

/// `use(step)` for each step of a warp through the words of its part.
template <class Unit, class Warp, class Use>
BITSPAN_HOST_DEVICE void each_step(Warp warp, stage words, Use const& use) {
  auto const units = static_cast<int>(words.size_bytes() / sizeof(Unit));
  BITSPAN_KEEP_LOOP
  for (int first = 0; first < units; first += warp.size()) {
    int const i = first + warp.rank();
    Unit const unit = i < units ? detail::load_aligned<Unit, typename Warp::access>(bit_span{words}, 0, i) : Unit{};
    int const ones = detail::ones_in(unit);
    auto const lanes = warp.scan_lanes(ones, plus{});
    use(ranked_step<Unit>{first * width<Unit>, unit, lanes.inclusive - ones, lanes.total});
  }
}

/// Whether every lane's unit is nearly clear or nearly full. A loop over the few odd bits then beats a fixed network.
template <class Warp, class Unit>
BITSPAN_HOST_DEVICE bool is_skewed(Warp warp, Unit unit) {
  int const ones = detail::ones_in(unit);
  return !warp.any_lane(detail::min(ones, width<Unit> - ones) > width<Unit> / 20);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
