// SPDX-License-Identifier: Apache-2.0
//
// One call on each view of a list, in a fixed number of launches. Destinations must not overlap each other or a source.
#pragma once

#include "../detail/lists.hpp"
#include "copy.hpp"
#include "segments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T, class View>
struct count_each_job : summaries<summary::count, T> {
  span<View const> masks;

  BITSPAN_HOST_DEVICE View item(int64_t i) const { return masks[i]; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, View bits, int64_t begin, int64_t end) const {
    return bitspan::count(group, bits.slice(begin, end));
  }
};

template <class View>
struct fill_each_job : no_summaries {
  span<View const> masks;
  bool value;

  BITSPAN_HOST_DEVICE View item(int64_t i) const { return masks[i]; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, View out, int64_t begin, int64_t end) const {
    if (!out.is_absent()) bitspan::fill(group, out.slice(begin, end), value);
    return 0;
  }
};

template <class In, class Out>
struct copy_each_job : no_summaries {
  struct pair {
    In in;
    Out out;
    BITSPAN_HOST_DEVICE int64_t size() const { return out.is_absent() ? 0 : detail::min(in.size(), out.size()); }
  };
  span<In const> sources;
  span<Out const> destinations;

  BITSPAN_HOST_DEVICE pair item(int64_t i) const {
    require_same_size(sources[i].size(), destinations[i].size());
    return {sources[i], destinations[i]};
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, pair both, int64_t begin, int64_t end) const {
    bitspan::copy(group, both.in.slice(begin, end), both.out.slice(begin, end));
    return 0;
  }
};

}  // namespace detail

/// `counts[i] = count(masks[i])`, as 64-bit integers.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks, class Counts>
BITSPAN_HOST_DEVICE void count_each(On const& on, Masks const& masks, Counts&& counts) {
  auto const list = detail::input_list(on, masks);
  auto const to = detail::output_values(on, counts);
  using T = typename decltype(to)::value_type;
  static_assert(sizeof(T) == 8, "bitspan: count_each writes 64-bit counts");
  detail::require_same_size(list.items.ssize(), to.ssize());
  list.check_each(on, [&](int64_t i) { detail::require_apart(list.items[i], to); });
  using Job = detail::count_each_job<T, typename decltype(list.items)::value_type>;
  on.ragged(to.ssize(), list.shape(), Job{{to}, detail::place(on, list)});
}

/// `fill(masks[i], value)` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks>
BITSPAN_HOST_DEVICE void fill_each(On const& on, Masks const& masks, bool value) {
  auto const list = detail::output_list(on, masks);
  using Job = detail::fill_each_job<typename decltype(list.items)::value_type>;
  on.ragged(list.items.ssize(), list.shape(), Job{{}, detail::place(on, list), value});
}

/// `copy(sources[i], destinations[i])` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Sources, class Destinations>
BITSPAN_HOST_DEVICE void copy_each(On const& on, Sources const& sources, Destinations const& destinations) {
  auto const from = detail::input_list(on, sources);
  auto const to = detail::output_list(on, destinations);
  detail::require_same_size(from.items.ssize(), to.items.ssize());
  from.check_each(on, [&](int64_t i) {
    if (to.is_visible) detail::require_parallel(from.items[i], to.items[i]);
  });
  using Job = detail::copy_each_job<typename decltype(from.items)::value_type, typename decltype(to.items)::value_type>;
  on.ragged(to.items.ssize(), to.shape(), Job{{}, detail::place(on, from, 0), detail::place(on, to, 1)});
}

BITSPAN_END_NAMESPACE
