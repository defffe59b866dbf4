// SPDX-License-Identifier: Apache-2.0
//
// A CPU's loop over the inside of a sweep: lines of 64 bytes, and whole words before and after them.
#pragma once

#include "../expressions/source.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A CPU writes a destination of 32 MiB or more past its cache, which saves reading each line first.
inline constexpr int64_t streaming_bits = int64_t{32} << 23;

#ifndef __CUDA_ARCH__
/// `use(k, load(k))` for each vector of a line. Compilers do not unroll such a loop at -O2.
template <int K = 0, class Load, class Use>
void each_of_line(Load const& load, Use const& use) {
  use(K, load(K));
  if constexpr ((K + 1) * width<cpu_vector> < 512) detail::each_of_line<K + 1>(load, use);
}

/// Calls `write(store)`. `store(line, k, bits)` puts vector `k` in that line after `position`, which begins one of the
/// cache's lines if `streams`.
template <class Word, class Write>
void with_line_stores(bit_span<Word> out, int64_t position, bool streams, Write const& write) {
  auto const place = [&](int64_t line, int k) -> auto& {
    return detail::unit_at<cpu_vector, cpu_policy>(out, position, 64 * line + k * bytes_in<cpu_vector>);
  };
  if (!streams) return write([&](int64_t line, int k, cpu_vector bits) { place(line, k).value = bits; });
  write([&](int64_t line, int k, cpu_vector bits) { store_past_cache(&place(line, k), bits); });
  end_streaming();
}

/// `words` of 64 bits from `first` on. It has copies of its arguments, which no store can alias.
template <bool Counts, class Access, class Lane, class Source, class Out>
int64_t sweep_lines(Lane lane, Source source, Out out, int64_t first, int64_t words) {
  int64_t sum = 0;
  int64_t lead = 0;
  int64_t lines = 0;
  if constexpr (stl::is_same_v<unit_of<Source, Access>, cpu_vector>) {
    if (words >= 64) {  // On fewer, aligning does not pay.
      uint64_t address = 0;
      if constexpr (is_view<Out>) {
        address = detail::bit_address(out);
      } else {
        address = detail::origin(source);
      }
      lead = static_cast<int64_t>((0 - address - static_cast<uint64_t>(first)) % 512 / 64);
    }
    lines = (words - lead) >> 3;
    int64_t const at = first + 64 * lead;
    ones_counter ones;
    auto const each_line = [&](auto const& store) {
      lane.each(lines, [&](int64_t line) {
        detail::each_of_line(
            [&](int k) {
              return detail::read_inner<cpu_vector, Access>(source, at, 512 / width<cpu_vector> * line + k);
            },
            [&](int k, cpu_vector bits) {
              store(line, k, bits);
              if (Counts) ones.add(bits);
            });
      });
    };
    if constexpr (is_view<Out>) {
      detail::with_line_stores(out, at, out.size() >= streaming_bits, each_line);
    } else {
      each_line([](int64_t, int, cpu_vector) {});
    }
    sum = ones.total();
  }
  lane.each(words - 8 * lines, [&](int64_t i) {
    int64_t const index = i < lead ? i : i + 8 * lines;
    auto const word = detail::read_inner<uint64_t, Access>(source, first, index);
    if constexpr (is_view<Out>) detail::store_aligned<Access>(out, first, index, word);
    if (Counts) sum += bitspan::popcount(word);
  });
  return sum;
}

/// Takes the tests for absent and shifted views out of the loop.
template <bool Counts, class Access, class Lane, class Source, class Out>
int64_t sweep_on_cpu(Lane lane, Source const& source, Out out, int64_t first, int64_t words) {
  if constexpr (traits_of<Source>::shifts_views && Access::views_are == known::nothing) {
    known about = known::present_and_aligned;
    detail::each_input(source, [&](auto view, int stride) {
      if (stride == 1 && view.is_absent()) about = known::nothing;
      if (stride == 1 && detail::phase(view, first, 8) != 0) about = detail::min(about, known::present);
    });
    if (about == known::present_and_aligned)
      return detail::sweep_lines<Counts, knowing<Access, known::present_and_aligned>>(lane, source, out, first, words);
    if (about == known::present)
      return detail::sweep_lines<Counts, knowing<Access, known::present>>(lane, source, out, first, words);
  }
  return detail::sweep_lines<Counts, Access>(lane, source, out, first, words);
}
#endif

}  // namespace detail
BITSPAN_END_NAMESPACE
