// SPDX-License-Identifier: Apache-2.0
//
// Lists of views. Given to `device`, a list may itself be in host or in device memory. Host code checks a list that it
// can see. For any other, the kernels test each item and put a harmless one in the place of a bad one.
#pragma once

#include "../executors/jobs.hpp"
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

  BITSPAN_HOST_DEVICE segment_lengths lengths() const {
    if (!is_visible) return {4 * short_segment, no_limit};
    segment_lengths all{0, 0};
    for (View const& item : items) {  // Absent masks may be so long that their sum would overflow.
      all = {all.average + detail::min(item.size(), int64_t{1} << 36), detail::max(all.longest, item.size())};
    }
    return {all.average / detail::max<int64_t>(items.ssize(), 1), all.longest};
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
  static_assert(is_view<View>,
                "bitspan: expected a list of bit_spans; view words as bit_span{words, begin_bit, end_bit}");
  mask_list<View> all{{detail::data_of(list), detail::size_of(list)}, true};
  if constexpr (On::space == memory_space::device) {
    all.is_visible = on.is_on_host(space_of<List const>(), all.items.data());
  } else {
    detail::require_reachable(on, space_of<List const>());
    on.sync();  // Other lanes may have written the list.
  }
  return all;
}

template <class On, class List>
BITSPAN_HOST_DEVICE auto output_list(On const& on, List const& list) {
  auto const all = detail::input_list(on, list);
  all.check_each(on, [&](int64_t i) { detail::output(on, all.items[i]); });
  return all;
}

/// Whether a kernel of `device` may follow an item of a list that the host has not seen.
template <class View>
BITSPAN_HOST_DEVICE bool is_for_gpu(View item) {
  return item.memory() != memory_space::host;
}

/// Calls `check(list)` on a host copy of a list in device memory, in which a kernel found a mistake. That throws with
/// the usual message.
template <class Device, class View, class Check>
void explain_mistake(Device const& gpu, mask_list<View> list, Check const& check) {
  auto const items = gpu.download(list.items);
  check(mask_list<View>{items, true});
  fail("bitspan: the list changed during the call");
}

/// A list where the executor can read it, for the calls that are made while this lives.
template <class On, class View, bool OnDevice = On::space == memory_space::device>
struct placed_list {
  span<View const> items;

  BITSPAN_HOST_DEVICE placed_list(On const&, mask_list<View> list) : items{list.items} {}
};

template <class On, class View>
struct placed_list<On, View, true> {
  decltype(declval<On const&>().template list_space<View>(0)) copy;
  span<View const> items;

  placed_list(On const& gpu, mask_list<View> list)
      : copy{gpu.template upload<View>(list.is_visible ? list.items.ssize() : 0,
                                       [list](span<View> to) {
                                         if (!to.empty())
                                           __builtin_memcpy(to.data(), list.items.data(), to.size_bytes());
                                       })},
        items{list.is_visible ? span<View const>{copy.items()} : list.items} {}
  ~placed_list() {}  // With `= default`, nvcc would compile it for kernels.
};

}  // namespace detail
BITSPAN_END_NAMESPACE
