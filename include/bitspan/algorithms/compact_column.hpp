// SPDX-License-Identifier: Apache-2.0
//
// What one warp of `compact_each` does with some rows of one column. A GPU takes them in parts, each with its mask in
// the stage, and hands a part to the code of `compact`.
#pragma once

#include "../engines/ranges.hpp"
#include "../expressions/operators.hpp"
#include "compact.hpp"
#include "compact_segments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bytes of a value, whatever its type is.
template <int Bytes>
struct __attribute__((may_alias, aligned(Bytes))) raw_value {
  unsigned_of_size<Bytes> words[(Bytes + 7) / 8];
};

struct column_slice {
  using bytes = bit_span<uint8_t const>;
  static constexpr int part_tiles = 32;
  static constexpr int mask_words = part_tiles * tile_bits / 32;
  static constexpr int stage_words = move_job<bytes, element_move>::stage_words;
  column_parts const& column;
  bytes mask;           // Of the whole table.
  position_range rows;  // They begin at a tile. A CPU has them all in one slice.

  // In each of these, the kept rows go to the rows from `rank` on.

  /// For a column that `has_plain_values`, of `Bytes` or a smaller power of two.
  template <int Bytes = 16, class Warp>
  BITSPAN_HOST_DEVICE void move_values(Warp warp, [[maybe_unused]] int64_t rank, stage shared) const {
    if constexpr (Bytes > 1) {
      if (column.width != Bytes) return move_values<Bytes / 2>(warp, rank, shared);
    }
    using T = raw_value<Bytes>;
    using Move = compact_move<T, !Warp::is_serial>;
    auto const out = detail::retyped<T>(detail::bytes_under(column.to));
    Move const move{{{out.ssize()}, detail::retyped<T const>(detail::bytes_under(column.from)), out}};
    if constexpr (Warp::is_serial) {
      detail::move_each_set_bit(warp, mask, detail::origin(mask), move);
    } else {
      move_job<bytes, Move> const job{{mask, 0}, move};
      each_part(warp, rank, shared, [&](scan_part part) {
        job.prepare(warp, part, shared);
        job.emit(warp, part, shared);
      });
    }
  }

  /// For a CPU, which is told how many rows are `kept`.
  template <class Thread>
  BITSPAN_HOST_DEVICE void move_all_bits(Thread one, int64_t kept) const {
    with_mask_out(one, [&](auto out) {
      compact_bits_job<bytes, bytes, typename decltype(out)::word_type> const job{
          {mask, detail::origin(mask)}, column.from, out.slice(0, detail::min(kept, out.size()))};
      job.whole(one, 0);
    });
  }

  /// For a GPU. Returns this lane's count of the kept bits that are set.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t move_bits(Warp warp, int64_t rank, stage shared) const {
    int64_t ones = 0;
    each_part(warp, rank, shared, [&](scan_part part) { ones += move_bits_of(warp, part, shared); });
    return ones;
  }

  /// Their bytes or child rows go to `elements`.
  template <class Warp>
  BITSPAN_HOST_DEVICE void move_segments(Warp warp, int64_t rank, position_range elements,
                                         [[maybe_unused]] stage shared) const {
    auto const move = [&](auto segments) {
      segment_mover<decltype(segments)> mover{column, segments, rank, elements};
      if (rows.begin == 0 && warp.rank() == 0) mover.set_offset(0, 0);
      if constexpr (Warp::is_serial) {
        mover.move_all(warp, mask);
      } else {
        mover.move_rows(warp, mask, rows, shared);
      }
    };
    column.has_offsets() ? column.with_segments(move) : move(even_segments{column.width});
  }

  /// For lists. The first and the last rows also clear what lies before and after all segments.
  template <class Warp>
  BITSPAN_HOST_DEVICE void write_child_mask(Warp warp) const {
    with_mask_out(warp, [&](auto child) {
      int64_t const begin = rows.begin == 0 ? 0 : column.segment(rows.begin).begin;
      int64_t const end = rows.end == column.rows ? child.size() : detail::max(column.segment(rows.end).begin, begin);
      detail::write_shared(warp, constant{end - begin, false}, child, begin);
      detail::set_ranges(warp, rows.size(), child, [&](int64_t i) {
        return mask[rows.begin + i] ? column.segment(rows.begin + i) : position_range{};
      });
    });
  }

 private:
  template <class Warp, class F>
  BITSPAN_HOST_DEVICE void each_part(Warp warp, int64_t rank, stage shared, F const& f) const {
    ranked_scan<bytes> const scan{mask, 0};
    int64_t const end = detail::divide_up(rows.end, tile_bits);
    BITSPAN_KEEP_LOOP
    for (scan_part part{0, rows.begin / tile_bits, 0, rank, false}; part.last < end; warp.sync()) {
      part = {part.last, detail::min(part.last + part_tiles, end), part.after, part.after, false};
      part.after += scan.measure(warp, part.first, part.last, shared);
      f(part);
    }
  }

  /// Calls `f` with the destination in its own words, at whose edges other calls may be writing. A GPU's atomics on
  /// half of a 64-bit word serve as well.
  template <class Warp, class F>
  BITSPAN_HOST_DEVICE void with_mask_out(Warp, F const& f) const {
    auto const as = [to = column.to](auto word) {
      return bit_span{reinterpret_cast<decltype(word)*>(to.words()), to.begin_bit(), to.end_bit()};
    };
    if constexpr (!Warp::access::is_gpu) {
      if (column.word_bytes == 8) return f(as(uint64_t{}));
    }
    return column.word_bytes == 1 ? f(column.to) : f(as(uint32_t{}));
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int move_bits_of(Warp warp, scan_part part, stage shared) const {
    ranked_scan<bytes> const scan{mask, 0};
    bit_span const selected{scan.words_of(part, shared)};
    stage const own = shared.subspan(mask_words);
    int const kept = detail::compact_to_stage<uint64_t>(warp, staged_stretch<typename Warp::access>{selected},
                                                        scan.stretch_of(warp, column.from, part.first, part.last), own);
    int ones = 0;
    with_mask_out(warp, [&](auto out) {
      int const lead = detail::phase(out, part.before, 32);
      int const end = lead + static_cast<int>(detail::clamp<int64_t>(out.size() - part.before, 0, kept));
      warp.lanes().each(num_bitmask_words(lead + kept), [&](int i) {
        uint32_t const word = word_from(own, spare_bits - lead + 32 * i);
        uint32_t const mine = set_least_significant_bits(detail::max(end - 32 * i, 0)) & ~0U << (i == 0 ? lead : 0);
        detail::store_in_shared_tile<typename Warp::access>(out, part.before - lead + 32 * i, word, mine);
        ones += bitspan::popcount(word);
      });
    });
    return ones;
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
