// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE

/// Copies bits from any offset and word type to any other.
template <class On, class In, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto copy(On const& on, In const& in, Out&& out) {
  auto from = detail::input(on, in);
  auto to = detail::output(on, out);
  detail::require_parallel(from, to);
  if constexpr (On::is_serial && !detail::in_kernel && !detail::is_counted<detail::plain_t<Out>>) {
    // No loop of ours beats the C library on bytes that need no shift and stay in the cache.
    if (!from.is_absent() && to.size() >= 512 && to.size() < detail::streaming_bits &&
        detail::phase(from, 0, 8) == detail::phase(to, 0, 8)) {
      detail::tiling<detail::width<typename decltype(to)::word_type>> const words{to};
      int64_t const begin = words.start(words.lead != 0);
      int64_t const end = words.start(words.tile_of(to.size()));
      __builtin_memmove(&detail::unit_at<uint8_t>(to, begin, 0), &detail::unit_at<uint8_t>(from, begin, 0),
                        static_cast<size_t>(end - begin) / 8);
      if (begin > 0) to.store(0, from.template word<uint64_t>(0), begin);
      if (end < to.size()) to.store(end, from.template word<uint64_t>(end));
      return;
    }
  }
  return detail::write<Out>(on, to, detail::bits_source<typename decltype(from)::word_type>{from}, 256);
}

BITSPAN_END_NAMESPACE
