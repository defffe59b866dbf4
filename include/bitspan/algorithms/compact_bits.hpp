// SPDX-License-Identifier: Apache-2.0
//
// Keeping the bits of one mask that another selects.
#pragma once

#include "../engines/ranked.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Each lane stores the kept bits of one word, by atomics. That suits a group, and on `device` a small mask.
template <class Source, class Values, class Word>
struct compact_bits_job : ranked_scan<Source> {
  Values values;
  bit_span<Word> out;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    using Access = typename Group::access;
    if constexpr (Group::is_serial) {  // One thread can gather whole words of `out`, and needs no atomics.
      int64_t start = -detail::phase(out, 0, 64);
      uint64_t pending = 0;
      int64_t const total =
          this->template each_ranked_word<uint64_t>(group, [&](int64_t at, uint64_t selected, int64_t rank) {
            if (selected == 0 || start >= out.size()) return;
            uint64_t const kept = compress_bits(detail::read<uint64_t, Access>(values, at), selected);
            auto const held = static_cast<int>(rank - start);
            pending |= kept << held;
            if (held + bitspan::popcount(selected) < 64) return;
            detail::store_tile<Access>(out, start, pending);
            pending = kept >> 1 >> (63 - held);
            start += 64;
          });
      if (start < out.size()) detail::store_tile<Access>(out, start, pending);
      bitspan::fill(group, out.slice(detail::min(start + 64, out.size()), out.size()), false);
      return total;
    } else {
      bitspan::fill(group, out, false);
      return this->template each_ranked_word<uint32_t>(group, [&](int64_t at, uint32_t selected, int64_t rank) {
        if (selected != 0)
          store<Access>(rank, compress_bits(detail::read<uint32_t, Access>(values, at), selected), popcount(selected));
      });
    }
  }

  /// For `small_scan`. The zeros fill `out` from the mask's size down, as many for each word as it has clear bits.
  /// Where lanes are to spare, the later half of them store those.
  template <class Warp>
  BITSPAN_HOST_DEVICE void use_words(Warp warp, int64_t start, int count, uint32_t selected, int64_t rank) const {
    using Access = typename Warp::access;
    auto const size = static_cast<int>(this->tiles.size);
    BITSPAN_KEEP_LOOP
    for (int lane = warp.rank(), turns = 0; turns < 2 * count; lane += warp.size(), turns += warp.size()) {
      int const at = static_cast<int>(start) + 32 * (lane % count);
      uint32_t const word = warp.broadcast(selected, lane % count);
      int const before = warp.broadcast(static_cast<int>(rank), lane % count);
      int const ones = bitspan::popcount(word);
      int const end = detail::clamp(at + 32, 0, size);
      uint32_t const kept = compress_bits(detail::read_by_edges<uint32_t, Access>(values, at), word);
      bool const keeps = lane < count;
      if (lane < 2 * count)
        store<Access>(keeps ? before : size - (end - before - ones), keeps ? kept : 0,
                      keeps ? ones : end - detail::max(at, 0) - ones);
    }
  }

  /// As far as the bits fit.
  template <class Access>
  BITSPAN_HOST_DEVICE void store(int64_t position, uint32_t bits, int64_t count) const {
    count = detail::min(count, out.size() - position);
    if (count > 0) detail::store_shared<Access>(out, position, bits, static_cast<int>(count));
  }
};

/// `compress_bits` in a time that grows with the mask's set bits, or with its clear ones if those are fewer.
BITSPAN_HOST_DEVICE inline uint32_t compress_skewed(uint32_t word, uint32_t mask) {
  bool const keeps_few = bitspan::popcount(mask) <= 16;
  uint32_t kept = keeps_few ? 0 : word;
  for (uint32_t odd = keeps_few ? mask : ~mask; odd != 0;) {
    int const bit = bitspan::highest_set_bit(odd);
    uint32_t const below = (1U << bit) - 1;
    kept = keeps_few ? kept << 1 | (word >> bit & 1U) : (kept & below) | (kept >> 1 & ~below);
    odd &= below;
  }
  return kept;
}

/// Puts a unit's kept bits into words of zeros, from bit `place` on. Lanes share words but no bits, so they can add.
template <class Unit, class Compress>
BITSPAN_HOST_DEVICE void add_kept(stage words, int place, Unit bits, Unit selected, Compress const& compress) {
  uint32_t pending = 0;
  BITSPAN_UNROLL
  for (int k = 0; k < width<Unit> / 32; ++k) {
    uint32_t const kept = compress(word32(bits, k), word32(selected, k));
    int const next = place + bitspan::popcount(word32(selected, k));
    pending |= kept << intra_word_index(place);
    if (word_index(next) != word_index(place)) {
      detail::atomic_add(words[word_index(place)], pending);
      pending = detail::funnel_shift_up(kept, 0U, intra_word_index(place));
    }
    place = next;
  }
  if (pending != 0) detail::atomic_add(words[word_index(place)], pending);
}

/// The zeros that `compact_to_stage` leaves on either side.
inline constexpr int spare_bits = 128;

/// Puts the kept bits of a stretch in a stage, from `spare_bits` on, and returns how many there are.
template <class Unit, class Warp, class Mask, class Values>
BITSPAN_HOST_DEVICE int compact_to_stage(Warp warp, Mask const& mask, Values const& all, stage words) {
  detail::clear_stage(warp, words, (mask.length() + 2 * spare_bits) / 128);
  int count = 0;
  BITSPAN_KEEP_LOOP
  for (int base = 0; base * width<Unit> < mask.length(); base += warp.size()) {
    auto const selected = mask.template at<Unit>(base + warp.rank());
    auto const bits = all.template at<Unit>(base + warp.rank());
    int const ones = detail::ones_in(selected);
    auto const ranks = warp.scan_lanes(ones, plus{});
    int const place = spare_bits + count + ranks.inclusive - ones;
    if (detail::is_skewed(warp, selected)) {
      add_kept(words, place, bits, selected, [](uint32_t word, uint32_t by) { return compress_skewed(word, by); });
    } else {
      add_kept(words, place, bits, selected, [](uint32_t word, uint32_t by) { return compress_bits(word, by); });
    }
    count += ranks.total;
  }
  warp.sync();
  return count;
}

/// What a part of the mask keeps, as a scan's measure: how many bits, and in the low byte, the last eight of them.
struct kept_bits {
  BITSPAN_HOST_DEVICE static int64_t count(int64_t kept) { return kept >> 8; }
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t earlier, int64_t later) const {
    uint32_t const last = static_cast<uint32_t>(earlier) & 0xFF;
    return earlier - last + later + (later < 8 << 8 ? last >> count(later) : 0);
  }
};

/// For `device`, where a warp measures its part by compacting it into its stage. The scan also brings it the bits just
/// before its own, so it writes each byte that ends in its part, whole. No byte has two writers, or needs clearing
/// first.
template <class Unit, class Source, class Values, class Word>
struct staged_compact_job : ranked_scan<Source> {
  using combine = kept_bits;
  static constexpr int step_items = width<Unit> / 8;
  static constexpr int least_items = step_items;
  static constexpr int most_items = 4 * step_items;
  static constexpr int waves = 1;
  static constexpr int stage_words = (tile_bits * most_items + 2 * spare_bits) / 32;
  Values values;
  bit_span<Word> out;

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, stage words) const {
    int const count = detail::compact_to_stage<Unit>(warp, this->stretch_of(warp, this->mask, first, last),
                                                     this->stretch_of(warp, values, first, last), words);
    return int64_t{count} << 8 | (word_from(words, spare_bits + count - 8) & 0xFF);
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage words) const {
    int64_t const before = kept_bits::count(part.before);
    int64_t const after = kept_bits::count(part.after);
    auto const down = [&](int64_t at) { return detail::clamp<int64_t>(at - detail::phase(out, at, 8), 0, out.size()); };
    auto const up = [&](int64_t at) { return detail::min(at + detail::to_boundary(out, at, 8), out.size()); };
    if (warp.rank() == 0) words[spare_bits / 32 - 1] = static_cast<uint32_t>(part.before) << 24;
    warp.sync();
    int64_t const begin = down(before);
    int const first_bit = spare_bits - static_cast<int>(detail::min<int64_t>(before - begin, 8));
    store_bytes(warp, begin, part.is_final ? up(after) : down(after),
                [&](int place) { return word_from(words, first_bit + place); });
    // The zeros fill `out` from the mask's size down, as many for each part as it has clear bits.
    auto const zeros_end = [&](int64_t tile, int64_t kept) {
      return up(this->tiles.size - (this->tiles.begin(tile) - kept));
    };
    store_bytes(warp, zeros_end(part.last, after), zeros_end(part.first, before), [](int) { return 0U; });
    return after;
  }

  /// Stores `word_at(position - begin)` in each tile of [begin, end), which has partial bytes only at the ends of
  /// `out`. The part of a tile that it has goes byte by byte, since an atomic would read a word that nothing has
  /// written yet.
  template <class Warp, class WordAt>
  BITSPAN_HOST_DEVICE void store_bytes(Warp warp, int64_t begin, int64_t end, WordAt const& word_at) const {
    using Access = typename Warp::access;
    if (begin >= end) return;
    int const lead = detail::phase(out, begin, 32);
    auto const length = static_cast<int>(end - begin);
    warp.lanes().each((lead + length + 31) >> 5, [&](int i) {
      int const place = 32 * i - lead;
      uint32_t const word = word_at(place);
      if (place >= 0 && place + 32 <= length) return detail::store_aligned<Access>(out, begin - lead, i, word);
      uint32_t mine = set_least_significant_bits(length - place) & ~set_least_significant_bits(detail::max(-place, 0));
      BITSPAN_UNROLL
      for (int k = 0; k < 4; ++k) {
        if ((~mine >> 8 * k & 0xFF) != 0) continue;
        detail::store_aligned<Access>(out, begin - lead, 4 * i + k, static_cast<uint8_t>(word >> 8 * k));
        mine ^= 0xFFU << 8 * k;
      }
      detail::store_in_shared_tile<Access>(out, begin + place, word, mine);
    });
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source, class Values, class Word>
BITSPAN_HOST_DEVICE auto compact_bits(On const& on, Source const& mask, Values const& values, bit_span<Word> out) {
  ranked_scan<Source> const scan{mask, detail::origin(mask)};
  if constexpr (On::space == memory_space::device) {
    if (out.size() > mask.size()) {
      int64_t const rest = detail::max<int64_t>(mask.size() - detail::phase(out, mask.size(), 64), 0);
      bitspan::fill(on, out.slice(rest, out.size()), false);
    }
    if constexpr (has_small_scan<On, Source> && !reads_values<Values>) {
      if (mask.size() <= On::recounted_bits)
        return on.small_scan(compact_bits_job<Source, Values, Word>{scan, values, out});
    }
    // Up to some millions of bits, a mask is done sooner if more warps share it.
    if constexpr (!reads_values<Source> && !reads_values<Values>) {
      if (mask.size() > On::small_bits)
        return on.scan(scan.tiles.count(), staged_compact_job<vector<4>, Source, Values, Word>{scan, values, out});
    }
    return on.scan(scan.tiles.count(), staged_compact_job<uint64_t, Source, Values, Word>{scan, values, out});
  } else {
    return on.scan(scan.tiles.count(), compact_bits_job<Source, Values, Word>{scan, values, out});
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
