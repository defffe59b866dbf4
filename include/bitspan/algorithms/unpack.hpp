// SPDX-License-Identifier: Apache-2.0
//
// Bools from bits.
#pragma once

#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// For a GPU's sweep: the bits of an array of bools, eight for each bit of the mask.
template <class Source>
struct widened : source_traits {
  static constexpr int batch = reads_values<Source> ? 1 : 4;
  Source bits;

  BITSPAN_HOST_DEVICE int64_t size() const { return 8 * bits.size(); }
  /// The vector's halo is that of the 16 bits that it comes from.
  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return bits_to_bytes(detail::read_inner<stl::uint16_t, Access>(bits, position >> 3, index));
  }
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    return static_cast<Word>(bits_to_bytes(detail::read_edge<uint8_t, Access>(bits, begin >> 3, end >> 3)).words[0]);
  }
};

#ifndef __CUDA_ARCH__
/// A CPU does better with aligned lines of 64 bools, and one more at either end, which overlaps them.
template <class On, class Source>
BITSPAN_VECTOR_TAG __attribute__((flatten)) void unpack_lines(On const& on, Source bits, span<uint8_t> bools) {
  using Access = typename On::access;
  int64_t const size = bits.size();
  if (size < 64) {
    auto const word = detail::read<uint64_t, Access>(bits, 0);
    for (int64_t i = 0; i < size; ++i) bools[i] = word >> i & 1U;
    return;
  }
  auto const write_lines = [&](int64_t first, int64_t n, bool streams, auto const& word_of_line) {
    detail::with_line_stores(detail::as_byte_view(bools), 8 * first, streams, [&](auto const& store) {
      for (int64_t line = 0; line < n; ++line) {
        detail::each_of_line([word = word_of_line(line)](int k) { return bits_to_bytes(word, k); },
                             [&](int k, cpu_vector bytes) { store(line, k, bytes); });
      }
    });
  };
  auto const write_shifted = [&](int64_t first, int64_t n) {
    write_lines(first, n, false, [&](int64_t line) { return detail::read_inner<uint64_t, Access>(bits, first, line); });
  };
  write_shifted(size - 64, 1);
  if (size < 4096) return write_shifted(0, size / 64);
  write_shifted(0, 1);
  uint64_t words[512];  // From here a vector loads a word directly, which is twice as fast as from a scalar shift.
  for (int64_t first = detail::to_boundary(detail::as_byte_view(bools), 0, 512) / 8; size - first >= 64;) {
    int64_t const n = detail::min<int64_t>((size - first) / 64, 512);
    bitspan::copy(on, bits.slice(first, first + 64 * n), bit_span{words, 0, 64 * n});
    write_lines(first, n, 8 * size >= streaming_bits, [&](int64_t line) { return words[line]; });
    first += 64 * n;
  }
}
#endif

template <class On, class Source>
BITSPAN_HOST_DEVICE void unpack_bits(On const& on, Source const& from, span<uint8_t> to) {
  if constexpr (On::access::is_gpu) {
    detail::write_bits(on, widened<Source>{{}, from}, detail::as_byte_view(to));
  } else {
#ifndef __CUDA_ARCH__
    detail::unpack_lines(on, from, to);
#endif
  }
}

}  // namespace detail

/// `bools[i] = mask[i]`, as 0 or 1.
template <class On, class Mask, class Bools, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void unpack(On const& on, Mask const& mask, Bools&& bools) {
  auto from = detail::input(on, mask);
  auto to = detail::as_bytes(detail::output_values(on, bools));
  detail::require_same_size(from.size(), to.ssize());
  detail::require_apart(to, from);
  detail::unpack_bits(on, from, to);
}

BITSPAN_END_NAMESPACE
