// SPDX-License-Identifier: Apache-2.0
//
// The jobs of `compact_each`. A table's rows are cut into slices, and a warp takes one slice of one column. A scan
// first measures the mask and the columns with offsets, and so tells each slice where its rows go. One more launch then
// moves the segments, if there are any, and another the plain values and the bits: a kernel for both would run out of
// registers. A small table without offsets needs no scan, since each warp can count the mask before its slice.
#pragma once

#include "../engines/lists.hpp"
#include "compact_column.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <memory_space Space>
struct sliced_table {
  using short_list = carried_list<filtered_column, Space == memory_space::device ? 32 : 1>;
  span<filtered_column const> listed;  // The columns, unless they are `carried`.
  bit_span<uint8_t const> mask;
  int64_t slice_rows;
  int64_t slices;
  span<int64_t> sums;  // Up to each slice and with it: first those of the mask, then those of each column.
  span<int64_t> counts;
  bool is_small;  // One warp counts a whole column. For a longer one, its slices add up their counts.
  short_list carried;

  BITSPAN_HOST_DEVICE int64_t columns() const { return listed.ssize() + carried.ssize(); }
  BITSPAN_HOST_DEVICE filtered_column const& column(int64_t i) const { return listed.empty() ? carried[i] : listed[i]; }
  /// The host has not seen the columns of a list in device memory. A bad one is skipped.
  BITSPAN_HOST_DEVICE bool is_good(int64_t i) const {
    return column(i).size() == mask.size() && detail::can_reach<Space>(column(i));
  }

  BITSPAN_HOST_DEVICE int64_t first_row(int64_t slice) const { return detail::min(slice * slice_rows, mask.size()); }
  BITSPAN_HOST_DEVICE position_range rows_of(int64_t slice) const { return {first_row(slice), first_row(slice + 1)}; }
  BITSPAN_HOST_DEVICE int64_t before(int64_t item) const { return item == 0 ? 0 : sums[item - 1]; }

  /// The kept rows before a slice.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t rank(Warp warp, int64_t slice) const {
    return sums.empty() ? detail::count_bits(warp, mask.slice(0, first_row(slice))) : before(slice);
  }
  /// Their bytes or child rows, in a column with offsets.
  BITSPAN_HOST_DEVICE int64_t elements(int64_t i, int64_t slice) const {
    return before((i + 1) * slices + slice) - before((i + 1) * slices);
  }
};

template <memory_space Space>
struct measure_table_job : scan_job {
  static constexpr int least_items = 1;
  static constexpr int step_items = 1;
  static constexpr int most_items = 16;
  sliced_table<Space> table;

  template <class Warp>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t measure(Warp warp, int64_t first, int64_t last, stage) const {
    int64_t sum = 0;
    for (int64_t item = first; item < last; ++item) {
      int64_t const i = item / table.slices - 1;
      position_range const rows = table.rows_of(item % table.slices);
      if (i < 0) {
        sum += detail::count_bits(warp, table.mask.slice(rows.begin, rows.end));
      } else if (column_parts const& column = parts_of(table.column(i)); column.has_offsets() && table.is_good(i)) {
        sum += detail::kept_elements(warp, column, table.mask, rows);
      }
      if (warp.rank() == 0) table.sums[item] = sum;
    }
    warp.sync();
    return sum;
  }
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage) const {
    warp.lanes().each(part.last - part.first, [&](int64_t i) { table.sums[part.first + i] += part.before; });
    if (part.is_final) warp.lanes().each(table.counts.ssize(), [&](int64_t i) { table.counts[i] = 0; });
    return part.after;
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t n) const {
    return measure(group, 0, n, {});
  }
};

/// `f(warp, column, slice)` for each slice of the first `columns`, and before them `f(warp, i, -1)` for `summaries`.
template <class Lanes, class Table, class F>
BITSPAN_HOST_DEVICE void each_slice(Lanes lanes, Table const& table, int64_t summaries, int64_t columns, F const& f) {
  lanes.each_by_warp(summaries + columns * table.slices, [&](auto warp, int64_t item) {
    int64_t const place = warp.broadcast(item) - summaries;  // This shows the compiler that the lanes agree.
    int64_t const i = place < 0 ? place + summaries : place / table.slices;
    f(warp, i, place < 0 ? -1 : place - i * table.slices);
  });
}

/// Moves the columns that have segments, or without `moves_rows` only writes the masks of lists' children.
template <memory_space Space>
struct move_segments_job {
  static constexpr int resident_blocks = 4;
  static constexpr int stage_words = segment_stage_words;
  bool moves_rows;
  sliced_table<Space> table;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes, stage shared = {}) const {
    detail::each_slice(lanes, table, 0, table.columns(), [&](auto warp, int64_t i, int64_t slice) {
      column_parts const& column = parts_of(table.column(i));
      if (!column.has_segments() || !table.is_good(i)) return;
      column_slice const rows{column, table.mask, table.rows_of(slice)};
      if (column.is == column_parts::kind::lists) rows.write_child_mask(warp);
      auto const elements_before = [&](int64_t end) {
        return column.has_offsets() ? table.elements(i, end) : table.before(end) * column.width;
      };
      if (moves_rows)
        rows.move_segments(warp, table.before(slice), {elements_before(slice), elements_before(slice + 1)}, shared);
    });
    return 0;
  }
};

/// Moves the other columns, and stores the counts. Its total is the number of kept rows, and `penalty` more for each
/// column that is bad or has too little room.
template <memory_space Space>
struct move_table_job {
  using kind = column_parts::kind;
  static constexpr int resident_blocks = 4;
  static constexpr int stage_words = column_slice::stage_words;
  bool moves_rows;
  int64_t penalty;
  int64_t moved_columns;  // None if all are known to have segments.
  sliced_table<Space> table;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes, stage shared = {}) const {
    int64_t total = 0;
    detail::each_slice(lanes, table, table.columns() + 1, moved_columns, [&](auto warp, int64_t i, int64_t slice) {
      int64_t const rank = table.rank(warp, slice < 0 ? table.slices : slice);
      if (slice >= 0) return move(warp, i, slice, rank, shared);
      int64_t const more = i == table.columns() ? rank : summarise(warp, i, rank) ? 0 : penalty;
      if (warp.rank() == 0) total += more;
    });
    return total;
  }

  BITSPAN_HOST_DEVICE bool adds_up(column_parts const& column) const {
    return column.is == kind::bits && !table.is_small && !table.counts.empty();
  }

  /// Stores a column's count, and says whether all is well with it.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool summarise(Warp warp, int64_t i, int64_t kept) const {
    column_parts const& column = parts_of(table.column(i));
    int64_t count = !table.is_good(i) ? 0 : column.has_offsets() ? table.elements(i, table.slices) : kept;
    if (!table.counts.empty() && !adds_up(column)) {
      if (column.is == kind::bits && table.is_good(i)) count = detail::count_bits(warp, table.mask & column.from);
      if (warp.rank() == 0) table.counts[i] = count;
    }
    bool const fits = kept <= column.room_for_rows() && (!column.has_offsets() || count <= column.room_for_elements());
    return table.is_good(i) && (fits || !moves_rows);
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE void move(Warp warp, int64_t i, int64_t slice, int64_t rank, stage shared) const {
    if (!table.is_good(i)) return;
    column_parts const& column = parts_of(table.column(i));
    column_slice const rows{column, table.mask, table.rows_of(slice)};
    if (column.is != kind::bits) {
      if (moves_rows && column.has_plain_values()) rows.move_values(warp, rank, shared);
    } else if constexpr (Warp::is_serial) {
      if (moves_rows) rows.move_all_bits(warp, table.before(1));
    } else if (moves_rows || adds_up(column)) {
      // Bits that are only counted go past the end of their destination, where nothing is stored.
      int64_t const ones = warp.all_reduce(rows.move_bits(warp, moves_rows ? rank : column.to.size(), shared), plus{});
      if (warp.rank() == 0 && adds_up(column)) detail::atomic_add(table.counts[i], ones);
    }
  }
};

/// Short enough to keep the GPU's warps busy, and no longer than one part, unless that would take too much scratch.
/// A row of segments is more work, so those get shorter slices.
constexpr int64_t rows_per_slice(int64_t rows, int64_t columns, bool has_segments, int64_t busy_warps) {
  auto const tiles = [=](int64_t items) {
    return detail::divide_up(detail::divide_up(rows, tile_bits), detail::max<int64_t>(items / (columns + 1), 1));
  };
  return tile_bits *
         detail::max(detail::clamp<int64_t>(tiles(busy_warps), 1, has_segments ? 8 : column_slice::part_tiles),
                     tiles(32 * busy_warps));
}

}  // namespace detail
BITSPAN_END_NAMESPACE
