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
    if constexpr (step < lanes) {
      bool const is_upper = (warp.rank() & step) == 0;
      auto const stays = static_cast<uint32_t>(is_upper ? left : ~left);
      auto const swap = [&](uint32_t own) {
        uint32_t const other = warp.broadcast(own, warp.rank() ^ step);
        return (own & stays) | (bitspan::funnel_shift(other, other, is_upper ? 32 - step : step) & ~stays);
      };
      for (uint64_t& own : rows) own = detail::each_word32(swap, own);
    } else {
      constexpr int apart = step / lanes;
      for (int first = 0; first < Held; first += 2 * apart) {
        for (int k = first; k < first + apart; ++k) {
          uint64_t const above = rows[k];
          rows[k] = (above & left) | (rows[k + apart] << step & ~left);
          rows[k + apart] = (rows[k + apart] & ~left) | (above >> step & left);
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

/// A warp takes a tile of `Squares` times 64 rows, and loads `Words` words of each. Its lanes share out the squares
/// that lie above each other, so four of them store a whole sector of a destination's row.
template <memory_space Space, class In, class Out, int Squares, int Words>
struct transpose_job {
  In in;
  Out out;
  int64_t rows;  // Of `in`.
  int64_t columns;
  int64_t bands = detail::divide_up(rows, 64 * Squares);
  int64_t tiles = bands * detail::divide_up(columns, 64 * Words);

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    constexpr int side = Lanes::warp_type::size() / Squares;  // The lanes of one square.
    constexpr int held = 64 / side;
    lanes.each_by_warp(tiles, [&](auto warp, int64_t tile) {
      int const lane = warp.rank() & (side - 1);
      int64_t const top = (tile % bands * Squares + (warp.rank() - lane) / side) * 64;
      int64_t const first = tile / bands * 64 * Words;
      vector<Words> loaded[held];
      auto const load_rows = [&](auto const& read) {
        BITSPAN_UNROLL_EIGHT
        for (int k = 0; k < held; ++k) loaded[k] = read(source(top + k * side + lane));
      };
      if (detail::is_inner<vector<Words>, Access>(source(0), first, 64 * Words)) {  // No branch between the loads.
        load_rows([&](auto bits) { return detail::read_inner<vector<Words>, Access>(bits, first); });
      } else {
        load_rows([&](auto bits) { return detail::read_by_edges<vector<Words>, Access>(bits, first); });
      }
      BITSPAN_KEEP_LOOP
      for (int64_t left = first; left < detail::min(first + 64 * Words, columns); left += 64) {
        uint64_t square[held];
        BITSPAN_UNROLL_EIGHT
        for (int k = 0; k < held; ++k) {  // Moving the words down keeps them in registers, where an index would not.
          square[k] = loaded[k].words[0];
          loaded[k] = detail::from_words<vector<Words>>([&](int i) { return loaded[k].words[(i + 1) % Words]; });
        }
        detail::transpose_square(warp, square);
        if (top >= rows || store_aligned_square<Access>(left, top, lane, square)) continue;
        BITSPAN_UNROLL_EIGHT
        for (int k = 0; k < held; ++k) store<Access>(left + k * side + lane, top, square[k]);
      }
    });
  }

  /// Says whether the square is a whole one of a matrix with aligned rows, whose words then need no more tests.
  template <class Access, int Held>
  BITSPAN_HOST_DEVICE bool store_aligned_square([[maybe_unused]] int64_t left, [[maybe_unused]] int64_t top,
                                                [[maybe_unused]] int lane,
                                                [[maybe_unused]] uint64_t const (&square)[Held]) const {
    if constexpr (is_bit_matrix<Out>) {
      if (left + 64 > columns || top + 64 > rows || (out.pitch() & 63) + detail::phase(out.bits(), 0, 64) != 0)
        return false;
      BITSPAN_UNROLL_EIGHT
      for (int k = 0; k < Held; ++k)
        detail::store_aligned<Access>(out.bits(), top, (left + lane + k * (64 / Held)) * (out.pitch() >> 6), square[k]);
    }
    return is_bit_matrix<Out>;
  }

  /// The last row stands in for those past the end. A bad item of a list in device memory reads as absent, and is not
  /// written.
  BITSPAN_HOST_DEVICE auto source(int64_t row) const {
    auto const bits = in[detail::min(row, rows - 1)];
    if constexpr (is_bit_matrix<In>) {
      return bits;
    } else {
      return bits.size() == columns && detail::can_reach<Space>(bits) ? bits : bits.absent(columns);
    }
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
  using From = decltype(from.items);
  using To = decltype(to.items);
  if constexpr (On::space == memory_space::device && On::warp_lanes == 32) {
    detail::transpose_job<On::space, From, To, 4, 2> const tall{sources.items, destinations.items, from.size(),
                                                                to.size()};
    if (from.size() > 128) return on.run(32 * tall.tiles, tall);
  }
  detail::transpose_job<On::space, From, To, 1, 4> const job{sources.items, destinations.items, from.size(), to.size()};
  on.run(32 * job.tiles, job);
}

BITSPAN_END_NAMESPACE
