// SPDX-License-Identifier: Apache-2.0
//
// Searches, which all stop early. Each looks for the first or the last bit of one value.
#pragma once

#include "../engines/arguments.hpp"
#include "../expressions/operators.hpp"
#include "../views/offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct search_order {
  bool wanted;  // The value of the bit.
  bool backward = false;
  bool when_found = true;  // What a search for a `bool` returns if there is such a bit.
};

/// Sets the bits that hold the wanted value.
struct select_wanted : builtin_op {
  bool wanted;
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word word) const {
    return static_cast<Word>(word ^ filled<Word>(!wanted));
  }
};

/// A hit is the distance of a set bit from the start of the search. `Result` is its position, or a bool.
template <class Result, class Unit, class Source>
struct search_job {
  using result_type = Result;
  Source bits;
  tiling<width<Unit>> tiles;
  search_order order;

  BITSPAN_HOST_DEVICE int64_t lowest_hit(int64_t i) const { return (i - 1) * width<Unit>; }

  template <class Access>
  BITSPAN_HOST_DEVICE int64_t probe(int64_t i) const {
    int64_t start = tiles.start(order.backward ? tiles.count() - 1 - i : i);
    auto const unit = detail::read<Unit, Access>(bits, start);
    int64_t hit = no_limit;
    uint64_t any = 0;
    detail::each_word([&](auto word) { return any |= word, word; }, unit);
    if (any == 0) return hit;
    auto const look_in = [&](auto word) {
      if (word != 0)
        hit = detail::min(hit, from_start(start + (order.backward ? highest_set_bit(word) : lowest_set_bit(word))));
      start = detail::min(start, no_limit - 64) + 64;
      return word;
    };
    detail::each_word(look_in, unit);
    return hit;
  }

  BITSPAN_HOST_DEVICE Result result(int64_t hit) const {
    if constexpr (stl::is_same_v<Result, bool>) {
      return (hit != no_limit) == order.when_found;
    } else {
      return hit == no_limit ? maybe_index{} : maybe_index{from_start(hit)};
    }
  }

  BITSPAN_HOST_DEVICE int64_t from_start(int64_t position) const {
    return order.backward ? tiles.size - 1 - position : position;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class Result, class Unit, class On, class Source>
BITSPAN_HOST_DEVICE auto search_by(On const& on, Source const& source, search_order order) {
  mapped<select_wanted, Source> const bits{{{}, order.wanted}, source};
  tiling<width<Unit>> const tiles{detail::origin(source), source.size()};
  bool is_uniform = traits_of<Source>::is_bitwise;  // With only absent masks one tile tells, however long they are.
  detail::each_input(source, [&](auto view, int) { is_uniform &= view.is_absent(); });
  return on.first_hit(is_uniform ? detail::min<int64_t>(tiles.count(), 1) : tiles.count(),
                      search_job<Result, Unit, mapped<select_wanted, Source>>{bits, tiles, order});
}

template <class Result, class On, class Source>
BITSPAN_HOST_DEVICE auto search(On const& on, Source const& source, search_order order) {
  if constexpr (reads_values<Source>) {
    return detail::search_by<Result, unit_of<Source, typename On::access>>(on, source, order);
  } else {
    if constexpr (On::space == memory_space::device) {  // A small search waits for its edges, so they should be short.
      if (source.size() <= On::small_bits) return detail::search_by<Result, uint64_t>(on, source, order);
    }
    return detail::search_by<Result, vector<4>>(on, source, order);
  }
}

template <class On, class Source>
BITSPAN_HOST_DEVICE auto has_no(On const& on, Source const& source, bool value) {
  search_order order{value};
  order.when_found = false;
  return detail::search<bool>(on, source, order);
}

}  // namespace detail

/// The first position that holds `value`, as a `maybe_index`.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto find_first(On const& on, Mask const& mask, bool value = true) {
  return detail::search<maybe_index>(on, detail::input(on, mask), {value});
}

/// The last position that holds `value`, as a `maybe_index`.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto find_last(On const& on, Mask const& mask, bool value = true) {
  detail::search_order order{value};
  order.backward = true;
  return detail::search<maybe_index>(on, detail::input(on, mask), order);
}

template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto any(On const& on, Mask const& mask) {
  return detail::search<bool>(on, detail::input(on, mask), {true});
}

template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto none(On const& on, Mask const& mask) {
  return detail::has_no(on, detail::input(on, mask), true);
}

/// True for an empty mask.
template <class On, class Mask, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto all(On const& on, Mask const& mask) {
  return detail::has_no(on, detail::input(on, mask), false);
}

/// Whether two masks of one size hold the same bits.
template <class On, class A, class B, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto equal(On const& on, A const& a, B const& b) {
  return bitspan::none(on, detail::input(on, a) ^ detail::input(on, b));
}

BITSPAN_END_NAMESPACE
