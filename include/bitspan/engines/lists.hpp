// SPDX-License-Identifier: Apache-2.0
//
// Lists of views. Given to `device`, a list may itself be in host or in device memory. Host code checks a list that it
// can see. For any other, the kernels test each item and put a harmless one in the place of a bad one. The rows of a
// `bit_matrix` are a list too, which is checked in constant time.
#pragma once

#include "../executors/jobs.hpp"
#include "../views/bit_matrix.hpp"
#include "arguments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class View>
struct mask_list {
  span<View const> items;
  bool is_visible;  // To the calling thread, which can then check the items.

  BITSPAN_HOST_DEVICE int64_t size() const { return items.ssize(); }

  /// Refuses items that `on` cannot reach, and calls `check(i)` for each, if they are visible. Each verb does so once.
  template <class On, class Check>
  BITSPAN_HOST_DEVICE void check_each(On const& on, Check const& check) const {
    for (int64_t i = 0; is_visible && i < items.ssize(); ++i) {
      detail::require_reachable(on, items[i].memory());
      check(i);
    }
  }

  BITSPAN_HOST_DEVICE void require_sizes(int64_t bits) const {
    each_extent([bits](View item) { require_same_size(item.size(), bits); });
  }

  /// `f(view)` for the memory of the masks, as far as the calling thread knows it.
  template <class F>
  BITSPAN_HOST_DEVICE void each_extent(F const& f) const {
    for (int64_t i = 0; is_visible && i < items.ssize(); ++i) f(items[i]);
  }
  /// The memory of the list itself.
  BITSPAN_HOST_DEVICE bit_span<uint8_t const> own_memory() const { return detail::as_byte_view(items); }

  BITSPAN_HOST_DEVICE segment_lengths lengths() const {
    if (!is_visible) return {4 * short_segment, no_limit};
    segment_lengths all{0, 0};
    for (View const& item : items) {  // Absent masks may be so long that their sum would overflow.
      all = {all.average + detail::min(item.size(), int64_t{1} << 36), detail::max(all.longest, item.size())};
    }
    return {all.average / detail::max<int64_t>(items.ssize(), 1), all.longest};
  }
};

template <class Word>
struct row_list {
  static constexpr bool is_visible = true;
  bit_matrix<Word> items;

  BITSPAN_HOST_DEVICE int64_t size() const { return items.rows(); }
  BITSPAN_HOST_DEVICE void require_sizes(int64_t bits) const { require_same_size(items.columns(), bits); }
  template <class F>
  BITSPAN_HOST_DEVICE void each_extent(F const& f) const {
    f(items.bits());
  }
  BITSPAN_HOST_DEVICE bit_span<uint8_t const> own_memory() const { return {}; }
  BITSPAN_HOST_DEVICE segment_lengths lengths() const { return {items.columns(), items.columns()}; }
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
BITSPAN_HOST_DEVICE auto any_list(On const& on, List const& list) {
  mask_list<plain_t<element_of<List const>>> all{{detail::data_of(list), detail::size_of(list)}, true};
  if constexpr (On::space == memory_space::device) {
    all.is_visible = on.is_on_host(space_of<List const>(), all.items.data());
  } else {
    detail::require_reachable(on, space_of<List const>());
    on.sync();  // Other lanes may have written the list.
  }
  return all;
}

template <class On, class List>
BITSPAN_HOST_DEVICE auto input_list(On const& on, List const& list) {
  static_assert(is_contiguous<List const>, "bitspan: expected a mask, or a contiguous container of bit_spans");
  static_assert(is_view<plain_t<element_of<List const>>>,
                "bitspan: expected a list of bit_spans; view words as bit_span{words, begin_bit, end_bit}");
  return detail::any_list(on, list);
}

/// A list or a matrix, all of whose masks `on` can reach.
template <class On, class Rows>
BITSPAN_HOST_DEVICE auto input_rows(On const& on, Rows const& rows) {
  if constexpr (is_bit_matrix<Rows>) {
    detail::require_reachable(on, rows.bits().memory());
    return row_list<stl::remove_pointer_t<decltype(rows.bits().words())>>{rows};
  } else {
    auto const list = detail::input_list(on, rows);
    list.check_each(on, [](int64_t) {});
    return list;
  }
}

template <class On, class Rows>
BITSPAN_HOST_DEVICE auto output_rows(On const& on, Rows const& rows) {
  auto const all = detail::input_rows(on, rows);
  all.each_extent([&](auto bits) { detail::output(on, bits); });
  return all;
}

/// Whether a kernel of `device` may follow an item of a list that the host has not seen.
template <class View>
BITSPAN_HOST_DEVICE bool is_for_gpu(View const& item) {
  return item.memory() != memory_space::host;
}

/// Inside a user's kernel any array counts as host memory, so only `device` goes by an item's memory space.
template <memory_space Space, class View>
BITSPAN_HOST_DEVICE bool can_reach(View const& item) {
  return Space != memory_space::device || detail::is_for_gpu(item);
}

/// Calls `check(list)` on a host copy of a list in device memory, in which a kernel found a mistake. That throws with
/// the usual message.
template <class Device, class View, class Check>
void explain_mistake(Device const& gpu, mask_list<View> list, Check const& check) {
  auto const items = gpu.download(list.items);
  check(mask_list<View>{items, true});
  fail("bitspan: the list changed during the call");
}

/// A list in device memory, with its copy if it was not there before.
template <class On, class View>
struct placed_list {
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

/// The `items` of the result are where the executor can read them, for the calls that are made while it lives.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class List>
BITSPAN_HOST_DEVICE auto place_list([[maybe_unused]] On const& on, List const& list) {
  if constexpr (On::space == memory_space::device && !is_bit_matrix<decltype(list.items)>) {
    return placed_list<On, typename decltype(list.items)::value_type>{on, list};
  } else {
    return list;
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
