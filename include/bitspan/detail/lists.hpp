// SPDX-License-Identifier: Apache-2.0
//
// Lists of views. Given to `device`, a list may itself be in host or in device memory.
#pragma once

#include "../executors/group.hpp"
#include "arguments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class View>
struct mask_list {
  span<View const> items;
  bool is_visible;  // To the calling thread, which can then check the items.

  /// Refuses items that `on` cannot reach, and calls `check(i)` for each, if they are visible. Each verb does so once.
  template <class On, class Check>
  BITSPAN_HOST_DEVICE void check_each(On const& on, Check const& check) const {
    for (int64_t i = 0; is_visible && i < items.ssize(); ++i) {
      detail::require_reachable(on, items[i].memory());
      check(i);
    }
  }

  BITSPAN_HOST_DEVICE ragged_shape shape() const {
    if (!is_visible) return {4 * short_item, no_limit};
    ragged_shape shape{0, 0};
    for (View const& item : items) shape = {shape.average + item.size(), detail::max(shape.longest, item.size())};
    return {shape.average / detail::max<int64_t>(items.ssize(), 1), shape.longest};
  }
};

/// A copy of a short list, which a kernel gets as its argument. That saves the launch of an upload.
template <class T, int Capacity>
struct carried_list {
  using value_type = T;
  static constexpr int capacity = Capacity;
  int64_t size;
  T items[Capacity]{};

  BITSPAN_HOST_DEVICE explicit carried_list(int64_t n) : size{n} {}
  BITSPAN_HOST_DEVICE explicit carried_list(span<T const> list) : size{list.ssize()} {
    for (int64_t i = 0; i < size; ++i) span{items}[i] = list[i];
  }
  BITSPAN_HOST_DEVICE int64_t ssize() const { return size; }
  BITSPAN_HOST_DEVICE T const& operator[](int64_t i) const {
    check_index(i, size);
    return items[i];
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class List>
BITSPAN_HOST_DEVICE auto input_list(On const& on, List const& list) {
  static_assert(is_contiguous<List const>, "bitspan: expected a mask, or a contiguous container of bit_spans");
  using View = plain_t<element_of<List const>>;
  static_assert(has<bit_range, View>,
                "bitspan: expected a list of bit_spans; view words as bit_span{words, begin_bit, end_bit}");
  mask_list<View> all{{detail::data_of(list), detail::size_of(list)}, true};
  if constexpr (On::space == memory_space::device) {
    all.is_visible = on.is_on_host(space_of<List const>(), all.items.data());
  } else {
    detail::require_reachable(on, space_of<List const>());
  }
  return all;
}

template <class On, class List>
BITSPAN_HOST_DEVICE auto output_list(On const& on, List const& list) {
  auto const all = detail::input_list(on, list);
  all.check_each(on, [&](int64_t i) { detail::shared_output(on, all.items[i]); });
  return all;
}

/// The list where the executor can read it. `which` tells apart the two lists of one call.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class View>
BITSPAN_HOST_DEVICE span<View const> place([[maybe_unused]] On const& on, mask_list<View> list,
                                           [[maybe_unused]] int which = 0) {
  if constexpr (On::space == memory_space::device) {
    if (list.is_visible) {
      auto const both = on.list_space(list.items.ssize());
      auto const half = both.subspan(which * both.ssize() / 2, list.items.size_bytes() / 8);
      on.upload(half, [&](void* to) { __builtin_memcpy(to, list.items.data(), list.items.size_bytes()); });
      return {reinterpret_cast<View const*>(half.data()), list.items.size()};
    }
  }
  return list.items;
}

}  // namespace detail
BITSPAN_END_NAMESPACE
