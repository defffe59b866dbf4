// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// No loop of ours beats the C library on bytes that need no shift and stay in the cache. Says whether they were such.
template <class Access, class In, class Word>
BITSPAN_HOST_DEVICE bool copy_by_memmove(bit_span<In const> from, bit_span<Word> to) {
  if (from.is_absent() || to.size() < 512 || to.size() >= streaming_bits || phase(from, 0, 8) != phase(to, 0, 8))
    return false;
  cut<width<Word>> const pieces{detail::bit_address(to), to.size(), 0, width<Word>, width<Word>};
  int64_t const begin = pieces.inside_begin;
  int64_t const end = begin + pieces.inside_size;
  __builtin_memmove(&detail::unit_at<uint8_t, Access>(to, begin, 0), &detail::unit_at<uint8_t, Access>(from, begin, 0),
                    static_cast<size_t>(pieces.inside_size) / 8);
  if (begin > 0) to.store(0, from.template word<uint64_t>(0), begin);
  if (end < to.size()) to.store(end, from.template word<uint64_t>(end));
  return true;
}

}  // namespace detail

/// Stores a mask or an expression, from any offsets and word types to any other.
template <class On, class In, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto copy(On const& on, In const& in, Out&& out) {
  auto from = detail::input(on, in);
  auto to = detail::output(on, out);
  detail::require_same_size(from.size(), to.size());
  detail::require_identical_or_apart(to, from);
  if constexpr (!On::access::is_gpu && detail::is_view<decltype(from)> && !detail::is_counted<Out>) {
    if (detail::copy_by_memmove<typename On::access>(from, to)) return;
  }
  return detail::write_bits<detail::is_counted<Out>>(on, from, to);
}

BITSPAN_END_NAMESPACE
