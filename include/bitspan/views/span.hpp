// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "containers.hpp"

BITSPAN_BEGIN_NAMESPACE

/// A view of contiguous elements, like `cuda::std::span` with a dynamic extent, to and from which it converts.
/// It adds checked access, and knows its memory space.
template <class T, memory_space Space = memory_space::any>
class span {
 public:
  using element_type = T;
  using value_type = stl::remove_cv_t<T>;
  using size_type = size_t;
  using difference_type = stl::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator = T*;
  static constexpr size_t extent = ~size_t{0};
  static constexpr memory_space space = Space;

  constexpr span() = default;

  template <class Size, stl::enable_if_t<stl::is_integral_v<Size>, int> = 0>
  BITSPAN_HOST_DEVICE constexpr span(T* data, Size size) : data_{data}, size_{static_cast<size_t>(size)} {
    detail::require(ssize() >= 0, "bitspan: a span of %lld elements", ssize());
  }

  /// From an array, another span, or a container that is not in the other memory space.
  template <class Container, stl::enable_if_t<detail::is_viewable<Container, T, Space>(), int> = 0>
  BITSPAN_HOST_DEVICE constexpr span(Container&& container)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_{detail::data_of(container)}, size_{detail::size_of(container)} {}

  /// The standard spans take any range but a temporary with mutable elements. This supplies that case.
  BITSPAN_CALLS_EITHER_SIDE
  template <class Standard,
            stl::enable_if_t<Standard::extent == extent && !detail::has<detail::stated_space, Standard> &&
                                 !stl::is_const_v<T> && stl::is_same_v<typename Standard::element_type, T>,
                             int> = 0>
  BITSPAN_HOST_DEVICE constexpr operator Standard() && {
    return Standard(data_, size_);
  }

  BITSPAN_HOST_DEVICE constexpr T* data() const { return data_; }
  BITSPAN_HOST_DEVICE constexpr T* begin() const { return data_; }
  BITSPAN_HOST_DEVICE constexpr T* end() const { return data_ + size_; }
  BITSPAN_HOST_DEVICE constexpr size_t size() const { return size_; }
  BITSPAN_HOST_DEVICE constexpr int64_t ssize() const { return static_cast<int64_t>(size_); }
  BITSPAN_HOST_DEVICE constexpr size_t size_bytes() const { return size_ * sizeof(T); }
  BITSPAN_HOST_DEVICE constexpr bool empty() const { return size_ == 0; }

  template <class Index>
  BITSPAN_HOST_DEVICE constexpr T& operator[](Index index) const {
    detail::check_index(static_cast<int64_t>(index), ssize());
    return data_[index];
  }
  BITSPAN_HOST_DEVICE constexpr T& front() const { return (*this)[0]; }
  BITSPAN_HOST_DEVICE constexpr T& back() const { return (*this)[ssize() - 1]; }

  /// Elements [begin, end).
  BITSPAN_HOST_DEVICE constexpr span slice(int64_t begin, int64_t end) const {
    detail::require_range(begin, end, ssize());
    return {data_ + begin, end - begin};
  }

  /// `count` elements from `offset` on, as in the standard.
  template <class Offset, class Count>
  BITSPAN_HOST_DEVICE constexpr span subspan(Offset offset, Count count) const {
    return subspan(offset).first(count);
  }
  template <class Offset>
  BITSPAN_HOST_DEVICE constexpr span subspan(Offset offset) const {
    return slice(static_cast<int64_t>(offset), ssize());
  }
  template <class Count>
  BITSPAN_HOST_DEVICE constexpr span first(Count count) const {
    return slice(0, static_cast<int64_t>(count));
  }
  template <class Count>
  BITSPAN_HOST_DEVICE constexpr span last(Count count) const {
    return subspan(size_ - static_cast<size_t>(count));
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

template <class T, class Size>
span(T*, Size) -> span<T>;
template <class Container>
span(Container&&) -> span<detail::element_of<Container>, detail::space_of<Container>()>;

/// Takes `thrust::device_vector` and `rmm::device_uvector`, and refuses a host container.
template <class T>
using device_span = span<T, memory_space::device>;

/// Takes `std::vector` and its like, and refuses a device container.
template <class T>
using host_span = span<T, memory_space::host>;

BITSPAN_END_NAMESPACE
