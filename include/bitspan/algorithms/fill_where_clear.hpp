// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../views/span_2d.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Row `r` of the matrix has the bits of the mask from `r * mask_pitch` on. A warp takes a piece of one row.
template <class Source, class T>
struct fill_where_clear_job {
  Source bits;
  int64_t mask_pitch;
  span_2d<T> values;
  T value;
  int piece;  // At most 1,024 values.
  int64_t per_row;

  /// A GPU writes memory in sectors of 32 bytes, and must first read one in which some values change and others stay.
  /// This says whether the value at `bit` stays in such a sector, which is then fetched early.
  BITSPAN_HOST_DEVICE static bool is_kept_in_part(uint32_t word, int bit) {
    constexpr int together = detail::max<int>(32 / sizeof(T), 1);
    return (word >> bit & 1U) != 0 && (~word >> (bit - bit % together) & set_least_significant_bits(together)) != 0;
  }

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    lanes.each_by_warp(values.rows() * per_row, [&](auto warp, int64_t tile) {
      int64_t const row = tile < per_row ? 0 : tile / per_row;
      int64_t const first = (tile - row * per_row) * piece;
      auto const out = values[row].slice(first, detail::min(first + piece, values.columns()));
      auto const size = static_cast<int>(out.size());
      // Each lane reads 32 bits, and then the warp goes through them with one lane to a value.
      for (int base = 0; base < size; base += 32 * warp.size()) {
        auto const mine = 32 * warp.rank() < size ? detail::read<uint32_t, typename Lanes::access>(
                                                        bits, row * mask_pitch + first + base + 32 * warp.rank())
                                                  : 0;
        for (int owner = 0; owner < warp.size() && 32 * owner < size; ++owner) {
          uint32_t const word = warp.broadcast(mine, owner);
          for (int bit = warp.rank(); bit < 32; bit += warp.size()) {
            int const i = base + 32 * owner + bit;
            if (!decltype(warp)::is_serial && is_kept_in_part(word, bit) && i < size) detail::prefetch(out[i]);
            if ((word >> bit & 1U) == 0 && i < size) out[i] = value;
          }
        }
      }
    });
  }
};

/// A small call is bound by its latency, which is least with a lane for each value and no more than this to do.
template <class Source, class T>
struct fill_few_job {
  static constexpr int64_t most_values = 1 << 18;
  Source bits;
  span<T> values;
  T value;

  template <class Lanes>
  BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    lanes.each(static_cast<int>(values.size()), [&](int i) {
      if (!detail::read_bit<typename Lanes::access>(bits, i)) values[i] = value;
    });
  }
};

template <class T>
using matrix_rows = decltype(declval<T&>().pitch());

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source, class T, class Value>
BITSPAN_HOST_DEVICE void fill_rows(On const& on, Source const& bits, int64_t mask_pitch, span_2d<T> values,
                                   Value const& value) {
  detail::require_apart(values.elements(), bits);
  if constexpr (On::space == memory_space::device) {
    using Few = fill_few_job<Source, T>;
    if (values.rows() == 1 && values.columns() <= Few::most_values)
      return on.run(values.columns(), Few{bits, values[0], static_cast<T>(value)});
  }
  // Up to some millions of values, a call is done sooner if more warps share it.
  int const piece = !On::access::is_gpu || On::is_serial
                        ? 1024
                        : 64 * static_cast<int>(detail::clamp<int64_t>(values.rows() * values.columns() >> 18, 1, 16));
  int64_t const per_row = detail::divide_up(values.columns(), piece);
  on.run(values.rows() * per_row * 32,
         fill_where_clear_job<Source, T>{bits, mask_pitch, values, static_cast<T>(value), piece, per_row});
}

}  // namespace detail

/// `values[i] = value` wherever `mask[i]` is clear.
///
/// `values` may be a `span_2d`. Then `mask` is one row's bits, for all rows, or a `span_2d` of words with a row for
/// each, which holds at least as many bits as `values` has columns.
template <class On, class Mask, class Values, class Value, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void fill_where_clear(On const& on, Mask const& mask, Values&& values, Value const& value) {
  if constexpr (!detail::has<detail::matrix_rows, Values>) {
    auto const all = detail::output_values(on, values);
    bitspan::fill_where_clear(on, mask, span_2d{all, 1, all.ssize()}, value);
  } else {
    auto const elements = values.elements();
    span_2d const matrix{detail::output_values(on, elements), values.rows(), values.columns(),
                         detail::max(values.pitch(), values.columns())};
    if constexpr (detail::has<detail::matrix_rows, Mask>) {
      auto const words = mask.elements();
      constexpr int word_bits = detail::width<typename Mask::element_type>;
      detail::require(mask.rows() == matrix.rows(), "bitspan: %lld masks for %lld rows", mask.rows(), matrix.rows());
      detail::require(matrix.columns() <= mask.columns() * word_bits, "bitspan: masks of %lld bits for rows of %lld",
                      mask.columns() * word_bits, matrix.columns());
      detail::fill_rows(on, bit_span{detail::input_values(on, words)}, mask.pitch() * word_bits, matrix, value);
    } else {
      auto const bits = detail::input(on, mask);
      detail::require_same_size(bits.size(), matrix.columns());
      detail::fill_rows(on, bits, 0, matrix, value);
    }
  }
}

BITSPAN_END_NAMESPACE
