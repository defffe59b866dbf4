// SPDX-License-Identifier: Apache-2.0
//
// Putting values or bits at the positions that a mask selects.
#pragma once

#include "compact.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct expand_values {
  using unit = uint64_t;
  static constexpr known mask_is = known::present;
  /// The neighbouring elements that a lane stores at once: 16 bytes, where they can be aligned.
  static constexpr int per_lane =
      alignof(T) == sizeof(T) && sizeof(T) < 16 && stl::is_trivially_copyable_v<T> ? 16 / sizeof(T) : 1;
  span<T const> values;
  span<T> out;

  BITSPAN_HOST_DEVICE tiling<64> tiles() const {
    return {static_cast<int>(reinterpret_cast<uint64_t>(out.data()) / sizeof(T) % 64), out.ssize()};
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE void operator()([[maybe_unused]] Warp warp, int64_t start, uint64_t word, int64_t rank) const {
    if (int64_t const left = values.ssize() - rank; left < bitspan::popcount(word))
      word &= left <= 0 ? 0 : set_least_significant_bits<uint64_t>(select_in_word(word, static_cast<int>(left)));
    if constexpr (Warp::is_serial) {
      for (T& value : out.slice(detail::max<int64_t>(start, 0), detail::min(start + 64, out.ssize()))) value = T{};
      for (; word != 0; word &= word - 1) out[start + bitspan::lowest_set_bit(word)] = values[rank++];
    } else {
      together(warp, start - 64 * warp.rank(), word, rank);
    }
  }

  /// The warp goes through its 32 words in order, so that neighbouring lanes touch neighbouring elements.
  template <class Warp>
  BITSPAN_HOST_DEVICE void together(Warp warp, int64_t start, uint64_t word, int64_t rank) const {
    constexpr int batch = detail::max(8 / per_lane, 1);
    int64_t const first_rank = warp.broadcast(rank);
    auto const from = values.subspan(detail::min(first_rank, values.ssize()));
    auto const offset = static_cast<int>(rank - first_rank);
    auto const begin = static_cast<int>(detail::max<int64_t>(-start, 0));
    auto const end = static_cast<int>(detail::clamp<int64_t>(out.ssize() - start, 0, 32 * 64));
    BITSPAN_KEEP_LOOP
    for (int base = 0; base < end; base += batch * 32 * per_lane) {
      auto const place = [&](int k) { return base + (32 * k + warp.rank()) * per_lane; };
      T items[batch][per_lane];
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        int const bit = (32 * k + warp.rank()) * per_lane % 64;
        uint64_t const theirs = warp.broadcast(word, place(k) >> 6);
        auto const mine = static_cast<uint32_t>(theirs >> bit);
        int next = warp.broadcast(offset, place(k) >> 6) +
                   bitspan::popcount(theirs & set_least_significant_bits<uint64_t>(bit));
        BITSPAN_UNROLL
        for (int j = 0; j < per_lane; ++j) items[k][j] = (mine >> j & 1U) != 0 ? from[next++] : T{};
      }
      BITSPAN_UNROLL
      for (int k = 0; k < batch; ++k) {
        if constexpr (per_lane > 1) {
          if (place(k) >= begin && place(k) + per_lane <= end) {
            wide<2> bytes;
            memcpy(&bytes, items[k], sizeof bytes);
            detail::store_aligned(detail::as_bits(out), start * width<T>, base / per_lane + 32 * k + warp.rank(),
                                  bytes);
            continue;
          }
        }
        BITSPAN_UNROLL
        for (int j = 0; j < per_lane; ++j) {
          if (place(k) + j >= begin && place(k) + j < end) out[start + place(k) + j] = items[k][j];
        }
      }
    }
  }
};

template <class Unit, class In, class Word>
struct expand_words {
  using unit = Unit;
  static constexpr known mask_is = known::present;
  bit_span<In const> values;
  bit_span<Word> out;

  template <class Warp>
  BITSPAN_HOST_DEVICE void operator()(Warp, int64_t start, unit selected, int64_t rank) const {
    detail::write_tile(out, start, expanded(selected, rank));
  }

  BITSPAN_HOST_DEVICE uint64_t expanded(uint64_t selected, int64_t rank) const {
    return expand_bits(detail::read<uint64_t>(values, rank), selected);
  }

  /// Each 32 bits of the tile load their own values. That takes a GPU less arithmetic than shifting one wide load.
  template <int N>
  BITSPAN_HOST_DEVICE wide<N> expanded(wide<N> selected, int64_t rank) const {
    int const lead = detail::phase(values, rank, 32);
    if (values.is_absent() || rank < lead || rank + width<unit> + 32 > values.size()) {
      auto const next = [&](uint64_t mask) {
        rank += bitspan::popcount(mask);
        return expanded(mask, rank - bitspan::popcount(mask));
      };
      return detail::each_word(next, selected);
    }
    int at = lead;
    auto const next = [&](uint32_t mask) -> uint64_t {
      auto const load = [&](int i) { return detail::load_aligned<uint32_t>(values, rank - lead, word_index(at) + i); };
      uint32_t const bits = bitspan::funnel_shift(load(0), load(1), intra_word_index(at));
      at += bitspan::popcount(mask);
      return expand_bits(bits, mask);
    };
    auto const halves = [&](uint64_t mask) {
      uint64_t const low = next(static_cast<uint32_t>(mask));
      return low | next(static_cast<uint32_t>(mask >> 32)) << 32;
    };
    return detail::each_word(halves, selected);
  }
};

}  // namespace detail

/// The inverse of `compact`: the set positions of `out` get the values in order, and the others get zero. Returns
/// the number of set bits; those beyond the last value get zero too.
template <class On, class Mask, class Values, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto expand(On const& on, Mask const& mask, Values const& values, Out&& out) {
  auto const bits = detail::input(on, mask);
  if constexpr (detail::is_mask<Values const>) {
    static_assert(!detail::is_counted<detail::plain_t<Out>>,
                  "bitspan: expand returns its mask's count, not that of `out`");
    auto const from = detail::input(on, values);
    auto const to = detail::output(on, out);
    detail::require_same_size(bits.size(), to.size());
    detail::require_disjoint(bits, from, to);
    // A group may have too few bits to give each lane a wide tile.
    using Unit = stl::conditional_t<On::space == memory_space::device, detail::wide<4>, uint64_t>;
    using Visit = detail::expand_words<Unit, typename decltype(from)::word_type, typename decltype(to)::word_type>;
    return detail::require_fit(
        detail::each_ranked_unit(on, bits, detail::tiling<detail::width<Unit>>{to}, Visit{from, to}), from.size());
  } else {
    auto const from = detail::input_values(on, values);
    auto const to = detail::output_values(on, out);
    detail::require_same_size(bits.size(), to.ssize());
    detail::require_disjoint(bits, from, to);
    detail::expand_values<typename detail::element_of_both<decltype(from), decltype(to)>::type> const visit{from, to};
    return detail::require_fit(detail::each_ranked_unit(on, bits, visit.tiles(), visit), from.ssize());
  }
}

BITSPAN_END_NAMESPACE
