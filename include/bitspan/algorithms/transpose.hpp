// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../access/shared_stores.hpp"
#include "../engines/destinations.hpp"
#include "../engines/lists.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Transposes a square of 64 bits by 64, whose row `k * lanes + lane` is `rows[k]` of that lane. Each round cuts it
/// into squares of `step` bits, and swaps the two off the diagonal in each group of four.
template <class Warp, int Held>
BITSPAN_HOST_DEVICE void transpose_square([[maybe_unused]] Warp warp, uint64_t (&rows)[Held]) {
  constexpr int lanes = 64 / Held;
  auto const round = [&](auto constant) {
    constexpr int step = decltype(constant)::value;
    constexpr uint64_t left = ~uint64_t{0} / ((uint64_t{1} << step) + 1);  // The low `step` bits of each `2 * step`.
    auto const upper = [](uint64_t own, uint64_t below) { return (own & left) | (below << step & ~left); };
    auto const lower = [](uint64_t own, uint64_t above) { return (own & ~left) | (above >> step & left); };
    if constexpr (step < lanes) {
      for (uint64_t& own : rows) {
        uint64_t const other = warp.broadcast(own, warp.rank() ^ step);
        own = (warp.rank() & step) == 0 ? upper(own, other) : lower(own, other);
      }
    } else {
      constexpr int apart = step / lanes;
      for (int first = 0; first < Held; first += 2 * apart) {
        for (int k = first; k < first + apart; ++k) {
          uint64_t const above = rows[k];
          rows[k] = upper(above, rows[k + apart]);
          rows[k + apart] = lower(rows[k + apart], above);
        }
      }
    }
  };
  round(stl::integral_constant<int, 32>{});
  round(stl::integral_constant<int, 16>{});
  round(stl::integral_constant<int, 8>{});
  round(stl::integral_constant<int, 4>{});
  round(stl::integral_constant<int, 2>{});
  round(stl::integral_constant<int, 1>{});
}

/// A warp takes 256 columns of 64 rows, so that each lane loads whole sectors, and transposes them as four squares.
template <memory_space Space, class In, class Out>
struct transpose_job {
  In in;
  Out out;
  int64_t rows;  // Of `in`.
  int64_t columns;
  int64_t bands = detail::divide_up(rows, 64);
  int64_t tiles = bands * detail::divide_up(columns, 256);

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    constexpr int held = 64 / Lanes::warp_type::size();
    lanes.each_by_warp(tiles, [&](auto warp, int64_t tile) {
      int64_t const top = tile % bands * 64;
      int64_t const first = tile / bands * 256;
      vector<4> loaded[held];
      BITSPAN_UNROLL_PAIRS
      for (int k = 0; k < held; ++k) loaded[k] = load<Access>(top + k * warp.size() + warp.rank(), first);
      BITSPAN_KEEP_LOOP
      for (int64_t left = first; left < detail::min(first + 256, columns); left += 64) {
        uint64_t square[held];
        BITSPAN_UNROLL_PAIRS
        for (int k = 0; k < held; ++k) {  // Moving the words down keeps them in registers, where an index would not.
          square[k] = loaded[k].words[0];
          loaded[k] = {{loaded[k].words[1], loaded[k].words[2], loaded[k].words[3], 0}};
        }
        detail::transpose_square(warp, square);
        BITSPAN_UNROLL_PAIRS
        for (int k = 0; k < held; ++k) store<Access>(left + k * warp.size() + warp.rank(), top, square[k]);
      }
    });
  }

  /// A bad item of a list in device memory reads as absent, and is not written.
  template <class Access>
  BITSPAN_HOST_DEVICE vector<4> load(int64_t row, int64_t first) const {
    if (row >= rows) return {};
    auto const bits = in[row];
    if (bits.size() != columns || !detail::can_reach<Space>(bits)) return filled<vector<4>>(true);
    return detail::read<vector<4>, Access>(bits, first);
  }

  template <class Access>
  BITSPAN_HOST_DEVICE void store(int64_t column, int64_t top, uint64_t word) const {
    if (column >= columns) return;
    auto const bits = out[column];
    if (bits.size() != rows || !detail::can_reach<Space>(bits) || bits.is_absent()) return;
    auto const count = static_cast<int>(detail::min<int64_t>(rows - top, 64));
    if (count == 64 && detail::phase(bits, top, Access::template alignment<uint64_t>) == 0) {
      detail::store_aligned<Access>(bits, top, 0, word);
    } else if constexpr (Access::is_gpu) {
      BITSPAN_KEEP_LOOP
      for (int done = 0; done < count; done += 32)
        detail::store_shared<Access>(bits, top + done, static_cast<uint32_t>(word >> done), count - done);
    } else {
      bits.store(top, word);
    }
  }
};

}  // namespace detail

/// `out[column][row] = in[row][column]`. Each is a `bit_matrix` or a list of masks of one size.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class In, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void transpose(On const& on, In const& in, Out const& out) {
  auto const from = detail::input_rows(on, in);
  auto const to = detail::output_rows(on, out);
  from.require_sizes(to.size());
  to.require_sizes(from.size());
  detail::require_lists_apart(to, from);
  auto const sources = detail::place_list(on, from);
  auto const destinations = detail::place_list(on, to);
  detail::transpose_job<On::space, decltype(from.items), decltype(to.items)> const job{
      sources.items, destinations.items, from.size(), to.size()};
  on.run(32 * job.tiles, job);
}

BITSPAN_END_NAMESPACE
