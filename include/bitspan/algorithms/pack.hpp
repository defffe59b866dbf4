// SPDX-License-Identifier: Apache-2.0
//
// Bits from predicates, votes and bools.
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Word, class Predicate>
struct pack_if_job {
  bit_span<Word> out;
  Predicate predicate;

  template <class Lanes>
  BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    using Slot = slot_for<Word>;
    int64_t ones = 0;
    lanes.template each_ballot<Slot>(tiling<width<Slot>>{out}, predicate, [&](int64_t start, Slot word) {
      detail::write_tile(out, start, word);
      ones += bitspan::popcount(word);
    });
    return ones;
  }
};

struct bools_source {
  using unit = slot_for<uint32_t>;
  static constexpr int batch = 1;
  static constexpr int margin = reach<chunk> / 8;
  span<uint8_t const> bools;

  template <class Unit, known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return detail::read_flags<Unit>(detail::as_bits(bools), 8 * position, index);
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    if constexpr (!in_kernel) {
      int64_t const first = detail::min(begin, bools.ssize() - width<Slot>);
      if (first >= 0) return inner<Slot, known::nothing>(first, 0) >> (begin - first);
    }
    Slot word = 0;
    auto const part = bools.slice(begin, end);
    for (int i = 0; i < width<Slot>; ++i) word |= Slot{i < static_cast<int>(part.size()) && part[i] != 0} << i;
    return word;
  }
};

template <class T>
BITSPAN_HOST_DEVICE auto as_bytes(span<T> values) {
  static_assert(sizeof(T) == 1, "bitspan: expected bools or other one-byte elements; pack_if takes any others");
  return span{detail::as_bits(values).words(), values.size()};
}

}  // namespace detail

/// `out[i] = predicate(i)`. The predicate is called once for each position, in any order.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Out, class Predicate, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack_if(On const& on, Out&& out, Predicate const& predicate) {
  auto to = detail::output(on, out);
  using Job = detail::pack_if_job<typename decltype(to)::word_type, decltype(on.template callable<bool>(predicate))>;
  return detail::run_writer<Out>(on, detail::lanes_for(to.size(), 16), Job{to, on.template callable<bool>(predicate)});
}

/// `out[i] = bools[i] != 0`.
template <class On, class Bools, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack(On const& on, Bools const& bools, Out&& out) {
  auto from = detail::as_bytes(detail::input_values(on, bools));
  auto to = detail::output(on, out);
  detail::require_same_size(from.ssize(), to.size());
  detail::require_apart(from, to);
  return detail::write<Out>(on, to, detail::bools_source{from}, 32);
}

/// Inside a kernel: `out[position + r]` becomes the vote of lane `r`, unless that is past the end. Every lane of the
/// group calls it with the same `position`. Other groups may store next to it meanwhile. It does not sync.
template <class Group, class Out, detail::if_executor<Group> = 0>
BITSPAN_HOST_DEVICE void store_ballot(Group group, Out&& out, int64_t position, bool vote) {
  auto to = detail::shared_output(group, out);
  auto const warp = group.subgroup();
  uint32_t const votes = warp.ballot(vote);
  int64_t const first = position + (group.rank() - warp.rank());
  if (!Group::is_serial && sizeof(*to.words()) == 4 && detail::phase(to, first, 32) == 0 && first <= to.size() - 32) {
    if (warp.rank() == 0) detail::store_aligned(to, first, 0, votes);
  } else if (warp.rank() == 0) {
    to.store(first, votes, warp.size());
  }
}

BITSPAN_END_NAMESPACE
