// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/lists.hpp"
#include "../executors/host.hpp"
#include "../offsets.hpp"
#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Each warp writes one stretch of the destination, in lines of 1,024 bits, so no word has two writers.
template <class Pieces, class Ends, class Word>
struct concatenate_job {
  Pieces pieces;
  Ends ends;  // Where each piece ends in the destination.
  bit_span<Word> out;
  int64_t lines_per_warp;
  int64_t stretches;

  BITSPAN_HOST_DEVICE int64_t start_of(int64_t piece) const { return piece == 0 ? 0 : ends[piece - 1]; }

  /// The first piece of [begin, end) that ends after `position`, or `end`.
  BITSPAN_HOST_DEVICE int64_t piece_among(int64_t position, int64_t begin, int64_t end) const {
    return detail::partition_point(begin, end, [&](int64_t i) { return ends[i] <= position; });
  }

  /// The same for all pieces from `near` on, in time that grows with its distance from there.
  BITSPAN_HOST_DEVICE int64_t piece_at(int64_t position, int64_t near) const {
    int64_t far = near;
    for (int64_t step = 1; far < ends.ssize() && ends[far] <= position; step *= 2) {
      near = far + 1;
      far = detail::min(far + step, ends.ssize());
    }
    return piece_among(position, near, far);
  }

  /// One word of a line that several pieces share.
  template <class Slot>
  BITSPAN_HOST_DEVICE int write_mixed(int64_t start, int64_t piece) const {
    Slot word = 0;
    for (piece = piece_at(start, piece); piece < pieces.ssize() && start_of(piece) < start + width<Slot>; ++piece) {
      word |= detail::read<Slot>(pieces[piece], start - start_of(piece));
    }
    detail::write_tile(out, start, word);
    return bitspan::popcount(word &
                             set_least_significant_bits<Slot>(detail::clamp<int64_t>(out.size() - start, 0, 64)));
  }

  /// Whole lines that are well inside a piece.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t write_inner(Warp warp, int64_t begin, int64_t end, int64_t piece) const {
    auto const from = pieces[piece];
    int64_t const first = begin - start_of(piece);
    int64_t ones = 0;
    warp.lanes().template each<2>((end - begin) / width<chunk>,
                                  [&](int64_t i) { return detail::read_inner<chunk>(from, first, i); },
                                  [&](int64_t i, chunk bits) {
                                    detail::store_aligned(out, begin, i, bits);
                                    ones += detail::ones_in(bits);
                                  });
    return ones;
  }

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Slot = slot_for<Word>;
    tiling<1024> const lines{out};
    int64_t ones = 0;
    lanes.each_tile(stretches, [&](auto warp, int64_t stretch) {
      int64_t line = stretch * lines_per_warp;
      int64_t const last = detail::min(line + lines_per_warp, lines.count());
      for (int64_t piece = piece_among(lines.start(line), 0, ends.ssize()); line < last;) {
        int64_t const at = lines.start(line);
        piece = piece_at(at, piece);
        bool const is_inner = piece < ends.ssize() && at >= start_of(piece) + reach<chunk>;
        int64_t const stop =
            is_inner ? detail::min(last, lines.tile_of(detail::min(ends[piece] - reach<chunk>, out.size()))) : line;
        if (stop > line) {
          ones += write_inner(warp, at, lines.start(stop), piece);
        } else if (int const offset = warp.rank() * width<Slot>; offset < 1024) {
          ones += write_mixed<Slot>(at + offset, piece);
        }
        line = detail::max(stop, line + 1);
      }
    });
    return ones;
  }
};

template <class View>
struct size_of_piece {
  span<View const> pieces;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const { return pieces[i].size(); }
};

struct record_end {
  span<int64_t> ends;
  BITSPAN_HOST_DEVICE void operator()(int64_t i, int64_t start, int64_t size) const { ends[i] = start + size; }
};

BITSPAN_HOST_DEVICE inline void require_total(int64_t total, int64_t size) {
  require(total == size, "bitspan: the pieces have %lld bits, but the destination has %lld", total, size);
}

template <class Out, class Device, class Pieces, class Ends, class Word>
auto run_concatenate(Device const& gpu, Pieces const& pieces, Ends const& ends, bit_span<Word> out) {
  int64_t const lines = tiling<1024>{out}.count();
  // Lines with the end of a piece are slow, so a warp gets few of them.
  int64_t const per_warp = detail::clamp<int64_t>(lines / (8192 + pieces.ssize()), 1, 32);
  int64_t const stretches = detail::divide_up(lines, per_warp);
  return detail::run_writer<Out>(gpu, 32 * stretches,
                                 concatenate_job<Pieces, Ends, Word>{pieces, ends, out, per_warp, stretches});
}

/// Finds where the pieces end, and brings that, and the pieces if the host has them, to the GPU.
template <class Out, class Device, class View, class Word>
auto concatenate_on_device(Device const& gpu, mask_list<View> list, bit_span<Word> out) {
  int64_t const n = list.items.ssize();
  auto const find_ends = [&](span<int64_t> ends) {
    host.exclusive_scan(n, size_of_piece<View>{list.items}, record_end{ends});
  };
  if (constexpr int few = 64; list.is_visible && n <= few) {
    int64_t ends[few];
    find_ends(ends);
    return detail::run_concatenate<Out>(gpu, carried_list<View, few>{list.items},
                                        carried_list<int64_t, few>{span{ends}.first(n)}, out);
  }
  span<uint64_t> const space = gpu.list_space(n);
  span<int64_t> const ends{reinterpret_cast<int64_t*>(space.data()), n};
  span<View const> pieces = list.items;
  if (list.is_visible) {
    gpu.upload(space.first(pieces.size() + pieces.size_bytes() / 8), [&](void* to) {
      find_ends({static_cast<int64_t*>(to), n});
      __builtin_memcpy(static_cast<int64_t*>(to) + n, pieces.data(), pieces.size_bytes());
    });
    pieces = {reinterpret_cast<View const*>(space.data() + n), n};
  } else if constexpr (Device::waits) {
    require_total(gpu.exclusive_scan(n, size_of_piece<View>{pieces}, record_end{ends}), out.size());
  } else {
    gpu.async().exclusive_scan(n, size_of_piece<View>{pieces}, record_end{ends});
  }
  return detail::run_concatenate<Out>(gpu, pieces, span<int64_t const>{ends}, out);
}

}  // namespace detail

/// Writes the pieces one after another. `pieces` is a container of bit_spans, whose sizes add up to that of `out`.
/// If an asynchronous call finds that a list in device memory does not, it cuts the pieces short or pads with zeros.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Pieces, class Out>
BITSPAN_HOST_DEVICE auto concatenate(On const& on, Pieces const& pieces, Out&& out) {
  auto const list = detail::input_list(on, pieces);
  auto const to = detail::output(on, out);
  int64_t total = 0;
  list.check_each([&](int64_t i) {
    detail::require_apart(list.items[i], to);
    total += list.items[i].size();
  });
  if (list.is_visible) detail::require_total(total, to.size());
  if constexpr (On::space == memory_space::device) {
    return detail::concatenate_on_device<Out>(on, list, to);
  } else {
    int64_t at = 0;
    [[maybe_unused]] int64_t ones = 0;
    for (auto const& piece : list.items) {
      auto const part = to.slice(at, at + piece.size());
      at += piece.size();
      if constexpr (detail::is_counted<detail::plain_t<Out>>) {
        ones += bitspan::copy(on, piece, bitspan::counted(part));
      } else {
        bitspan::copy(on, piece, part);
      }
    }
    if constexpr (detail::is_counted<detail::plain_t<Out>>) return ones;
  }
}

BITSPAN_END_NAMESPACE
