// SPDX-License-Identifier: Apache-2.0
//
// What one warp of `compact_each` does with some rows of one column: it first measures them, and later moves them.
#pragma once

#include "../engines/ranges.hpp"
#include "../engines/value_moves.hpp"
#include "../expressions/operators.hpp"
#include "compact_bits.hpp"
#include "filtered_column.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bytes of a value, whatever its type is.
template <int Bytes>
struct __attribute__((may_alias, aligned(Bytes))) raw_value {
  unsigned_of_size<Bytes> words[(Bytes + 7) / 8];
};

/// The rows from `first` on of a column, and the mask's bits for them.
struct column_slice {
  using kind = column_parts::kind;
  column_parts column;
  bit_span<uint8_t const> mask;
  int64_t first;

  /// The set bits that are kept, or the bytes or child rows. Offsets that go back and forth could make any sum of
  /// those, so it stops just past the most that sound ones can.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t measure(Warp warp) const {
    if (column.is == kind::values) return 0;
    if (column.is == kind::bits) return detail::count_bits(warp, mask & column.from.slice(first, first + mask.size()));
    int64_t const most = detail::max(column.from.size() / 8, column.to.size()) + 1;
    int64_t sum = 0;
    each_kept(warp, [&](position_range segment, bool) { sum = detail::min(sum + segment.size(), most); });
    return detail::min(warp.all_reduce(sum, plus{}), most);
  }

  /// The kept rows go to the rows `ranks` of the destination, and their bytes or child rows to `elements`.
  template <class Warp>
  BITSPAN_HOST_DEVICE void move(Warp warp, position_range ranks, position_range elements) const {
    if (column.is == kind::bits) return with_mask_out(warp, [&](auto out) { move_bits(warp, ranks, out); });
    if (column.is == kind::values && move_values<16>(warp, ranks.begin)) return;
    if (column.has_offsets() && first == 0 && warp.rank() == 0) column.set_offset(0, 0);
    if (!column.has_offsets()) elements = {ranks.begin * column.width, ranks.end * column.width};
    move_segments(warp, ranks.begin, elements);
  }

  /// For lists. The first and the last rows also clear what lies before and after all segments.
  template <class Warp>
  BITSPAN_HOST_DEVICE void write_child_mask(Warp warp) const {
    int64_t const last = first + mask.size();
    with_mask_out(warp, [&](auto child) {
      int64_t const begin = first == 0 ? 0 : column.segment(first).begin;
      int64_t const end = last == column.rows ? child.size() : detail::max(column.segment(last).begin, begin);
      detail::write_shared(warp, constant{end - begin, false}, child, begin);
      detail::set_ranges(warp, mask.size(), child,
                         [&](int64_t i) { return mask[i] ? column.segment(first + i) : position_range{}; });
    });
  }

 private:
  /// `f(segment, is_kept)` with a lane for each row, and an empty segment for a row that is not kept. A warp skips 32
  /// rows of which none is, and one thread skips each such row.
  template <class Warp, class F>
  BITSPAN_HOST_DEVICE void each_kept(Warp warp, F const& f) const {
    using Word = stl::conditional_t<Warp::is_serial, uint64_t, uint32_t>;
    BITSPAN_KEEP_LOOP
    for (int64_t base = 0; base < mask.size(); base += width<Word>) {
      auto word = detail::read<Word, typename Warp::access>(mask, base);
      if constexpr (Warp::is_serial) {
        for (; word != 0; word &= word - 1) f(column.segment(first + base + bitspan::lowest_set_bit(word)), true);
      } else {
        for (int done = 0; word != 0 && done < 32; done += warp.size()) {
          bool const is_kept = (word >> (done + warp.rank()) & 1U) != 0;
          f(is_kept ? column.segment(first + base + done + warp.rank()) : position_range{}, is_kept);
        }
      }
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

  template <class Warp, class Word>
  BITSPAN_HOST_DEVICE void move_bits(Warp warp, position_range ranks, bit_span<Word> out) const {
    using bytes = bit_span<uint8_t const>;
    compact_bits_job<bytes, bytes, Word> const job{
        {mask, detail::origin(mask)},
        column.from.slice(first, first + mask.size()),
        out.slice(detail::min(ranks.begin, out.size()), detail::min(ranks.end, out.size()))};
    if constexpr (Warp::is_serial) {
      job.whole(warp, 0);
    } else {
      job.store_each_word(warp);
    }
  }

  /// Says whether the values are aligned ones of `Bytes`, or of a smaller power of two, which a lane moves in one
  /// access.
  template <int Bytes, class Warp>
  BITSPAN_HOST_DEVICE bool move_values(Warp warp, int64_t rank) const {
    if constexpr (Bytes > 1) {
      if (column.width != Bytes) return move_values<Bytes / 2>(warp, rank);
    }
    auto const from = detail::bytes_under(column.from);
    auto const to = detail::bytes_under(column.to);
    if (column.width != Bytes || (detail::value_address(from) | detail::value_address(to)) % Bytes != 0) return false;
    using T = raw_value<Bytes>;
    auto const all = detail::retyped<T>(to);
    auto const out = all.subspan(detail::min(rank, all.ssize()));
    auto const in = detail::retyped<T const>(from).subspan(first, mask.size());
    detail::move_each_set_bit(warp, mask, detail::origin(mask), value_move<T, false>{{out.ssize()}, in, out});
    return true;
  }

  /// Writes the offsets from row `rank` on and the bytes `elements`, as far as they fit.
  template <class Warp>
  BITSPAN_HOST_DEVICE void move_segments(Warp warp, int64_t rank, position_range elements) const {
    int64_t const room = detail::min(elements.end, column.room_for_elements());
    int64_t at = detail::min(elements.begin, room);
    each_kept(warp, [&](position_range segment, bool is_kept) {
      auto const sizes = warp.scan_lanes(segment.size(), plus{});
      int64_t const begin = detail::min(at + sizes.inclusive - segment.size(), room);
      int64_t const end = detail::min(at + sizes.inclusive, room);
      uint32_t const kept = warp.ballot(is_kept);
      if (is_kept) column.set_offset(rank + bitspan::popcount(kept & set_least_significant_bits(warp.rank())) + 1, end);
      position_range const all{at, detail::min(at + sizes.total, room)};
      if (column.is != kind::lists) copy_bytes(warp, segment.begin - begin, {begin, end}, all, room);
      rank += bitspan::popcount(kept);
      at = all.end;
    });
  }

  /// Each lane has the bytes `own` of the destination, which come from `distance` bytes on in the source. In the order
  /// of the lanes they make up `all`. Later calls will write the bytes from there up to `room`.
  template <class Warp>
  BITSPAN_HOST_DEVICE void copy_bytes([[maybe_unused]] Warp warp, int64_t distance, position_range own,
                                      [[maybe_unused]] position_range all, [[maybe_unused]] int64_t room) const {
    auto const from = detail::bytes_under(column.from);
    auto const to = detail::bytes_under(column.to);
    if constexpr (Warp::is_serial) {
      auto const copy = [&](auto size) {
        check_within(own.begin, own.begin + size, 0, to.ssize());
        check_within(own.begin + distance, own.begin + distance + size, 0, from.ssize());
        memcpy(to.data() + own.begin, from.data() + own.begin + distance, static_cast<size_t>(size));
      };
      // A copy of a fixed size has no branch that a CPU could mispredict.
      if (constexpr int most = 32;
          own.size() <= most && own.begin + most <= detail::min(room, from.ssize() - distance)) {
        copy(most);
      } else if (own.size() > 0) {
        copy(own.size());
      }
    } else if (uint32_t waiting = warp.ballot(own.size() > 0); all.size() > 256 * bitspan::popcount(waiting)) {
      for (; waiting != 0; waiting &= waiting - 1) {  // Long segments get the whole warp, one after another.
        auto const one = warp.broadcast(own, bitspan::lowest_set_bit(waiting));
        int64_t const source = one.begin + warp.broadcast(distance, bitspan::lowest_set_bit(waiting));
        detail::write_bits(warp, bit_span{from.subspan(source, one.size())}, bit_span{to.slice(one.begin, one.end)});
      }
    } else {
      gather_bytes(warp, from, distance + all.begin, static_cast<int>(own.end - all.begin),
                   to.slice(all.begin, all.end));
    }
  }

  /// Neighbouring lanes take neighbouring bytes of `to`. Each finds the first lane whose `end` is past its byte, and
  /// adds that lane's `distance`.
  template <class Warp>
  BITSPAN_HOST_DEVICE static void gather_bytes(Warp warp, span<uint8_t const> from, int64_t distance, int end,
                                               span<uint8_t> to) {
    constexpr int batch = 4;
    auto const size = static_cast<int>(to.size());
    BITSPAN_KEEP_LOOP
    for (int base = 0; base < size; base += batch * warp.size()) {
      auto const place = [&](int k) { return base + k * warp.size() + warp.rank(); };
      uint8_t loaded[batch]{};
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        int owner = 0;
        BITSPAN_UNROLL
        for (int step = warp.size() / 2; step > 0; step /= 2)
          owner += warp.broadcast(end, owner + step - 1) <= place(k) ? step : 0;
        int64_t const source = place(k) + warp.broadcast(distance, owner);
        if (place(k) < size) loaded[k] = from[source];
      }
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (place(k) < size) to[place(k)] = loaded[k];
      }
    }
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
