// SPDX-License-Identifier: Apache-2.0
//
// Filtering a table: the checks of its columns, and the scratch and launches of its jobs.
#pragma once

#include "../engines/destinations.hpp"
#include "fill.hpp"
#include "sliced_table.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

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
  bool has_segments = !list.is_visible;
  bool has_others = !list.is_visible;
  for (int64_t i = 0; list.is_visible && i < list.size(); ++i)
    (parts_of(list.items[i]).has_segments() ? has_segments : has_others) = true;
  int64_t slice_rows = detail::max<int64_t>(rows, 1);
  bool is_small = true;
  if constexpr (!On::is_serial) {
    slice_rows = rows_per_slice(rows, list.size(), has_segments, on.busy_warps());
    is_small = rows <= On::recounted_bits / 8;  // A warp counts here, which is an eighth of a block.
  }
  int64_t const slices = detail::max<int64_t>(detail::divide_up(rows, slice_rows), 1);
  int64_t const measured = has_segments ? (list.size() + 1) * slices : is_small && !On::is_serial ? 0 : slices;
  auto scratch = detail::scratch_list<int64_t>(on, measured + words);

  using Table = sliced_table<On::space>;
  span<filtered_column const> const none;
  bool const is_carried = list.is_visible && list.size() <= Table::short_list::capacity;
  auto const placed =
      detail::place_list(on, mask_list<filtered_column>{is_carried ? none : list.items, list.is_visible});
  Table table{placed.items,
              {},
              slice_rows,
              slices,
              scratch.items().first(measured),
              counts,
              is_small,
              typename Table::short_list{is_carried ? list.items : none}};
  if constexpr (is_stored) {
    table.mask = detail::as_byte_view(source);
  } else {
    auto const room = detail::as_byte_view(scratch.items().last(words));
    auto const bits = room.slice(0, rows);
    // Writing part of the last byte reads the rest, which must not be uninitialised.
    if (rows % 8 != 0) bitspan::fill(on.async(), room.slice(rows / 8 * 8, rows / 8 * 8 + 8), false);
    detail::write_bits(on, source, bits);
    table.mask = bits;
  }
  if (measured > 0) on.async().scan(measured, measure_table_job<On::space>{{}, table});
  if (has_segments) on.async().total(32 * list.size() * slices, move_segments_job<On::space>{moves_rows, table});

  using Job = move_table_job<On::space>;
  constexpr bool can_throw = host_sees<decltype(on.total(0, declval<Job>()))>;
  Job const job{moves_rows, can_throw ? rows + 1 : 0, has_others ? list.size() : 0, table};
  auto const total = on.total(32 * (list.size() + 1 + job.moved_columns * slices), job);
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
