// SPDX-License-Identifier: Apache-2.0
//
// The columns of `compact_each` whose rows are segments: strings, lists, and values that no single access can move.
#pragma once

#include "../engines/moves.hpp"
#include "filtered_column.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// `f(row)` for each kept row, in order, by one thread.
template <class Access, class F>
BITSPAN_HOST_DEVICE void each_kept_row(bit_span<uint8_t const> mask, F const& f) {
  for (int64_t base = 0; base < mask.size(); base += 64) {
    for (auto word = detail::read<uint64_t, Access>(mask, base); word != 0; word &= word - 1)
      f(base + bitspan::lowest_set_bit(word));
  }
}

/// The bytes or child rows of the kept ones among some `rows`. Offsets that go back and forth could make any sum, so it
/// stops just past the most that sound ones can.
template <class Warp>
BITSPAN_HOST_DEVICE int64_t kept_elements(Warp warp, column_parts const& column, bit_span<uint8_t const> mask,
                                          position_range rows) {
  int64_t const most = detail::max(column.from.size() / 8, column.to.size()) + 1;
  int64_t sum = 0;
  column.with_segments([&](auto const segments) {
    auto const add = [&](int64_t size) { sum = detail::min(sum + size, most); };
    if constexpr (Warp::is_serial) {
      detail::each_kept_row<typename Warp::access>(mask, [&](int64_t row) { add(segments[row].size()); });
    } else {
      auto const own = mask.slice(rows.begin, rows.end);
      BITSPAN_KEEP_LOOP
      for (int64_t base = 0; base < own.size(); base += 32 * warp.size()) {
        uint32_t const word = detail::read<uint32_t, typename Warp::access>(own, base + 32 * warp.rank());
        auto rest = segments;
        rest.entries = rest.entries.subspan(rows.begin + base);
        int64_t of_lane = 0;
        BITSPAN_UNROLL_EIGHT  // The first row stands in for one that is not kept, so that no branch parts the loads.
            for (int round = 0; round < 32; ++round) {
          auto const place = static_cast<unsigned>(round * warp.size() + warp.rank());
          bool const is_kept = (warp.broadcast(word, static_cast<int>(place / 32)) >> place % 32 & 1U) != 0;
          auto const ends = rest.clamped(rest.raw(is_kept ? place : 0));
          of_lane += is_kept ? ends.end - ends.begin : 0;
        }
        add(of_lane);
      }
    }
  });
  return detail::min(warp.all_reduce(sum, plus{}), most);
}

/// The bytes of values of one width, with the members of a `segment_list`.
struct even_segments {
  int64_t width;
  BITSPAN_HOST_DEVICE segment<int64_t> raw(int64_t row) const { return {row * width, row * width + width}; }
  BITSPAN_HOST_DEVICE static segment<int64_t> clamped(segment<int64_t> ends) { return ends; }
};

/// A warp's stage holds a list of kept rows, and then a window of their bytes.
inline constexpr int window_bytes = 1024;
inline constexpr int segment_stage_words = position_list::capacity / 2 + window_bytes / 4;

/// Writes the offsets and the bytes of kept rows one after another, as far as they fit.
template <class Segments>
class segment_mover {
  using ends = decltype(declval<Segments>().raw(0));
  using Offset = decltype(ends::begin);

 public:
  /// The first row goes to `rank`, and the bytes or child rows of all to `elements`.
  BITSPAN_HOST_DEVICE segment_mover(column_parts const& column, Segments segments, int64_t rank,
                                    position_range elements)
      : segments_{segments},
        from_{detail::bytes_under(column.from)},
        to_{column.is == column_parts::kind::lists ? span<uint8_t>{} : detail::bytes_under(column.to)},
        new_offsets_{detail::retyped<Offset>(column.new_offsets)},
        rank_{rank},
        room_{static_cast<Offset>(detail::min(elements.end, column.room_for_elements()))},
        at_{static_cast<Offset>(detail::min<int64_t>(elements.begin, room_))} {}

  /// Dropped if there is no room for it.
  BITSPAN_HOST_DEVICE void set_offset(int64_t i, Offset offset) const {
    if (i < new_offsets_.ssize()) new_offsets_[i] = offset;
  }

  /// For a CPU.
  template <class Thread>
  BITSPAN_HOST_DEVICE void move_all(Thread, bit_span<uint8_t const> mask) {
    detail::each_kept_row<typename Thread::access>(mask, [&](int64_t row) {
      ends const own = segments_.clamped(segments_.raw(row));
      Offset const size = detail::min(own.end - own.begin, room_ - at_);
      // A copy of a fixed size has no branch that a CPU could mispredict. Later rows overwrite what it copies too much.
      if (constexpr int most = 32; size <= most && most <= room_ - at_ && most <= from_.ssize() - own.begin) {
        copy_alone(own.begin, most);
      } else if (size > 0 && !to_.empty()) {
        copy_alone(own.begin, size);
      }
      set_offset(++rank_, at_ += size);
    });
  }

  /// For a GPU. It lists the kept ones among some `rows`, so that every lane gets one.
  template <class Warp>
  BITSPAN_HOST_DEVICE void move_rows(Warp warp, bit_span<uint8_t const> mask, position_range rows, stage shared) {
    auto const places = detail::retyped<stl::uint16_t>(shared.first(position_list::capacity / 2));
    auto const selected = mask.slice(rows.begin, rows.end);
    BITSPAN_KEEP_LOOP
    for (int64_t base = 0; base < rows.size(); base += 32 * warp.size()) {
      uint32_t const word = detail::read<uint32_t, typename Warp::access>(selected, base + 32 * warp.rank());
      auto const ones = warp.scan_lanes(bitspan::popcount(word), plus{});
      position_list{places, 0, 0}.add(warp,
                                      ranked_step<uint32_t>{0, word, ones.inclusive - popcount(word), ones.total});
      warp.sync();
      auto const load = [&](int i) { return i < ones.total ? segments_.raw(rows.begin + base + places[i]) : ends{}; };
      ends next = load(warp.rank());
      BITSPAN_KEEP_LOOP
      for (int first = 0; first < ones.total; first += warp.size()) {
        ends const own = segments_.clamped(next);
        next = load(first + warp.size() + warp.rank());  // In flight while these are moved.
        append(warp, own, detail::min(ones.total - first, warp.size()), shared.last(window_bytes / 4));
      }
      warp.sync();
    }
  }

 private:
  template <class Size>
  BITSPAN_HOST_DEVICE void copy_alone(int64_t source, Size size) const {
    check_within(at_, int64_t{at_} + size, 0, to_.ssize());
    check_within(source, source + size, 0, from_.ssize());
    memcpy(to_.data() + at_, from_.data() + source, static_cast<size_t>(size));
  }

  /// The first `rows` lanes each bring a row's segment, and the others an empty one.
  template <class Warp>
  BITSPAN_HOST_DEVICE void append(Warp warp, ends own, int rows, stage window) {
    int const most = to_.empty() ? 1 << 24 : 256 * rows;  // Of short segments together.
    auto const size = static_cast<int>(detail::min<Offset>(own.end - own.begin, most + 1));
    auto const sizes = warp.scan_lanes(size, plus{});
    if (sizes.total <= detail::min<Offset>(most, room_ - at_)) {
      if (warp.rank() < rows) set_offset(rank_ + 1 + warp.rank(), at_ + sizes.inclusive);
      if (!to_.empty()) copy_through_stage(warp, own.begin, sizes.inclusive - size, sizes, window);
      rank_ += rows;
      at_ += sizes.total;
      return;
    }
    BITSPAN_KEEP_LOOP
    for (int lane = 0; lane < rows; ++lane) {  // Long segments get the whole warp, one after another.
      ends const one = warp.broadcast(own, lane);
      Offset const fitting = detail::min(one.end - one.begin, room_ - at_);
      if (!to_.empty())
        detail::write_bits(warp, bit_span{from_.subspan(one.begin, fitting)}, bit_span{to_.subspan(at_, fitting)});
      at_ += fitting;
      ++rank_;
      if (warp.rank() == 0) set_offset(rank_, at_);
    }
  }

  /// Each lane adds its segment, from `source` on, to a window of zeros, which the warp then stores in vectors. The
  /// segment is the bytes from `first` to `sizes.inclusive` of those of all lanes.
  template <class Warp>
  BITSPAN_HOST_DEVICE void copy_through_stage(Warp warp, int64_t source, int first, scanned<int> sizes,
                                              stage window) const {
    bit_span const to{to_.subspan(at_, sizes.total)};
    BITSPAN_KEEP_LOOP
    for (int base = -(detail::phase(to, 0, 128) >> 3); base < sizes.total; base += window_bytes) {
      auto const place = [&](int byte) { return detail::clamp(byte - base, 0, window_bytes); };
      int const begin = place(first);
      int const size = place(sizes.inclusive) - begin;
      detail::clear_stage(warp, window, window_bytes / 16);
      if (size > 0) add_bytes<typename Warp::access>(source + (base + begin - first), size, window, begin);
      detail::copy_in_step(warp, detail::as_byte_view(window).slice(8 * place(0), 8 * place(sizes.total)),
                           to.slice(8 * (base + place(0)), 8 * (base + place(sizes.total))));
    }
  }

  /// Lanes share words of the window but no bytes, so they can add.
  template <class Access>
  BITSPAN_HOST_DEVICE void add_bytes(int64_t source, int size, stage window, int begin) const {
    bit_span const from{from_};
    int const lead = begin & 3;
    int64_t const position = 8 * (source - lead);
    if (!detail::is_inner<vector<2>, Access>(from, position, 8 * (lead + size) + 128)) {
      BITSPAN_KEEP_LOOP
      for (int i = 0; i < size; ++i)
        detail::atomic_add(window[(begin + i) >> 2], uint32_t{from_[source + i]} << 8 * ((begin + i) & 3));
      return;
    }
    uint32_t head = ~0U << 8 * lead;
    BITSPAN_KEEP_LOOP
    for (int i = 0, left = 8 * (lead + size); left > 0; ++i, left -= 128, head = ~0U) {
      auto const loaded = detail::load_shifted<vector<2>, knowing<Access, known::present>>(from, position, i);
      BITSPAN_UNROLL
      for (int k = 0; k < 4; ++k) {
        uint32_t const bytes = word32(loaded, k) & (k == 0 ? head : ~0U);
        if (left > 32 * k)
          detail::atomic_add(window[(begin >> 2) + 4 * i + k], bytes & ~0U >> detail::max(32 * k + 32 - left, 0));
      }
    }
  }

  Segments segments_;
  span<uint8_t const> from_;
  span<uint8_t> to_;  // None for lists.
  span<Offset> new_offsets_;
  int64_t rank_;
  Offset room_;
  Offset at_;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
