// SPDX-License-Identifier: Apache-2.0
//
// Loading several neighbouring fields of a `packed_span` at once, out of windows of 64 bits.
#pragma once

#include "../views/packed_span.hpp"
#include "memory.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The bits that the view must have on both sides of the fields that are loaded so. A window may begin in the last of
/// them, and takes one more word.
inline constexpr int field_halo = 64 + 32;

/// The 64 bits from `offset` past `position` on. The first is the lowest of the result, or with `msb_first`, the
/// highest.
template <class Access, class Word, class Order>
BITSPAN_HOST_DEVICE uint64_t load_window(packed_span<Word, Order> fields, int64_t position, int offset) {
  using Present = knowing<Access, known::present>;
  if constexpr (Access::is_gpu) {  // Neighbouring windows share all their 64-bit arithmetic.
    int const lead = detail::phase(fields.bits(), position, 32);
    auto const at = static_cast<unsigned>(lead + offset);
    auto const shift = static_cast<int>(at % 32);
    uint32_t words[3];
    BITSPAN_UNROLL
    for (int k = 0; k < 3; ++k) {
      words[k] = detail::load_aligned<uint32_t, Access>(fields.bits(), position - lead, int64_t{at / 32} + k);
      if (fields.is_msb_first) words[k] = pick_bytes(words[k], 0, 0x0123);
    }
    if (fields.is_msb_first)
      return uint64_t{funnel_shift_up(words[1], words[0], shift)} << 32 | funnel_shift_up(words[2], words[1], shift);
    return uint64_t{funnel_shift(words[1], words[2], shift)} << 32 | funnel_shift(words[0], words[1], shift);
  } else if constexpr (stl::is_same_v<Order, lsb_first>) {
    return detail::load_shifted<uint64_t, Present>(fields.bits(), position + offset, 0);
  } else {
    int const skip = detail::phase(fields.bits(), position + offset, 8);
    int64_t const byte = position + offset - skip;
    return reverse_bytes(detail::load_aligned<uint64_t, Access>(fields.bits(), byte)) << skip |
           uint64_t{detail::load_aligned<uint8_t, Access>(fields.bits(), byte, 8)} >> (8 - skip);
  }
}

/// Calls `f` with a constant: how many fields of this width, up to `Most`, come out of one window.
template <int Most, class F>
BITSPAN_HOST_DEVICE auto with_fields_per_window(int width, F const& f) {
  if constexpr (Most > 1) {
    if (width * Most > 64) return detail::with_fields_per_window<Most / 2>(width, f);
  }
  return f(stl::integral_constant<int, Most>{});
}

/// `use(k, fields[first + k])` for each `k` below `Count`. They have a `field_halo` on both sides, and a width above 0.
template <int Count, int PerWindow, class Access, class Word, class Order, class Use>
BITSPAN_HOST_DEVICE void load_fields(packed_span<Word, Order> fields, int64_t first, Use const& use) {
  using Field = stl::conditional_t<PerWindow == 1, uint64_t, uint32_t>;  // A GPU computes on 32 bits.
  int const width = fields.width();
  auto const all = set_least_significant_bits<Field>(width);
  BITSPAN_UNROLL
  for (int done = 0; done < Count; done += PerWindow) {
    uint64_t const window = detail::load_window<Access>(fields, first * width, done * width);
    BITSPAN_UNROLL
    for (int k = 0; k < PerWindow; ++k)
      use(done + k, static_cast<Field>(window >> (fields.is_msb_first ? 64 - (k + 1) * width : k * width)) & all);
  }
}

/// The memory of the fields, for checks of overlap. With `msb_first` that is whole bytes.
template <class Word, class Order>
BITSPAN_HOST_DEVICE bit_span<Word> memory_of(packed_span<Word, Order> fields) {
  bit_span<Word> const bits = fields.bits();
  if (!fields.is_msb_first || bits.empty()) return bits;
  return {bits.words(), 8 * word_index<uint8_t>(bits.begin_bit()), 8 * num_bitmask_words<uint8_t>(bits.end_bit()),
          bits.memory()};
}

}  // namespace detail
BITSPAN_END_NAMESPACE
