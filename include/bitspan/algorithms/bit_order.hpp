// SPDX-License-Identifier: Apache-2.0
//
// To and from bytes whose first bit is the most significant, as in ORC and NumPy's packbits.
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct flip_op : builtin_op {
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word word) const {
    return bitspan::flip_bit_order(word);
  }
};

/// The bits of a view with each group of eight reversed, from `skip` on. The last group may be short.
template <class Word>
struct flipped_source {
  using unit = chunk;
  static constexpr int batch = 2;
  static constexpr int margin = reach<chunk> + 16;
  bit_span<Word const> bits;
  int64_t skip;

  template <class Unit, known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return flipped(position, [&](int64_t at) { return detail::read_inner<Unit>(bits, at, index); });
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    auto const groups = bits.slice(0, detail::min(8 * num_bitmask_words<uint8_t>(skip + end), bits.size()));
    return flipped(begin, [&](int64_t at) { return groups.template word<Slot>(at); });
  }

  /// Flips whole groups first and shifts afterwards, with the bits that shift in taken from one group further on.
  template <class Read>
  BITSPAN_HOST_DEVICE auto flipped(int64_t position, Read const& read) const {
    int const shift = static_cast<int>(intra_word_index<uint8_t>(skip + position));
    int64_t const group = skip + position - shift;
    auto const low = detail::each_word(flip_op{}, read(group));
    return shift == 0 ? low
                      : detail::each_word(join_bytes{{}, shift}, low, detail::each_word(flip_op{}, read(group + 8)));
  }
};

template <class T>
BITSPAN_HOST_DEVICE auto bytes_as_bits(span<T> bytes) {
  static_assert(sizeof(T) == 1, "bitspan: expected a span or a container of bytes");
  return detail::as_bits(bytes);
}

template <class In, class Out>
BITSPAN_HOST_DEVICE void require_same_start_or_apart(bit_span<In> in, bit_span<Out> out) {
  if (detail::bit_address(in) != detail::bit_address(out)) detail::require_apart(in, out);
}

}  // namespace detail

/// Writes the mask to exactly as many bytes as hold it. The last byte is padded with zeros.
template <class On, class Mask, class Bytes, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void to_msb_first(On const& on, Mask const& mask, Bytes&& bytes) {
  auto const from = detail::input(on, mask);
  auto const to = detail::bytes_as_bits(detail::output_values(on, bytes));
  detail::require(num_bitmask_words<uint8_t>(from.size()) == to.size() / 8, "bitspan: %lld bits do not make %lld bytes",
                  from.size(), to.size() / 8);
  detail::require_same_start_or_apart(from, to);
  detail::write<void>(on, to, detail::flipped_source<typename decltype(from)::word_type>{from, 0}, 256);
}

/// Fills `out` from `bytes`, which must hold that many bits after their first `skip`.
template <class On, class Bytes, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_msb_first(On const& on, Bytes const& bytes, Out&& out, int64_t skip = 0) {
  auto const all = detail::bytes_as_bits(detail::input_values(on, bytes));
  auto const to = detail::output(on, out);
  detail::require(skip >= 0 && to.size() <= all.size() - skip, "bitspan: %lld bytes do not hold %lld bits after %lld",
                  all.size() / 8, to.size(), skip);
  auto const from = all.slice(0, 8 * num_bitmask_words<uint8_t>(skip + to.size()));
  if (skip == 0) {
    detail::require_same_start_or_apart(from, to);
  } else {
    detail::require_apart(from, to);
  }
  return detail::write<Out>(on, to, detail::flipped_source<uint8_t>{from, skip}, 256);
}

BITSPAN_END_NAMESPACE
