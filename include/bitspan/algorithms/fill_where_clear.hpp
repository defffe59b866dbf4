// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/moves.hpp"
#include "../views/bit_matrix.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// One mask that serves every row of a matrix.
template <class Source>
struct repeated_row {
  Source row;
  BITSPAN_HOST_DEVICE Source const& bits() const { return row; }
  BITSPAN_HOST_DEVICE Source const& operator[](int64_t) const { return row; }
};

/// The rows that a call works on: those that some indices name, or with `Index` void, all.
template <class Index>
struct chosen_rows {
  span<Index const> indices;
  int64_t rows;
  BITSPAN_HOST_DEVICE int64_t size() const { return indices.ssize(); }
  /// -1 for an index out of range.
  BITSPAN_HOST_DEVICE int64_t operator[](int64_t i) const {
    auto const row = static_cast<int64_t>(indices[i]);
    return row < rows ? row : -1;
  }
};

template <>
struct chosen_rows<void> {
  int64_t rows;
  BITSPAN_HOST_DEVICE int64_t size() const { return rows; }
  BITSPAN_HOST_DEVICE int64_t operator[](int64_t i) const { return i; }
};

/// A warp takes a piece of one row, and each lane a word of its mask. Only a job that `Blends` loads any value.
template <class Access, int Lanes, class Masks, class Rows, class T, bool Blends = false>
struct fill_where_clear_job {
  using word = stl::conditional_t<Access::is_gpu, uint32_t, uint64_t>;
  static constexpr int line = Access::is_gpu ? 32 : 1;  // Values, to which a warp's stores are aligned.
  static constexpr int piece = (Lanes == 1 ? 1024 : Lanes) * width<word>;
  Masks masks;
  Rows rows;
  span_2d<T> values;
  T value;
  int64_t pieces = detail::divide_up(values.columns() + line - 1, piece);  // In each row.

  template <class Many>
  BITSPAN_HOST_DEVICE void operator()(Many lanes) const {
    lanes.each_by_warp(rows.size() * pieces, [&](auto warp, int64_t item) {
      int64_t const row = rows[item / pieces];
      if (row < 0) return;
      span<T> const out = values[row];
      int64_t const first = item % pieces * piece - static_cast<int>(detail::value_address(out) % line);
      int64_t const end = detail::min(first + piece, out.ssize());
      for (int64_t base = first; base < end; base += Lanes * width<word>) {
        int64_t const start = base + warp.rank() * width<word>;
        word clear = ~detail::read<word, Access>(masks[row], start);
        if (start < 0 || start + width<word> > end) {
          clear &= set_least_significant_bits<word>(detail::max<int64_t>(end - start, 0)) &
                   ~set_least_significant_bits<word>(detail::max<int64_t>(-start, 0));
        }
        if constexpr (Blends) {
          bool const is_inside = base >= 0 && base + piece <= out.ssize();
          if (is_inside && warp.all_reduce(bitspan::popcount(clear), plus{}) >= piece / 4) {
            blend_words(warp, out, base, clear);
            continue;
          }
        }
        if (warp.any_lane(clear != 0)) fill_words(warp, elements_from<T>{out, base}, clear);
      }
    });
  }

  /// Memory must read a sector to change a part of it. Outside the cache, loading and storing whole vectors is quicker.
  template <class Warp>
  BITSPAN_HOST_DEVICE void blend_words(Warp warp, span<T> out, int64_t base, word clear) const {
    constexpr int count = 16 / sizeof(T);
    constexpr word all = set_least_significant_bits(count);
    BITSPAN_UNROLL
    for (int round = 0; round < 32 / count; ++round) {
      int const place = (round * Lanes + warp.rank()) * count;
      word const bits = warp.broadcast(clear, place >> 5) >> (place & 31) & all;
      value_vector<T, count> vector{};
      if (bits != 0 && bits != all) vector = detail::load_values<count, Access>(span<T const>{out}, base + place);
      BITSPAN_UNROLL
      for (int k = 0; k < count; ++k) vector.values[k] = (bits >> k & 1U) != 0 ? value : vector.values[k];
      if (bits != 0) detail::store_values<Access>(out, base + place, vector);
    }
  }

  /// Neighbouring lanes store neighbouring values, so that each sector of memory gets one store at most. A GPU is far
  /// slower where several stores each write a part of one.
  template <class Warp>
  BITSPAN_HOST_DEVICE void fill_words([[maybe_unused]] Warp warp, elements_from<T> to, word clear) const {
    T const same = value;
    if constexpr (Lanes > 1) {
      auto const lane = static_cast<unsigned>(warp.rank());
      BITSPAN_UNROLL
      for (unsigned owner = 0; owner < Lanes; ++owner) {
        if ((warp.broadcast(clear, static_cast<int>(owner)) >> lane & 1U) != 0) to[32 * owner + lane] = same;
      }
    } else if (clear == static_cast<word>(~word{0})) {
      for (unsigned i = 0; i < width<word>; ++i) to[i] = same;
    } else {
      for (; clear != 0; clear &= clear - 1) to[static_cast<unsigned>(bitspan::lowest_set_bit(clear))] = same;
    }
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

template <class On, class Values>
BITSPAN_HOST_DEVICE auto output_matrix(On const& on, Values& values) {
  if constexpr (has<matrix_rows, Values>) {
    auto const elements = values.elements();
    return span_2d{detail::output_values(on, elements), values.rows(), values.columns(), values.pitch()};
  } else {
    auto const all = detail::output_values(on, values);
    return span_2d{all, 1, all.ssize()};
  }
}

/// The mask of each row of `rows` by `columns` values.
template <class On, class Mask>
BITSPAN_HOST_DEVICE auto row_masks(On const& on, Mask const& mask, [[maybe_unused]] int64_t rows, int64_t columns) {
  if constexpr (is_bit_matrix<Mask>) {
    require(mask.rows() == rows, "bitspan: %lld masks for %lld rows", mask.rows(), rows);
    require(mask.columns() <= columns, "bitspan: masks of %lld bits for rows of %lld", mask.columns(), columns);
    return bit_matrix{detail::input(on, mask.bits()), rows, mask.columns(), mask.pitch()};
  } else if constexpr (has<matrix_rows, Mask>) {
    auto const words = mask.elements();
    constexpr int word_bits = width<typename Mask::element_type>;
    require(columns <= mask.columns() * word_bits, "bitspan: masks of %lld bits for rows of %lld",
            mask.columns() * word_bits, columns);
    bit_matrix const bits{bit_span{detail::input_values(on, words)}, mask.rows(), columns, mask.pitch() * word_bits};
    return detail::row_masks(on, bits, rows, columns);
  } else {
    auto const bits = detail::input(on, mask);
    require_same_size(bits.size(), columns);
    return repeated_row<source_for<Mask>>{bits};
  }
}

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class Index, class T>
BITSPAN_HOST_DEVICE void fill_rows(On const& on, Mask const& mask, chosen_rows<Index> rows, span_2d<T> values,
                                   T value) {
  auto masks = detail::row_masks(on, mask, values.rows(), values.columns());
  detail::require_apart(values.elements(), masks.bits());
  if constexpr (On::space == memory_space::device && stl::is_void_v<Index>) {
    using Few = fill_few_job<plain_t<decltype(masks.bits())>, T>;
    if (values.rows() == 1 && values.columns() == masks.bits().size() && values.columns() <= Few::most_values)
      return on.run(values.columns(), Few{masks.bits(), values[0], value});
  }
  using Masks = decltype(masks);
  if constexpr (On::space == memory_space::device && is_bit_matrix<Masks> && fits_vectors<T>) {
    constexpr int64_t past_the_cache = (int64_t{64} << 20) / sizeof(T);
    if (rows.size() * values.columns() > past_the_cache) {
      fill_where_clear_job<typename On::access, On::warp_lanes, Masks, chosen_rows<Index>, T, true> const job{
          masks, rows, values, value};
      return on.run(rows.size() * job.pieces * 32, job);
    }
  }
  fill_where_clear_job<typename On::access, On::warp_lanes, Masks, chosen_rows<Index>, T> const job{masks, rows, values,
                                                                                                    value};
  on.run(rows.size() * job.pieces * 32, job);
}

}  // namespace detail

/// `values[i] = value` wherever `mask[i]` is clear.
///
/// `values` may be a `span_2d`. Then `mask` is one row's bits, for all rows, or has a row for each. That is a `span_2d`
/// of enough words, or a `bit_matrix`, past whose columns every value is filled. With a mask for each row, a kept
/// value may be stored again unchanged.
template <class On, class Mask, class Values, class Value, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void fill_where_clear(On const& on, Mask const& mask, Values&& values, Value const& value) {
  auto const matrix = detail::output_matrix(on, values);
  using T = typename decltype(matrix)::element_type;
  detail::fill_rows(on, mask, detail::chosen_rows<void>{matrix.rows()}, matrix, static_cast<T>(value));
}

/// The same for only the rows that `indices` name, each with the mask of that row. An index out of range is skipped.
template <class On, class Mask, class Values, class Value, class Indices, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void fill_where_clear(On const& on, Mask const& mask, Values&& values, Value const& value,
                                          Indices const& indices) {
  auto const matrix = detail::output_matrix(on, values);
  auto const chosen = detail::input_values(on, indices);
  using T = typename decltype(matrix)::element_type;
  using Index = typename decltype(chosen)::value_type;
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  detail::require_apart(matrix.elements(), chosen);
  detail::fill_rows(on, mask, detail::chosen_rows<Index>{chosen, matrix.rows()}, matrix, static_cast<T>(value));
}

BITSPAN_END_NAMESPACE
