// SPDX-License-Identifier: Apache-2.0
//
// To and from bytes whose first bit is the most significant, as in ORC and NumPy's packbits.
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct flip_op : builtin_op {
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word word) const {
    return bitspan::flip_bit_order(word);
  }
};

/// For a sweep: `length` bits of a source with each group of eight reversed, from `skip` on. Its last group may be
/// short.
template <class Source>
struct flipped : source_traits {
  template <class Access>
  using unit = unit_of<Source, Access>;
  static constexpr int extra_halo = 16;
  static constexpr bool shifts_views = false;
  Source bits;
  int64_t skip;
  int64_t length;

  BITSPAN_HOST_DEVICE int64_t size() const { return length; }
  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return from_groups(position, [&](int64_t at) { return detail::read_inner<Unit, Access>(bits, at, index); });
  }
  /// It reads no group after the edge's, which a call that works in place may have flipped already.
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    int64_t const limit = detail::min(8 * num_bitmask_words<uint8_t>(skip + end), bits.size());
    return from_groups(begin, [&](int64_t at) {
      return at >= limit ? Word{0} : detail::read_edge<Word, Access>(bits, at, detail::min(at + width<Word>, limit));
    });
  }

  /// Flips whole groups first and shifts afterwards, with the bits that shift in taken from one group further on.
  template <class Read>
  BITSPAN_HOST_DEVICE auto from_groups(int64_t position, Read const& read) const {
    int const shift = static_cast<int>(intra_word_index<uint8_t>(skip + position));
    int64_t const group = skip + position - shift;
    auto const low = detail::each_word(flip_op{}, read(group));
    return shift == 0 ? low
                      : detail::each_word(join_bytes{{}, shift}, low, detail::each_word(flip_op{}, read(group + 8)));
  }
};

}  // namespace detail

/// Writes the mask to exactly as many bytes as hold it. The last byte is padded with zeros.
template <class On, class Mask, class Bytes, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void to_msb_first(On const& on, Mask const& mask, Bytes&& bytes) {
  auto const from = detail::input(on, mask);
  bit_span const to{detail::as_bytes(detail::output_values(on, bytes))};
  detail::require(num_bitmask_words<uint8_t>(from.size()) == to.size() / 8, "bitspan: %lld bits do not make %lld bytes",
                  from.size(), to.size() / 8);
  detail::require_identical_or_apart(to, from);
  detail::write_bits(on, detail::flipped<detail::source_for<Mask>>{{}, from, 0, to.size()}, to);
}

/// Fills `out` from `bytes`, which must hold that many bits after their first `skip`.
template <class On, class Bytes, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_msb_first(On const& on, Bytes const& bytes, Out&& out, int64_t skip = 0) {
  bit_span const all{detail::as_bytes(detail::input_values(on, bytes))};
  auto const to = detail::output(on, out);
  detail::require(skip >= 0 && to.size() <= all.size() - skip, "bitspan: %lld bytes do not hold %lld bits after %lld",
                  all.size() / 8, to.size(), skip);
  auto const from = all.slice(0, 8 * num_bitmask_words<uint8_t>(skip + to.size()));
  if (skip == 0) {
    detail::require_identical_or_apart(to, from);
  } else {
    detail::require_apart(to, from);
  }
  return detail::write_bits<detail::is_counted<Out>>(
      on, detail::flipped<bit_span<uint8_t const>>{{}, from, skip, to.size()}, to);
}

BITSPAN_END_NAMESPACE
