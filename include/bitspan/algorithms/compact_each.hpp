// SPDX-License-Identifier: Apache-2.0
//
// Filtering a table. Its rows are cut into slices, and a warp takes one slice of one column. A scan first measures all
// of them, and so tells each where its rows go. One more launch then moves them all.
#pragma once

#include "../engines/destinations.hpp"
#include "../engines/lists.hpp"
#include "compact_column.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The items are the slices of each column in turn, and then those of the mask itself.
template <memory_space Space>
struct sliced_table {
  span<filtered_column const> columns;
  bit_span<uint8_t const> mask;
  int64_t slice_rows;
  int64_t slices;
  span<int64_t> sums;  // Of the measures up to each item and with it.

  BITSPAN_HOST_DEVICE int64_t before(int64_t item) const { return item == 0 ? 0 : sums[item - 1]; }
  /// The measures of the slices of column `i` before `slice`. The mask's are ranks.
  BITSPAN_HOST_DEVICE int64_t measured(int64_t i, int64_t slice) const {
    return before(i * slices + slice) - before(i * slices);
  }
  BITSPAN_HOST_DEVICE int64_t rank(int64_t slice) const { return measured(columns.ssize(), slice); }

  BITSPAN_HOST_DEVICE bit_span<uint8_t const> mask_of(int64_t slice) const {
    return mask.slice(slice * slice_rows, detail::min(slice * slice_rows + slice_rows, mask.size()));
  }
  BITSPAN_HOST_DEVICE column_slice slice_of(int64_t i, int64_t slice) const {
    return {parts_of(columns[i]), mask_of(slice), slice * slice_rows};
  }
  /// The host has not seen the columns of a list in device memory. A bad one is skipped.
  BITSPAN_HOST_DEVICE bool is_good(int64_t i) const {
    return columns[i].size() == mask.size() && detail::can_reach<Space>(columns[i]);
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
      int64_t const i = item / table.slices;
      int64_t const slice = item % table.slices;
      if (i == table.columns.ssize()) {
        sum += detail::count_bits(warp, table.mask_of(slice));
      } else if (table.is_good(i)) {
        sum += table.slice_of(i, slice).measure(warp);
      }
      if (warp.rank() == 0) table.sums[item] = sum;
    }
    warp.sync();
    return sum;
  }
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage) const {
    warp.lanes().each(part.last - part.first, [&](int64_t i) { table.sums[part.first + i] += part.before; });
    return part.after;
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t n) const {
    return measure(group, 0, n, {});
  }
};

/// Its total is the number of kept rows, and `penalty` more for each column that is bad or has too little room.
template <memory_space Space>
struct move_table_job {
  sliced_table<Space> table;
  span<int64_t> counts;
  bool moves_rows;
  int64_t penalty;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using kind = column_parts::kind;
    int64_t const kept = table.rank(table.slices);
    int64_t total = 0;
    lanes.each(1, [&](int) { total = kept; });
    lanes.each(table.columns.ssize(), [&](int64_t i) {
      column_parts const& column = parts_of(table.columns[i]);
      int64_t const count = column.is == kind::values ? kept : table.measured(i, table.slices);
      bool const fits =
          kept <= column.room_for_rows() && (!column.has_offsets() || count <= column.room_for_elements());
      if (!counts.empty()) counts[i] = table.is_good(i) ? count : 0;
      if (!table.is_good(i) || (moves_rows && !fits)) total += penalty;
    });
    lanes.each_by_warp(table.columns.ssize() * table.slices, [&](auto warp, int64_t item) {
      int64_t const i = item / table.slices;
      int64_t const slice = item % table.slices;
      if (!table.is_good(i)) return;
      column_slice rows = table.slice_of(i, slice);
      if (rows.column.is == kind::lists) rows.write_child_mask(warp);
      if (!moves_rows) return;
      rows.move(warp, {table.rank(slice), table.rank(slice + 1)},
                {table.measured(i, slice), table.measured(i, slice + 1)});
    });
    return total;
  }
};

/// A GPU gets some thousands of items, and 65,536 at most unless there are more columns. That bounds the scratch.
constexpr int64_t rows_per_slice(int64_t rows, int64_t columns) {
  int64_t const longest = detail::divide_up(rows, detail::max<int64_t>(65'536 / (columns + 1), 1));
  int64_t const shortest = detail::divide_up(rows, detail::max<int64_t>(4'096 / (columns + 1), 1));
  int64_t const multiple = shortest >= 1'024 ? 1'024 : 32;
  return detail::max<int64_t>(detail::divide_up(shortest >= 1'024 ? longest : shortest, multiple), 1) * multiple;
}

template <class T>
struct host_scratch {
  std::vector<T> all;
  span<T> items() { return all; }
};

template <class T, class On>
auto scratch_list([[maybe_unused]] On const& on, int64_t size) {
  if constexpr (On::space == memory_space::device) {
    return on.template list_space<T>(size);
  } else {
    return host_scratch<T>{std::vector<T>(static_cast<size_t>(size))};
  }
}

/// Only host code calls it, but nvcc lets `each_input` take no lambda of a host function.
template <class On, class Source>
BITSPAN_HOST_DEVICE void check_columns([[maybe_unused]] On const& on, [[maybe_unused]] Source const& mask,
                                       [[maybe_unused]] mask_list<filtered_column> list,
                                       [[maybe_unused]] span<int64_t> counts) {
#ifndef __CUDA_ARCH__
  destination_set<> outputs;
  outputs.add(detail::as_byte_view(counts));
  list.check_each(on, [&](int64_t i) {
    require(list.items[i].size() == mask.size(), "bitspan: column %lld has %lld rows, but the mask has %lld", i,
            list.items[i].size(), mask.size());
    outputs.add(parts_of(list.items[i]).to);
    outputs.add(bit_span{parts_of(list.items[i]).new_offsets});
  });
  outputs.close();
  detail::each_input(mask, [&](auto view, int) { outputs.require_apart(view); });
  outputs.require_apart(list.own_memory());
  for (int64_t i = 0; list.is_visible && i < list.size(); ++i) {
    outputs.require_apart(parts_of(list.items[i]).from);
    outputs.require_apart(bit_span{parts_of(list.items[i]).offsets});
  }
#endif
}

template <class On, class Mask, class Columns>
auto compact_table(On const& on, Mask const& mask, Columns const& columns, span<int64_t> counts, bool moves_rows) {
  static_assert(On::space != memory_space::any, "bitspan: inside a kernel, call compact for each column");
  static_assert(stl::is_same_v<plain_t<element_of<Columns const>>, filtered_column>,
                "bitspan: expected a list of filtered_column");
  auto const source = detail::input(on, mask);
  auto const list = detail::any_list(on, columns);
  int64_t const rows = source.size();
  require(counts.empty() || counts.ssize() == list.size(), "bitspan: %lld counts for %lld columns", counts.ssize(),
          list.size());
  detail::check_columns(on, source, list, counts);

  // An expression is computed once, and every column then reads its bits.
  constexpr bool is_stored = is_view<source_for<Mask>>;
  int64_t const words = is_stored ? 0 : num_bitmask_words<uint64_t>(rows);
  int64_t const slice_rows = On::is_serial ? detail::max<int64_t>(rows, 1) : rows_per_slice(rows, list.size());
  int64_t const slices = detail::max<int64_t>(detail::divide_up(rows, slice_rows), 1);
  int64_t const items = (list.size() + 1) * slices;
  auto scratch = detail::scratch_list<int64_t>(on, items + words);
  auto const placed = detail::place_list(on, list);
  sliced_table<On::space> table{placed.items, {}, slice_rows, slices, scratch.items().first(items)};
  if constexpr (is_stored) {
    table.mask = detail::as_byte_view(source);
  } else {
    auto const bits = detail::as_byte_view(scratch.items().last(words)).slice(0, rows);
    detail::write_bits(on, source, bits);
    table.mask = bits;
  }
  on.async().scan(items, measure_table_job<On::space>{{}, table});

  using Job = move_table_job<On::space>;
  constexpr bool can_throw = host_sees<decltype(on.total(0, declval<Job>()))>;
  auto const total = on.total(32 * items, Job{table, counts, moves_rows, can_throw ? rows + 1 : 0});
  if constexpr (can_throw) {
    if constexpr (On::space == memory_space::device) {
      if (total > rows && !list.is_visible) {
        auto const seen = on.download(list.items);
        detail::check_columns(on, source, {seen, true}, counts);
      }
    }
    require(total <= rows, "bitspan: %lld of the columns have too little room for the %lld rows that the mask keeps",
            total / (rows + 1), total % (rows + 1));
  }
  return total;
}

}  // namespace detail

/// Writes the rows whose bit is set to the start of each column's destination, as far as they fit, and returns how many
/// there are. `counts`, if given, has an `int64_t` for each column. It gets the kept values, set bits, bytes of
/// strings, or rows of the lists' child.
template <class On, class Mask, class Columns, class Counts = span<int64_t>, detail::if_executor<On> = 0>
auto compact_each(On const& on, Mask const& mask, Columns const& columns, Counts&& counts = {}) {
  return detail::compact_table(on, mask, columns, detail::output_values(on, counts), /*moves_rows=*/true);
}

/// The same result and counts, from which to size the destinations. It writes nothing else but the masks of children.
template <class On, class Mask, class Columns, class Counts, detail::if_executor<On> = 0>
auto compacted_sizes(On const& on, Mask const& mask, Columns const& columns, Counts&& counts) {
  return detail::compact_table(on, mask, columns, detail::output_values(on, counts), /*moves_rows=*/false);
}

BITSPAN_END_NAMESPACE
