// SPDX-License-Identifier: Apache-2.0
//
// A CPU's form of the sweep that sweep.hpp describes: lines of 64 bytes, then whole slots, then up to two partial ones.
#pragma once

#include "units.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// `use(k, load(k))` for each chunk of a line. Compilers do not unroll such a loop at -O2.
template <int K = 0, class Load, class Use>
void each_of_line(Load const& load, Use const& use) {
  use(K, load(K));
  if constexpr ((K + 1) * width<chunk> < 512) detail::each_of_line<K + 1>(load, use);
}

/// Calls `write(store)`. `store(line, k, chunk)` puts chunk `k` in that line after `position`, which begins one of the
/// cache's lines if `streams`.
template <class Word, class Write>
void with_line_stores(bit_span<Word> out, int64_t position, bool streams, Write const& write) {
  auto const place = [&](int64_t line, int k) -> auto& {
    return detail::unit_at<chunk>(out, position, 64 * line + k * bytes_in<chunk>);
  };
  if (!streams) return write([&](int64_t line, int k, chunk bits) { place(line, k).value = bits; });
  write([&](int64_t line, int k, chunk bits) { stream(&place(line, k), bits); });
  end_streaming();
}

/// Whole slots from `first` on. It has copies of its arguments, which no store can alias.
template <known Known, class Sink, class Source>
BITSPAN_CHUNK_TAG int64_t sweep_slots(Sink to, Source source, int64_t first, int64_t slots) {
  int64_t sum = 0;
  int64_t lead = 0;
  int64_t lines = 0;
  if constexpr (stl::is_same_v<typename Source::unit, chunk>) {
    if (slots >= 64) lead = detail::to_boundary(to.range, first, 512) / 64;  // On fewer, aligning does not pay.
    lines = (slots - lead) >> 3;
    int64_t const at = first + 64 * lead;
    chunk_ones ones;
    auto const each_line = [&](auto const& store) {
      for (int64_t line = 0; line < lines; ++line) {
        detail::each_of_line(
            [&](int k) { return source.template inner<chunk, Known>(at, 512 / width<chunk> * line + k); },
            [&](int k, chunk bits) {
              store(line, k, bits);
              if (Sink::counts) ones.add(bits);
            });
      }
    };
    if constexpr (Sink::stores) {
      detail::with_line_stores(to.range, at, to.range.size() >= streaming_bits, each_line);
    } else {
      each_line([](int64_t, int, chunk) {});
    }
    sum = ones.total();
  }
  for (int64_t i = 0; i < slots - 8 * lines; ++i) {
    int64_t const slot = i < lead ? i : i + 8 * lines;
    sum += to.inner(first, slot, source.template inner<uint64_t, Known>(first, slot));
  }
  return sum;
}

template <class Source>
using can_know = decltype(declval<Source>().known_at(0));

template <class Sink, class Source>
BITSPAN_CHUNK_TAG int64_t sweep_known_slots(Sink const& to, Source const& source, int64_t first, int64_t slots) {
  if constexpr (has<can_know, Source>) {
    known const about = source.known_at(first);
    if (about == known::aligned) return detail::sweep_slots<known::aligned>(to, source, first, slots);
    if (about == known::present) return detail::sweep_slots<known::present>(to, source, first, slots);
  }
  return detail::sweep_slots<known::nothing>(to, source, first, slots);
}

template <class Lanes, class Sink, class Source>
__attribute__((flatten)) BITSPAN_HOST_DEVICE int64_t sweep(Lanes, Sink const& to, Source const& source) {
  int64_t const size = to.range.size();
  int64_t const first = Source::margin + detail::to_boundary(to.range, Source::margin, 64);
  int64_t const slots = detail::max<int64_t>(size - Source::margin - first, 0) >> 6;
  int64_t sum = 0;
  for (int64_t at = 0;;) {
    if (at == first) at += 64 * slots;
    if (at >= size) break;
    int64_t const stop = detail::min(size, at + 64 - detail::phase(to.range, at, 64));
    sum += to.edge(source, at, stop);
    at = stop;
  }
  return slots == 0 ? sum : sum + detail::sweep_known_slots(to, source, first, slots);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
