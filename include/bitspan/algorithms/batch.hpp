// SPDX-License-Identifier: Apache-2.0
//
// One call on each view of a list, in a fixed number of launches. A bad item of a list in device memory counts as
// empty.
#pragma once

#include "../engines/lists.hpp"
#include "../engines/segments.hpp"
#include "../engines/sweep.hpp"

#ifndef __CUDACC_RTC__
#include <algorithm>
#include <vector>
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Inside a user's kernel any array counts as host memory, so only `device` goes by an item's memory space.
template <memory_space Space, class View>
BITSPAN_HOST_DEVICE bool can_reach(View item) {
  return Space != memory_space::device || detail::is_for_gpu(item);
}

template <memory_space Space, class T, class View>
struct count_each_job : summarising_job<summary::count, T> {
  span<View const> masks;

  BITSPAN_HOST_DEVICE View item(int64_t i) const { return detail::can_reach<Space>(masks[i]) ? masks[i] : View{}; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, View bits, int64_t begin, int64_t end) const {
    return detail::count_bits(group, detail::source_of(bits).slice(begin, end));
  }
};

template <memory_space Space, class View>
struct fill_each_job : segmented_job {
  span<View const> masks;
  bool value;

  BITSPAN_HOST_DEVICE View item(int64_t i) const {
    return detail::can_reach<Space>(masks[i]) && !masks[i].is_absent() ? masks[i] : View{};
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, View out, int64_t begin, int64_t end) const {
    detail::write_shared(group, constant{end - begin, value}, out, begin);
    return 0;
  }
};

template <memory_space Space, class In, class Out>
struct copy_each_job : segmented_job {
  struct pair {
    In in;
    Out out;
    BITSPAN_HOST_DEVICE int64_t size() const { return out.size(); }
  };
  span<In const> sources;
  span<Out const> destinations;

  BITSPAN_HOST_DEVICE pair item(int64_t i) const {
    pair const both{sources[i], destinations[i]};
    bool const is_good = detail::can_reach<Space>(both.in) && detail::can_reach<Space>(both.out) &&
                         !both.out.is_absent() && both.in.size() == both.out.size() &&
                         detail::are_identical_or_apart(both.in, both.out);
    return is_good ? both : pair{};
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, pair both, int64_t begin, int64_t end) const {
    detail::write_shared(group, detail::source_of(both.in).slice(begin, end), both.out, begin);
    return 0;
  }
};

/// Refuses destinations that overlap each other, or the source of another pair. It sorts only what is out of order.
template <class In, class Out>
BITSPAN_HOST_DEVICE void require_pairs_apart([[maybe_unused]] span<In const> sources,
                                             [[maybe_unused]] span<Out const> destinations) {
#if !defined(__CUDA_ARCH__) && !defined(__CUDACC_RTC__)
  auto const is_before = [](Out a, Out b) { return detail::bit_address(a) < detail::bit_address(b); };
  std::vector<Out> sorted;
  sorted.reserve(destinations.size());
  std::copy_if(destinations.begin(), destinations.end(), std::back_inserter(sorted),
               [](Out out) { return !out.empty(); });
  if (!std::is_sorted(sorted.begin(), sorted.end(), is_before)) std::sort(sorted.begin(), sorted.end(), is_before);
  for (size_t i = 1; i < sorted.size(); ++i)
    require(detail::are_apart(sorted[i - 1], sorted[i]), "bitspan: two destinations of the batch overlap");
  for (int64_t i = 0; i < sources.ssize(); ++i) {
    uint64_t const begin = detail::bit_address(sources[i]);
    if (begin == detail::bit_address(destinations[i])) continue;  // In place, so it is its own destination's alone.
    auto const next = std::partition_point(sorted.begin(), sorted.end(),
                                           [begin](Out out) { return detail::bit_address(out, out.size()) <= begin; });
    if (next != sorted.end()) detail::require_apart(*next, sources[i]);
  }
#endif
}

}  // namespace detail

/// `counts[i] = count(masks[i])`, as 64-bit integers.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks, class Counts, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void count_each(On const& on, Masks const& masks, Counts&& counts) {
  auto const list = detail::input_list(on, masks);
  auto const to = detail::output_values(on, counts);
  using T = typename decltype(to)::value_type;
  using View = typename decltype(list.items)::value_type;
  static_assert(sizeof(T) == 8, "bitspan: count_each writes 64-bit counts");
  detail::require_same_size(list.items.ssize(), to.ssize());
  detail::require_apart(to, list.items);
  list.check_each(on, [&](int64_t i) { detail::require_apart(to, list.items[i]); });
  detail::placed_list<On, View> const placed{on, list};
  on.segmented(to.ssize(), list.lengths(), detail::count_each_job<On::space, T, View>{{{}, to}, placed.items});
}

/// `fill(masks[i], value)` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void fill_each(On const& on, Masks const& masks, bool value) {
  auto const list = detail::output_list(on, masks);
  using View = typename decltype(list.items)::value_type;
  detail::placed_list<On, View> const placed{on, list};
  on.segmented(list.items.ssize(), list.lengths(), detail::fill_each_job<On::space, View>{{}, placed.items, value});
}

/// `copy(sources[i], destinations[i])` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Sources, class Destinations, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void copy_each(On const& on, Sources const& sources, Destinations const& destinations) {
  auto const from = detail::input_list(on, sources);
  auto const to = detail::output_list(on, destinations);
  using In = typename decltype(from.items)::value_type;
  using Out = typename decltype(to.items)::value_type;
  detail::require_same_size(from.items.ssize(), to.items.ssize());
  from.check_each(on, [&](int64_t i) {
    if (!to.is_visible) return;
    detail::require_same_size(from.items[i].size(), to.items[i].size());
    detail::require_identical_or_apart(to.items[i], from.items[i]);
  });
  if (to.is_visible) detail::require_pairs_apart(from.items.first(from.is_visible ? from.items.size() : 0), to.items);
  detail::placed_list<On, In> const placed_sources{on, from};
  detail::placed_list<On, Out> const placed_destinations{on, to};
  on.segmented(to.items.ssize(), to.lengths(),
               detail::copy_each_job<On::space, In, Out>{{}, placed_sources.items, placed_destinations.items});
}

BITSPAN_END_NAMESPACE
