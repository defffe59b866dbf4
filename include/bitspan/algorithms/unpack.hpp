// SPDX-License-Identifier: Apache-2.0
//
// Bools from bits.
#pragma once

#include "../executors/host.hpp"
#include "copy.hpp"
#include "pack.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bits of an array of bools: eight for each bit of the mask.
template <class Word>
struct widened_source {
  using unit = stl::conditional_t<in_kernel, chunk, uint64_t>;
  static constexpr int batch = 4;
  static constexpr int margin = 8 * 48;  // It reads at most 48 bits beyond those of a chunk.
  bit_span<Word const> bits;

  template <class Unit, known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    if constexpr (in_kernel) {
      return bits_to_bytes(detail::read_inner<uint32_t>(bits, position >> 3, index >> 1), static_cast<int>(index & 1));
    } else {
      return edge<Unit>(position + index * width<Unit>, 0);
    }
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t) const {
    return static_cast<Slot>(bits_to_bytes(bits.template word<uint8_t>(begin >> 3), 0).words[0]);
  }
};

#ifndef __CUDA_ARCH__
/// A CPU does better with aligned lines of 64 bools, and one more at either end, which overlaps them.
template <class Word>
BITSPAN_CHUNK_TAG __attribute__((flatten)) void unpack_lines(bit_span<Word const> bits, span<uint8_t> bools) {
  int64_t const size = bits.size();
  if (size < 64) {
    auto const word = bits.template word<uint64_t>(0);
    for (int64_t i = 0; i < size; ++i) bools[i] = word >> i & 1U;
    return;
  }
  auto const write_lines = [&](int64_t first, int64_t n, bool streams, auto const& word_of_line) {
    detail::with_line_stores(detail::as_bits(bools), 8 * first, streams, [&](auto const& store) {
      for (int64_t line = 0; line < n; ++line) {
        detail::each_of_line([word = word_of_line(line)](int k) { return bits_to_bytes(word, k); },
                             [&](int k, chunk bytes) { store(line, k, bytes); });
      }
    });
  };
  auto const write_shifted = [&](int64_t first, int64_t n) {
    write_lines(first, n, false, [&](int64_t line) { return detail::read_inner<uint64_t>(bits, first, line); });
  };
  write_shifted(size - 64, 1);
  if (size < 4096) return write_shifted(0, size / 64);
  write_shifted(0, 1);
  uint64_t words[512];  // From here a vector loads a word directly, which is twice as fast as from a scalar shift.
  for (int64_t first = detail::to_boundary(detail::as_bits(bools), 0, 512) / 8; size - first >= 64;) {
    int64_t const n = detail::min<int64_t>((size - first) / 64, 512);
    bitspan::copy(host, bits.slice(first, first + 64 * n), bit_span{words, 0, 64 * n});
    write_lines(first, n, 8 * size >= streaming_bits, [&](int64_t line) { return words[line]; });
    first += 64 * n;
  }
}
#endif

}  // namespace detail

/// `bools[i] = mask[i]`, as 0 or 1.
template <class On, class Mask, class Bools, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void unpack(On const& on, Mask const& mask, Bools&& bools) {
  auto from = detail::input(on, mask);
  auto to = detail::as_bytes(detail::output_values(on, bools));
  detail::require_same_size(from.size(), to.ssize());
  detail::require_apart(from, to);
  if constexpr (On::is_serial && !detail::in_kernel) {
#ifndef __CUDA_ARCH__
    detail::unpack_lines(from, to);
#endif
  } else {
    detail::write<void>(on, detail::as_bits(to), detail::widened_source<typename decltype(from)::word_type>{from}, 512);
  }
}

BITSPAN_END_NAMESPACE
