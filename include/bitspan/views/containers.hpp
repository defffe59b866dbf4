// SPDX-License-Identifier: Apache-2.0
//
// The elements and the memory space of a contiguous container, found without including its header.
#pragma once

#include "checks.hpp"

BITSPAN_BEGIN_NAMESPACE

/// Who can reach some memory. `any` is taken on trust: a raw pointer, a plain span, or managed memory.
enum class memory_space : uint8_t { any, host, device };

namespace detail {

/// A constructor's size or position. It takes any integer, so that `{words, 0, values.size()}` does not narrow.
struct integer {
  int64_t value;

  template <class T, stl::enable_if_t<stl::is_convertible_v<T, int64_t> && !stl::is_floating_point_v<T>, int> = 0>
  BITSPAN_HOST_DEVICE constexpr integer(T from) : value{static_cast<int64_t>(from)} {}
  BITSPAN_HOST_DEVICE constexpr operator int64_t() const { return value; }
};

template <class Void, template <class> class Expression, class T>
inline constexpr bool detected = false;
template <template <class> class Expression, class T>
inline constexpr bool detected<stl::void_t<Expression<T>>, Expression, T> = true;

/// Whether `Expression<T>` is well formed.
template <template <class> class Expression, class T>
inline constexpr bool has = detected<void, Expression, T>;

template <class T>
using data_and_size = decltype(declval<T&>().size(), declval<T&>().data());
template <class T>
using wrapped_data = decltype(declval<T&>().data().get());  // Thrust's pointers
template <class T>
using own_stream = decltype(declval<T&>().stream());  // RMM's containers
template <class T>
using view_extent = decltype(plain_t<T>::extent);  // Every span type
template <class T>
using stated_space = decltype(plain_t<T>::space);  // Our own types

template <class Container>
inline constexpr bool is_contiguous = stl::is_array_v<plain_t<Container>> || has<data_and_size, Container>;

/// Whether the elements outlive a `Container&&`, so that a view of them may be kept.
template <class Container>
inline constexpr bool is_borrowed = stl::is_lvalue_reference_v<Container> || has<view_extent, Container>;

BITSPAN_CALLS_EITHER_SIDE
template <class Container>
BITSPAN_HOST_DEVICE constexpr auto data_of(Container& container) {
  if constexpr (stl::is_array_v<Container>) {
    return &container[0];
  } else if constexpr (has<wrapped_data, Container>) {
    return container.data().get();
  } else {
    return container.data();
  }
}

BITSPAN_CALLS_EITHER_SIDE
template <class Container>
BITSPAN_HOST_DEVICE constexpr size_t size_of(Container& container) {
  if constexpr (stl::is_array_v<Container>) {
    return stl::extent_v<Container>;
  } else {
    return static_cast<size_t>(container.size());
  }
}

template <class Container>
using element_of = stl::remove_pointer_t<decltype(detail::data_of(declval<Container&>()))>;

template <class Container>
BITSPAN_HOST_DEVICE constexpr memory_space space_of() {
  if constexpr (has<stated_space, Container>) {
    return plain_t<Container>::space;
  } else if constexpr (has<view_extent, Container>) {
    return memory_space::any;
  } else if constexpr (has<wrapped_data, Container>) {
    // Thrust hands the host a real reference only to memory that both sides can reach.
    return stl::is_reference_v<decltype(*declval<Container&>().data())> ? memory_space::any : memory_space::device;
  } else {
    return has<own_stream, Container> ? memory_space::device : memory_space::host;
  }
}

BITSPAN_HOST_DEVICE constexpr bool compatible(memory_space a, memory_space b) {
  return a == b || a == memory_space::any || b == memory_space::any;
}

/// Whether a view of `T` in `Space` may be made of a `Container&&`.
template <class Container, class T, memory_space Space>
BITSPAN_HOST_DEVICE constexpr bool is_viewable() {
  if constexpr (is_contiguous<Container> && is_borrowed<Container>) {
    // An array lies wherever it is declared: on the host's stack, or in a kernel's shared memory.
    return stl::is_convertible_v<element_of<Container>(*)[], T(*)[]> &&
           (stl::is_array_v<plain_t<Container>> || compatible(space_of<Container>(), Space));
  } else {
    return false;
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
