// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/lists.hpp"
#include "../views/offsets.hpp"
#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A piece in half the bytes of its view, and with what a GPU needs to find it. It begins where the last one ends.
struct placed_piece {
  uint64_t address;  // In bits, or 0 for an absent mask.
  int64_t end;       // In the destination.
};

template <class Word>
BITSPAN_HOST_DEVICE placed_piece placed(bit_span<Word> piece, int64_t end) {
  return {piece.is_absent() ? 0 : detail::bit_address(piece), end};
}

/// Each warp writes one stretch of the destination, in lines of 1,024 bits, so no word has two writers.
template <class In, class Pieces, class Word>
struct concatenate_job {
  Pieces pieces;
  bit_span<Word> out;
  int64_t lines_per_warp;
  int64_t stretches;

  BITSPAN_HOST_DEVICE int64_t start_of(int64_t piece) const { return piece == 0 ? 0 : pieces[piece - 1].end; }
  BITSPAN_HOST_DEVICE int64_t end_of(int64_t piece) const { return pieces[piece].end; }

  BITSPAN_HOST_DEVICE bit_span<In const> view_of(int64_t piece) const {
    uint64_t const address = pieces[piece].address;
    auto const lead = static_cast<int64_t>(intra_word_index<In>(address));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto const* const words = reinterpret_cast<In const*>(word_index<In>(address) * sizeof(In));
    return {words, lead, lead + end_of(piece) - start_of(piece)};
  }

  /// The first piece that ends after `position`, or their number. Each step tries as many as the warp has lanes.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t find_piece(Warp warp, int64_t position) const {
    int64_t begin = 0;
    for (int64_t end = pieces.ssize(); begin < end;) {
      int64_t const step = detail::divide_up(end - begin, detail::max(warp.size(), 2));
      int64_t const tried = begin + (warp.rank() + 1) * step - 1;
      begin += step * bitspan::popcount(warp.ballot(tried < end && end_of(tried) <= position));
      end = detail::min(end, begin + step - 1);
    }
    return begin;
  }

  /// The same for one lane and the pieces from `near` on, in time that grows with its distance from there.
  BITSPAN_HOST_DEVICE int64_t piece_at(int64_t position, int64_t near) const {
    int64_t far = near;
    for (int64_t step = 1; far < pieces.ssize() && end_of(far) <= position; step *= 2) {
      near = far + 1;
      far = detail::min(far + step, pieces.ssize());
    }
    return detail::partition_point(near, far, [&](int64_t i) { return end_of(i) <= position; });
  }

  /// One word of a line that several pieces share.
  template <class Edge, class Access>
  BITSPAN_HOST_DEVICE int write_mixed(int64_t start, int64_t piece) const {
    Edge word = 0;
    for (piece = piece_at(start, piece); piece < pieces.ssize() && start_of(piece) < start + width<Edge>; ++piece) {
      word |= detail::read<Edge, Access>(view_of(piece), start - start_of(piece));
    }
    detail::store_tile<Access>(out, start, word);
    return bitspan::popcount(word & set_least_significant_bits<Edge>(detail::max<int64_t>(out.size() - start, 0)));
  }

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    using Edge = typename Access::template edge_word<Word>;
    constexpr int piece_halo = Access::template halo<typename Access::widest>;
    tiling<1024> const lines{detail::bit_address(out), out.size()};
    int64_t ones = 0;
    lanes.each_by_warp(stretches, [&](auto warp, int64_t stretch) {
      int64_t line = stretch * lines_per_warp;
      int64_t const last = detail::min(line + lines_per_warp, lines.count());
      for (int64_t piece = find_piece(warp, lines.start(line)); line < last;) {
        int64_t const at = lines.start(line);
        piece = piece_at(at, piece);
        bool const is_inner = piece < pieces.ssize() && at >= start_of(piece) + piece_halo;
        int64_t const stop =
            is_inner ? detail::min(last, lines.tile_of(detail::min(end_of(piece) - piece_halo, out.size()))) : line;
        if (stop > line) {
          ones += detail::sweep_inside<true, Access>(warp.lanes(), view_of(piece), at - start_of(piece), out, at,
                                                     lines.start(stop) - at);
        } else {
          warp.lanes().each(1024 / width<Edge>,
                            [&](int i) { ones += write_mixed<Edge, Access>(at + i * width<Edge>, piece); });
        }
        line = detail::max(stop, line + 1);
      }
    });
    return ones;
  }
};

/// No size counts for more than one bit too many, so their sum cannot overflow. For a call that can throw, a bad piece
/// has that size, which spoils the sum.
template <class View, class Word>
struct size_of_piece {
  span<View const> pieces;
  bit_span<Word> out;
  bool can_throw;

  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const {
    View const piece = pieces[i];
    bool const is_bad = can_throw && !(detail::is_for_gpu(piece) && detail::are_apart(piece, out));
    return is_bad ? out.size() + 1 : detail::min(piece.size(), out.size() + 1);
  }
};

template <class View>
struct record_piece {
  span<View const> pieces;
  span<placed_piece> out;
  BITSPAN_HOST_DEVICE void operator()(int64_t i, int64_t start, int64_t size) const {
    out[i] = detail::placed(detail::is_for_gpu(pieces[i]) ? pieces[i] : View{}, start + size);
  }
};

/// Checks a visible list, and in the same pass fills `places`, if it is given.
template <class On, class View, class Word>
BITSPAN_HOST_DEVICE void check_pieces(On const& on, mask_list<View> list, bit_span<Word> out,
                                      span<placed_piece> places = {}) {
  int64_t total = 0;
  list.check_each(on, [&](int64_t i) {
    View const piece = list.items[i];
    detail::require_apart(out, piece);
    total += detail::min(piece.size(), no_limit - total);
    if (!places.empty()) places[i] = detail::placed(piece, total);
  });
  require(total == out.size(), "bitspan: the pieces have %lld bits, but the destination has %lld", total, out.size());
}

template <class Out, class Device, class View, class Word>
auto concatenate_on_device(Device const& gpu, mask_list<View> list, bit_span<Word> out) {
  int64_t const n = list.items.ssize();
  auto const run = [&](auto const& pieces) {
    int64_t const lines = tiling<1024>{detail::bit_address(out), out.size()}.count();
    // Lines with the end of a piece are slow, so a warp gets few of them.
    int64_t const per_warp = detail::clamp<int64_t>(lines / (8192 + n), 1, 32);
    int64_t const stretches = detail::divide_up(lines, per_warp);
    using Job = concatenate_job<typename View::word_type, plain_t<decltype(pieces)>, Word>;
    return detail::run_writer<is_counted<Out>>(gpu, 32 * stretches, Job{pieces, out, per_warp, stretches});
  };
  if (constexpr int few = 64; list.is_visible && n <= few) {
    carried_list<placed_piece, few> pieces{n};
    detail::check_pieces(gpu, list, out, pieces.items);
    return run(pieces);
  }
  if (list.is_visible) {
    auto const write = [&](span<placed_piece> places) { detail::check_pieces(gpu, list, out, places); };
    return run(span<placed_piece const>{gpu.template upload<placed_piece>(n, write).items()});
  }
  auto const places = gpu.template list_space<placed_piece>(n);
  size_of_piece<View, Word> const sizes{list.items, out, Device::waits};
  record_piece<View> const record{list.items, places.items()};
  if constexpr (!Device::waits) {
    gpu.async().exclusive_scan(n, sizes, record);
  } else if (gpu.exclusive_scan(n, sizes, record) != out.size()) {
    detail::explain_mistake(gpu, list, [&](mask_list<View> seen) { detail::check_pieces(gpu, seen, out); });
  }
  return run(span<placed_piece const>{places.items()});
}

}  // namespace detail

/// Writes the pieces one after another. `pieces` is a container of bit_spans, whose sizes add up to that of `out`.
/// If an asynchronous call finds that a list in device memory does not, it cuts the pieces short or pads with zeros.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Pieces, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto concatenate(On const& on, Pieces const& pieces, Out&& out) {
  auto const list = detail::input_list(on, pieces);
  auto const to = detail::output(on, out);
  detail::require_apart(to, list.items);
  if constexpr (On::space == memory_space::device) {
    return detail::concatenate_on_device<Out>(on, list, to);
  } else {
    detail::check_pieces(on, list, to);
    int64_t at = 0;
    [[maybe_unused]] int64_t ones = 0;
    for (auto const& piece : list.items) {
      auto const part = to.slice(at, at + piece.size());
      at += piece.size();
      if constexpr (detail::is_counted<Out>) {
        ones += bitspan::copy(on, piece, bitspan::counted(part));
      } else {
        bitspan::copy(on, piece, part);
      }
    }
    if constexpr (detail::is_counted<Out>) return ones;
  }
}

BITSPAN_END_NAMESPACE
