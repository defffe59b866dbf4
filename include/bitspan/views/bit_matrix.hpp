// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "bit_span.hpp"
#include "span_2d.hpp"

BITSPAN_BEGIN_NAMESPACE

/// A row-major matrix of bits, whose rows begin `pitch` bits apart. The last row needs no padding.
template <class Word>
class bit_matrix {
 public:
  using word_type = stl::remove_const_t<Word>;
  using value_type = bit_span<Word>;

  constexpr bit_matrix() = default;

  BITSPAN_HOST_DEVICE constexpr bit_matrix(bit_span<Word> bits, detail::integer rows, detail::integer columns)
      : bit_matrix{bits, rows, columns, columns} {}

  /// `bits` must hold the rows, and may be longer.
  BITSPAN_HOST_DEVICE constexpr bit_matrix(bit_span<Word> bits, detail::integer rows, detail::integer columns,
                                           detail::integer pitch)
      : rows_{rows}, columns_{columns}, pitch_{columns == 0 ? 0 : pitch.value} {
    detail::require_matrix(rows, columns, pitch, bits.size());
    bits_ = bits.slice(0, rows == 0 ? 0 : (rows - 1) * pitch_ + columns);
  }

  template <class Mutable, stl::enable_if_t<stl::is_same_v<Mutable const, Word>, int> = 0>
  BITSPAN_HOST_DEVICE constexpr bit_matrix(bit_matrix<Mutable> other)
      : bits_{other.bits()}, rows_{other.rows()}, columns_{other.columns()}, pitch_{other.pitch()} {}

  BITSPAN_HOST_DEVICE constexpr int64_t rows() const { return rows_; }
  BITSPAN_HOST_DEVICE constexpr int64_t columns() const { return columns_; }
  BITSPAN_HOST_DEVICE constexpr int64_t pitch() const { return pitch_; }
  /// From the first bit of the first row to the last bit of the last, with the padding between rows.
  BITSPAN_HOST_DEVICE constexpr bit_span<Word> bits() const { return bits_; }

  BITSPAN_HOST_DEVICE constexpr bit_span<Word> operator[](int64_t row) const {
    detail::check_index(row, rows_);
    return bits_.slice(row * pitch_, row * pitch_ + columns_);
  }

 private:
  bit_span<Word> bits_;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t pitch_ = 0;
};

template <class Word, class... Sizes>
bit_matrix(bit_span<Word>, detail::integer, Sizes...) -> bit_matrix<Word>;

namespace detail {

template <class T>
inline constexpr bool is_bit_matrix = false;
template <class Word>
inline constexpr bool is_bit_matrix<bit_matrix<Word>> = true;

}  // namespace detail
BITSPAN_END_NAMESPACE
