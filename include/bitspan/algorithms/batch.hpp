// SPDX-License-Identifier: Apache-2.0
//
// One call on each view of a list or each row of a `bit_matrix`, in a fixed number of launches. A bad item of a list in
// device memory counts as empty.
#pragma once

#include "../engines/destinations.hpp"
#include "../engines/lists.hpp"
#include "../engines/segments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <memory_space Space, class T, class Masks>
struct count_each_job : summarising_job<summary::count, T> {
  using view = typename Masks::value_type;
  Masks masks;

  BITSPAN_HOST_DEVICE view item(int64_t i) const { return detail::can_reach<Space>(masks[i]) ? masks[i] : view{}; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, view bits, int64_t begin, int64_t end) const {
    return detail::count_bits(group, detail::source_of(bits).slice(begin, end));
  }
};

template <memory_space Space, class Masks>
struct fill_each_job : segmented_job {
  using view = typename Masks::value_type;
  Masks masks;
  bool value;

  BITSPAN_HOST_DEVICE view item(int64_t i) const {
    return detail::can_reach<Space>(masks[i]) && !masks[i].is_absent() ? masks[i] : view{};
  }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, view out, int64_t begin, int64_t end) const {
    detail::write_shared(group, constant{end - begin, value}, out, begin);
    return 0;
  }
};

template <memory_space Space, class Sources, class Destinations>
struct copy_each_job : segmented_job {
  struct pair {
    typename Sources::value_type in;
    typename Destinations::value_type out;
    BITSPAN_HOST_DEVICE int64_t size() const { return out.size(); }
  };
  Sources sources;
  Destinations destinations;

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

template <class From, class To>
BITSPAN_HOST_DEVICE void check_pairs(From const& from, To const& to) {
  require_same_size(from.size(), to.size());
  if constexpr (is_bit_matrix<decltype(from.items)> && is_bit_matrix<decltype(to.items)>) {
    from.require_sizes(to.items.columns());
    if (from.items.pitch() != to.items.pitch()) detail::require_apart(to.items.bits(), from.items.bits());
    detail::require_identical_or_apart(to.items.bits(), from.items.bits());
  } else {
    for (int64_t i = 0; from.is_visible && to.is_visible && i < to.size(); ++i) {
      require_same_size(from.items[i].size(), to.items[i].size());
      detail::require_identical_or_apart(to.items[i], from.items[i]);
    }
    detail::require_lists_apart</*InPlace=*/true>(to, from);
  }
}

}  // namespace detail

/// `counts[i] = count(masks[i])`, as 64-bit integers, or 32-bit ones for a matrix whose rows are short enough.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks, class Counts, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void count_each(On const& on, Masks const& masks, Counts&& counts) {
  auto const list = detail::input_rows(on, masks);
  auto const to = detail::output_values(on, counts);
  using T = typename decltype(to)::value_type;
  if constexpr (detail::is_bit_matrix<Masks>) {
    detail::require(masks.columns() <= detail::largest<T>, "bitspan: rows of %lld bits need wider counts than of %lld",
                    masks.columns(), detail::width<T>);
  } else {
    static_assert(sizeof(T) == 8, "bitspan: count_each writes 64-bit counts");
  }
  detail::require_same_size(list.size(), to.ssize());
  detail::require_apart(to, list.own_memory());
  list.each_extent([to](auto bits) { detail::require_apart(to, bits); });
  auto const placed = detail::place_list(on, list);
  on.segmented(to.ssize(), list.lengths(),
               detail::count_each_job<On::space, T, decltype(list.items)>{{{}, to}, placed.items});
}

/// `fill(masks[i], value)` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Masks, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void fill_each(On const& on, Masks const& masks, bool value) {
  auto const list = detail::output_rows(on, masks);
  auto const placed = detail::place_list(on, list);
  on.segmented(list.size(), list.lengths(),
               detail::fill_each_job<On::space, decltype(list.items)>{{}, placed.items, value});
}

/// `copy(sources[i], destinations[i])` for each `i`.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Sources, class Destinations, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void copy_each(On const& on, Sources const& sources, Destinations const& destinations) {
  auto const from = detail::input_rows(on, sources);
  auto const to = detail::output_rows(on, destinations);
  detail::check_pairs(from, to);
  auto const placed_from = detail::place_list(on, from);
  auto const placed_to = detail::place_list(on, to);
  using Job = detail::copy_each_job<On::space, decltype(from.items), decltype(to.items)>;
  on.segmented(to.size(), to.lengths(), Job{{}, placed_from.items, placed_to.items});
}

BITSPAN_END_NAMESPACE
