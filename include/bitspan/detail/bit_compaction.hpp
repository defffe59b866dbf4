// SPDX-License-Identifier: Apache-2.0
//
// Keeping the bits of one mask that another selects.
#pragma once

#include "../algorithms/copy.hpp"
#include "../algorithms/fill.hpp"
#include "ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Adds the kept bits of a tile to a destination of zeros.
template <class In, class Word, bool Serial>
struct compact_word {
  using unit = uint64_t;
  static constexpr known mask_is = known::aligned;
  bit_span<In const> values;
  bit_span<Word> out;

  template <class Warp>
  BITSPAN_HOST_DEVICE void operator()(Warp, int64_t start, uint64_t word, int64_t rank) const {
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

/// On `device`, a warp measures its part by compacting it into shared memory, and emits it with a copy. So the mask is
/// read once, and `out` gets whole lines.
template <class Selecting, class In, class Word>
struct staged_compact_job : ranked_tiles<wide<4>, Selecting> {
  using unit = wide<4>;
  static constexpr bool measure_writes = true;
  bit_span<In const> values;
  bit_span<Word> out;

  template <class Warp>
  BITSPAN_HOST_DEVICE static span<uint32_t> stage(Warp warp) {
    return warp.template stage<uint32_t, staged_compact_job::steps * width<unit>>();
  }

  /// The end of the lines of `out` that the parts before `tile` clear. Neighbouring parts merge their bits in a word,
  /// which must not be read uninitialised. No bit moves up, so a part writes only lines that it or an earlier one
  /// clears.
  BITSPAN_HOST_DEVICE int64_t cleared_before(int64_t tile) const {
    tiling<1024> const lines{out};
    return tile == 0 ? 0 : lines.begin(lines.tile_of(this->tiles.begin(tile)) + 1);
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last) const {
    bitspan::fill(warp, out.slice(cleared_before(first), cleared_before(last)), false);
    auto const words = stage(warp);
    BITSPAN_UNROLL
    for (int i = 0; i < words.ssize(); i += warp.size()) words[i + warp.rank()] = 0;
    warp.sync();

    scan_part const part{first, last, 0, 0, false};
    auto const selected_in = this->template reader<known::aligned>(this->bits, part);
    auto const values_in = this->template reader<known::present>(values, part);
    int done = 0;
    for (int64_t base = first; base < last; base += warp.size()) {
      unit const selected = selected_in(base + warp.rank());
      unit const all = values_in(base + warp.rank());
      auto const ones = static_cast<int>(detail::ones_in(selected));
      auto const ranks = warp.scan_lanes(ones, plus{});
      add_kept(warp, words, done + ranks.inclusive - ones, all, selected);
      done += ranks.total;
    }
    return done;
  }

  /// Puts a tile's kept bits into words of zeros, from bit `rank` on. Lanes share words but no bits, so they can add.
  template <class Warp>
  BITSPAN_HOST_DEVICE static void add_kept(Warp warp, span<uint32_t> words, int rank, unit all, unit selected) {
    uint32_t pending = 0;
    BITSPAN_UNROLL
    for (int k = 0; k < width<unit> / 32; ++k) {
      auto const word = [k](unit of) { return static_cast<uint32_t>(of.words[k / 2] >> k % 2 * 32); };
      uint32_t const kept = compress_bits(word(all), word(selected));
      int const next = rank + bitspan::popcount(word(selected));
      pending |= kept << intra_word_index(rank);
      if (word_index(next) != word_index(rank)) {
        warp.atomic_add(words[word_index(rank)], pending);
        pending = detail::funnel_shift_up(kept, 0U, intra_word_index(rank));
      }
      rank = next;
    }
    if (pending != 0) warp.atomic_add(words[word_index(rank)], pending);
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part) const {
    auto const to = out.slice(detail::min(part.before, out.size()), detail::min(part.after, out.size()));
    bitspan::copy(warp, bit_span{stage(warp), 0, to.size()}, to);
    return part.after;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Selecting, class In, class Word>
BITSPAN_HOST_DEVICE auto compact_bits(On const& on, bit_span<Selecting const> bits, bit_span<In const> values,
                                      bit_span<Word> out) {
  if constexpr (On::space == memory_space::device) {
    using Job = staged_compact_job<Selecting, In, Word>;
    tiling<width<typename Job::unit>> const tiles{bits};
    if (tiles.count() <= On::max_scan_items(Job::steps)) {  // Up to 2^32 bits, a part fits its stage.
      Job const job{{bits, tiles}, values, out};
      bitspan::fill(on, out.slice(job.cleared_before(tiles.count()), out.size()), false);
      return on.scan(tiles.count(), job);
    }
  }
  bitspan::fill(on, out, false);
  return detail::each_ranked_unit(on, bits, tiling<64>{bits}, compact_word<In, Word, On::is_serial>{values, out});
}

}  // namespace detail
BITSPAN_END_NAMESPACE
