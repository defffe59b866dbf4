// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "span.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

BITSPAN_HOST_DEVICE constexpr void require_matrix(int64_t rows, int64_t columns, int64_t pitch, int64_t size) {
  require(rows >= 0 && columns >= 0 && pitch >= columns, "bitspan: no matrix has %lld rows of %lld at a pitch of %lld",
          rows, columns, pitch);
  // Divided, since the product could overflow.
  require(rows == 0 || columns == 0 || (size >= columns && rows - 1 <= (size - columns) / pitch),
          "bitspan: %lld rows at a pitch of %lld are outside a size of %lld", rows, pitch, size);
}

}  // namespace detail

/// A row-major matrix whose rows begin `pitch` elements apart. The last row needs no padding.
template <class T, memory_space Space = memory_space::any>
class span_2d {
 public:
  using element_type = T;
  static constexpr memory_space space = Space;

  constexpr span_2d() = default;

  BITSPAN_HOST_DEVICE constexpr span_2d(span<T, Space> elements, detail::integer rows, detail::integer columns)
      : span_2d{elements, rows, columns, columns} {}

  BITSPAN_HOST_DEVICE constexpr span_2d(span<T, Space> elements, detail::integer rows, detail::integer columns,
                                        detail::integer pitch)
      : elements_{elements}, rows_{rows}, columns_{columns}, pitch_{columns == 0 ? 0 : pitch.value} {
    detail::require_matrix(rows, columns, pitch, elements.ssize());
  }

  template <class U, memory_space From, stl::enable_if_t<detail::is_viewable<span<U, From>, T, Space>(), int> = 0>
  BITSPAN_HOST_DEVICE constexpr span_2d(span_2d<U, From> other)
      : span_2d{other.elements(), other.rows(), other.columns(), other.pitch()} {}

  BITSPAN_HOST_DEVICE constexpr int64_t rows() const { return rows_; }
  BITSPAN_HOST_DEVICE constexpr int64_t columns() const { return columns_; }
  BITSPAN_HOST_DEVICE constexpr int64_t pitch() const { return pitch_; }
  /// The whole buffer, padding included.
  BITSPAN_HOST_DEVICE constexpr span<T, Space> elements() const { return elements_; }

  BITSPAN_HOST_DEVICE constexpr span<T, Space> operator[](int64_t row) const {
    detail::check_index(row, rows_);
    return elements_.subspan(row * pitch_, columns_);
  }

 private:
  span<T, Space> elements_;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t pitch_ = 0;
};

template <class Container, class... Sizes>
span_2d(Container&&, detail::integer, Sizes...)
    -> span_2d<detail::element_of<Container>, detail::space_of<Container>()>;

template <class T>
using device_span_2d = span_2d<T, memory_space::device>;
template <class T>
using host_span_2d = span_2d<T, memory_space::host>;

BITSPAN_END_NAMESPACE
