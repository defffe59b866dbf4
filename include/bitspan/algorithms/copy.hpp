// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class On, class In, class Word>
BITSPAN_HOST_DEVICE void copy_slice(On const& on, bit_span<In const> in, bit_span<Word> out, int64_t begin,
                                    int64_t end) {
  detail::write<void>(on, out.slice(begin, end), bits_source<In>{in.slice(begin, end)}, 256);
}

}  // namespace detail

/// Copies bits from any offset and word type to any other.
template <class On, class In, class Out>
BITSPAN_HOST_DEVICE auto copy(On const& on, In const& in, Out&& out) {
  auto const from = detail::input(on, in);
  auto const to = detail::output(on, out);
  detail::require_parallel(from, to);
  if constexpr (On::is_serial && !detail::in_kernel && !detail::is_counted<detail::plain_t<Out>>) {
    // No loop of ours beats the C library on bytes that need no shift.
    if (!from.is_absent() && to.size() >= 512 && detail::phase(from, 0, 8) == detail::phase(to, 0, 8)) {
      detail::tiling<64> const tiles{to};
      int64_t const begin = tiles.begin(1);
      int64_t const end = tiles.start(tiles.tile_of(to.size()));
      detail::copy_slice(on, from, to, 0, begin);
      __builtin_memmove(&detail::unit_at<uint8_t>(to, begin, 0), &detail::unit_at<uint8_t>(from, begin, 0),
                        static_cast<size_t>(end - begin) / 8);
      return detail::copy_slice(on, from, to, end, to.size());
    }
  }
  return detail::write<Out>(on, to, detail::bits_source<typename decltype(from)::word_type>{from}, 256);
}

BITSPAN_END_NAMESPACE
