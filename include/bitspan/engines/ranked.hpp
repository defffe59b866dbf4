// SPDX-License-Identifier: Apache-2.0
//
// The ranked scan pairs the set bits of a mask with their ranks, the number of set bits before each. On `device`, each
// warp counts its part of the mask, learns the rank at its start, and then goes through the part again.
#pragma once

#include "../executors/jobs.hpp"
#include "stretch.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bits of a part that its warp has kept in its stage. It reads like a `stretch`.
template <class Access>
struct kept_stretch {
  stage words;
  int64_t first;
  int bits;

  BITSPAN_HOST_DEVICE int64_t start() const { return first; }
  BITSPAN_HOST_DEVICE int length() const { return bits; }
  template <class Unit>
  BITSPAN_HOST_DEVICE Unit at(int index) const {
    return index < bits / width<Unit> ? detail::load_aligned<Unit, Access>(bit_span{words}, 0, index) : Unit{};
  }
};

/// What the jobs of a ranked scan share. Its items are tiles of 256 positions.
template <class Source>
struct ranked_scan : scan_job {
  /// A mask that comes from values is computed once. Its parts have 4 KB of them, so that those stay in the cache.
  static constexpr bool keeps_bits = reads_values<Source>;
  static constexpr int least_items = 1;
  static constexpr int step_items = keeps_bits ? 4 : 8;
  static constexpr int most_items = keeps_bits ? width<unit_of<Source, gpu_policy>> / 2 : 128;
  /// A job's own words follow these in the stage.
  static constexpr int kept_words = keeps_bits ? 8 * most_items : 0;
  static constexpr int stage_words = kept_words + 4;

  Source mask;
  tiling<256> tiles;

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
    return stretch<typename Warp::access, Other>{source, tiles.start(first), static_cast<int>(last - first) * 256};
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, [[maybe_unused]] stage shared) const {
    int ones = 0;
    stretch_of(warp, mask, first, last).each(warp, [&]([[maybe_unused]] int64_t i, auto unit) {
      ones += detail::ones_in(unit);
      if constexpr (keeps_bits) detail::store_aligned<typename Warp::access>(bit_span{shared}, 0, i, unit);
    });
    warp.sync();
    return warp.all_reduce(int64_t{ones}, plus{});
  }

  /// The mask's bits in a part that was measured.
  template <class Warp>
  BITSPAN_HOST_DEVICE auto bits_of([[maybe_unused]] Warp warp, scan_part part, [[maybe_unused]] stage shared) const {
    if constexpr (keeps_bits) {
      return kept_stretch<typename Warp::access>{shared, tiles.start(part.first),
                                                 static_cast<int>(part.last - part.first) * 256};
    } else {
      return stretch_of(warp, mask, part.first, part.last);
    }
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

/// One unit of a mask for each lane of a warp.
template <class Unit>
struct ranked_step {
  int at;      // Where the first lane's unit begins in the stretch.
  Unit unit;   // This lane's,
  int offset;  // with the set bits of the lanes before it,
  int total;   // and those of all lanes.
};

/// `use(step)` for each step of a warp through a stretch.
template <class Unit, class Warp, class Stretch, class Use>
BITSPAN_HOST_DEVICE void each_step(Warp warp, Stretch const& bits, Use const& use) {
  constexpr bool reads_ahead = stl::is_integral_v<Unit>;  // A vector would take too many registers.
  int const steps = detail::divide_up(bits.length(), warp.size() * width<Unit>);
  Unit next{};
  BITSPAN_KEEP_LOOP
  for (int step = -int{reads_ahead}; step < steps; ++step) {
    Unit const loaded = bits.template at<Unit>((step + reads_ahead) * warp.size() + warp.rank());
    Unit const unit = reads_ahead ? next : loaded;
    next = loaded;
    if (step < 0) continue;
    int const ones = detail::ones_in(unit);
    auto const lanes = warp.scan_lanes(ones, plus{});
    use(ranked_step<Unit>{step * warp.size() * width<Unit>, unit, lanes.inclusive - ones, lanes.total});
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
