// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/lists.hpp"
#include "../offsets.hpp"
#include "copy.hpp"

#ifndef __CUDACC_RTC__
#include <vector>
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Each warp writes one stretch of the destination, in lines of 1,024 bits, so no word has two writers.
template <class View, class Word>
struct concatenate_job {
  span<View const> pieces;
  span<int64_t const> ends;  // Where each piece ends in the destination.
  bit_span<Word> out;

  BITSPAN_HOST_DEVICE int64_t start_of(int64_t piece) const { return piece == 0 ? 0 : ends[piece - 1]; }

  /// The piece that holds `position`, which is `from` or a later one, or else the number of pieces.
  BITSPAN_HOST_DEVICE int64_t piece_at(int64_t position, int64_t from) const {
    if (from < ends.ssize() && position < ends[from]) return from;
    return detail::partition_point(from, ends.ssize(), [&](int64_t i) { return ends[i] <= position; });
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

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Slot = slot_for<Word>;
    using Source = bits_source<typename View::word_type>;
    tiling<1024> const lines{out};
    int64_t const per_warp = detail::divide_up(lines.count(), lanes.size / 32);
    int64_t ones = 0;
    lanes.each_tile(lanes.size / 32, [&](auto warp, int64_t stretch) {
      int64_t const end = lines.begin((stretch + 1) * per_warp);
      for (int64_t at = lines.begin(stretch * per_warp), piece = 0; at < end;) {
        piece = piece_at(at, piece);
        int64_t const piece_end = piece < ends.ssize() ? ends[piece] : at;
        int64_t stop = piece_end >= end ? end : lines.begin(lines.tile_of(piece_end));
        if (stop > at) {
          Source const source{pieces[piece].slice(at - start_of(piece), stop - start_of(piece))};
          ones += write_job<Word, Source>{out.slice(at, stop), source}(warp.lanes());
        } else {
          int const offset = warp.rank() * width<Slot>;
          if (offset < 1024) ones += write_mixed<Slot>(lines.start(lines.tile_of(at)) + offset, piece);
          stop = lines.begin(lines.tile_of(at) + 1);
        }
        at = stop;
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

#ifndef __CUDACC_RTC__
/// Puts the pieces' ends, and the pieces if the host has them, into the executor's scratch.
template <class Device, class View, class Word>
concatenate_job<View, Word> plan_concatenate(Device const& gpu, mask_list<View> list, bit_span<Word> out) {
  int64_t const n = list.items.ssize();
  span<uint64_t> const space = gpu.list_space(n);
  span<int64_t> const ends{reinterpret_cast<int64_t*>(space.data()), n};
  if (!list.is_visible) {
    if constexpr (Device::waits) {
      require_total(gpu.exclusive_scan(n, size_of_piece<View>{list.items}, record_end{ends}), out.size());
    } else {
      gpu.async().exclusive_scan(n, size_of_piece<View>{list.items}, record_end{ends});
    }
    return {list.items, ends, out};
  }
  std::vector<int64_t> both(list.items.size() + list.items.size_bytes() / 8);
  int64_t total = 0;
  for (size_t i = 0; i < list.items.size(); ++i) both[i] = total += list.items[i].size();
  if (n > 0) __builtin_memcpy(both.data() + n, list.items.data(), list.items.size_bytes());
  gpu.upload(both.data(), both.size() * 8, space);
  return {{reinterpret_cast<View const*>(space.data() + n), n}, ends, out};
}
#endif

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
    return detail::run_writer<Out>(on, detail::lanes_for(to.size(), 256), plan_concatenate(on, list, to));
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
