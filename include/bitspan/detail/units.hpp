// SPDX-License-Identifier: Apache-2.0
//
// Loads and stores of more than a word. Every access that does not go through `get_mask_offset_word` or its twin is
// in this file, and stays inside the view's own bits whatever the word type and the address.
#pragma once

#include "../bit_span.hpp"
#include "chunks.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// What one lane handles at an edge. It holds whole words, so that no two lanes write the same one.
template <class Word>
using slot_for = stl::conditional_t<sizeof(Word) == 8 || !in_kernel, uint64_t, uint32_t>;

/// The alignment in bits that an access to a `Unit` needs.
template <class Unit>
inline constexpr int alignment = in_kernel ? detail::min(width<Unit>, 128) : 8;

/// The address of a position, counted in bits.
template <class Word>
BITSPAN_HOST_DEVICE uint64_t bit_address(bit_span<Word> bits, int64_t position = 0) {
  return reinterpret_cast<uint64_t>(bits.words()) * 8 + static_cast<uint64_t>(bits.begin_bit() + position);
}

/// How far a position lies past a multiple of `step` bits in memory. `step` is a power of two.
template <class Word>
BITSPAN_HOST_DEVICE int phase(bit_span<Word> bits, int64_t position, int step) {
  return static_cast<int>(detail::bit_address(bits, position)) & (step - 1);
}

/// How far a position lies before the next multiple of `step` bits in memory, or 0 if it is at one.
template <class Word>
BITSPAN_HOST_DEVICE int to_boundary(bit_span<Word> bits, int64_t position, int step) {
  return -detail::phase(bits, position, step) & (step - 1);
}

template <class Unit>
struct __attribute__((may_alias, packed, aligned(alignment<Unit> / 8))) in_memory {
  Unit value;
};

/// The unit that lies `bytes` after an aligned position. A checked build proves that each of its bits is in the view,
/// or on a CPU, that each of its bytes holds such a bit.
template <class Unit, class Word>
BITSPAN_HOST_DEVICE auto& unit_at(bit_span<Word> bits, int64_t position, int64_t bytes) {
  int64_t const begin = position + 8 * bytes;
  check_index(in_kernel || begin >= 0 ? begin : detail::min<int64_t>(begin + 7, 0), bits.size());
  check_index(in_kernel ? begin + width<Unit> - 1 : detail::max<int64_t>(begin + width<Unit> - 8, 0), bits.size());
  using Byte = stl::conditional_t<stl::is_const_v<Word>, uint8_t const, uint8_t>;
  using Stored = stl::conditional_t<stl::is_const_v<Word>, in_memory<Unit> const, in_memory<Unit>>;
  Byte* const first = reinterpret_cast<Byte*>(bits.words()) + word_index<uint8_t>(bits.begin_bit() + position);
  return *reinterpret_cast<Stored*>(first + bytes);
}

template <class Unit>
inline constexpr int64_t bytes_in = sizeof(Unit);

template <class Unit, class Word>
BITSPAN_HOST_DEVICE Unit load_aligned(bit_span<Word> bits, int64_t position, int64_t index = 0) {
  return detail::unit_at<Unit>(bits, position, index * bytes_in<Unit>).value;
}

template <class Word, class Unit>
BITSPAN_HOST_DEVICE void store_aligned(bit_span<Word> bits, int64_t position, int64_t index, Unit value) {
  detail::unit_at<Unit>(bits, position, index * bytes_in<Unit>).value = value;
}

/// Cuts the positions of a view into tiles of `Bits` that are aligned in memory. The first may start below zero.
template <int Bits>
struct tiling {
  int lead;
  int64_t size;

  BITSPAN_HOST_DEVICE tiling(int offset, int64_t positions) : lead{positions == 0 ? 0 : offset}, size{positions} {}
  template <class Word>
  BITSPAN_HOST_DEVICE explicit tiling(bit_span<Word> bits) : tiling{detail::phase(bits, 0, Bits), bits.size()} {}

  BITSPAN_HOST_DEVICE int64_t count() const { return size == 0 ? 0 : tile_of(size - 1) + 1; }
  BITSPAN_HOST_DEVICE int64_t tile_of(int64_t position) const {
    return static_cast<int64_t>((static_cast<uint64_t>(position) + static_cast<uint64_t>(lead)) / Bits);
  }
  BITSPAN_HOST_DEVICE int64_t start(int64_t tile) const { return tile * Bits - lead; }
  /// The start, clipped to the view. The next tile's is this one's end.
  BITSPAN_HOST_DEVICE int64_t begin(int64_t tile) const { return detail::clamp<int64_t>(start(tile), 0, size); }
};

/// How far `read_inner` may reach on either side of its unit. A CPU loads only the bytes that hold the unit.
template <class Unit>
inline constexpr int reach = in_kernel ? alignment<Unit> : 0;

/// What a CPU's loop has checked before it starts, each implying the last. Compilers do not hoist these checks.
enum class known : uint8_t { nothing, present, aligned };

template <class Word>
BITSPAN_HOST_DEVICE known known_about(bit_span<Word> bits, int64_t position) {
  return bits.is_absent() ? known::nothing : detail::phase(bits, position, 8) != 0 ? known::present : known::aligned;
}

/// The unit that begins `index` units after `position`. The view must go on for `reach` bits on both sides of it.
///
/// A GPU loads an aligned unit that starts `shift` bits early, and `shift < reach`. It may also load the next `reach`
/// bits, which end at most `reach` late. A CPU loads the unit at the first byte, and if there is a shift, at the
/// second.
template <class Unit, known Known = known::nothing, class Word>
BITSPAN_HOST_DEVICE Unit read_inner(bit_span<Word> bits, int64_t position, int64_t index = 0) {
  int const shift = Known == known::aligned ? 0 : detail::phase(bits, position, alignment<Unit>);
  auto const load = [&](auto like, int64_t bytes) -> decltype(like) {
    return detail::unit_at<decltype(like)>(bits, position - shift, index * bytes_in<Unit> + bytes).value;
  };
  bool const is_absent = Known == known::nothing && bits.is_absent();
  bool const more = Known == known::present || (!is_absent && shift != 0);
  Unit const low = is_absent ? filled<Unit>(true) : load(Unit{}, 0);
  if constexpr (!in_kernel) {
    return more ? detail::each_word(join_bytes{{}, shift}, low, load(low, shift != 0)) : low;
  } else if constexpr (stl::is_integral_v<Unit>) {
    return bitspan::funnel_shift(low, more ? load(low, bytes_in<Unit>) : filled<Unit>(true), shift);
  } else {
    return detail::shift_down(low, more ? load(wide<2>{}, bytes_in<Unit>) : filled<wide<2>>(true), shift);
  }
}

/// The unit at any position, even a negative one. Bits outside the view are zero.
template <class Unit, class Word>
BITSPAN_HOST_DEVICE Unit read(bit_span<Word> bits, int64_t position) {
  if (position >= reach<Unit> && position <= bits.size() - width<Unit> - reach<Unit>)
    return detail::read_inner<Unit>(bits, position);
  auto const next_word = [&](auto zero) {
    using T = decltype(zero);
    auto const missing = detail::max<int64_t>(-position, 0);
    T const word = missing < width<T> ? bits.template word<T>(position + missing) << missing : zero;
    position += width<T>;
    return word;
  };
  return detail::each_word(next_word, Unit{});
}

/// Stores a unit at the start of one of `out`'s tiles, without the bits that lie outside the view.
template <class Word, class Unit>
BITSPAN_HOST_DEVICE void write_tile(bit_span<Word> out, int64_t start, Unit unit) {
  if (start >= 0 && start + width<Unit> <= out.size()) return detail::store_aligned(out, start, 0, unit);
  auto const next_word = [&](auto word) {
    using T = decltype(word);
    auto const missing = detail::max<int64_t>(-start, 0);
    if (missing < width<T>) out.store(start + missing, static_cast<T>(word >> missing), width<T> - missing);
    start += width<T>;
    return word;
  };
  detail::each_word(next_word, unit);
}

/// `f(word, mask of the view's bits in it)` for each word of a view that is present and shorter than 2^30 bits. Where
/// a lane has only a few words, this costs less than the set-up of a sweep.
template <class Lanes, class Word, class F>
BITSPAN_HOST_DEVICE void each_own_word(Lanes lanes, bit_span<Word> bits, F const& f) {
  using Mask = stl::remove_const_t<Word>;
  constexpr auto all = static_cast<Mask>(~Mask{0});
  auto const lead = static_cast<int>(intra_word_index<Word>(bits.begin_bit()));
  int const end = lead + static_cast<int>(bits.size());
  span<Word> const words{bits.words() + word_index<Word>(bits.begin_bit()),
                         bits.empty() ? 0 : num_bitmask_words<Word>(end)};
  auto const n = static_cast<int>(words.size());
  lanes.each(n, [&](int i) {
    f(words[i],
      static_cast<Mask>((i == 0 ? all << lead : all) & (i == n - 1 ? all >> intra_word_index<Word>(-end) : all)));
  });
}

/// Whether `each_own_word` suits a view.
template <class Lanes, class Word>
BITSPAN_HOST_DEVICE bool is_few_words(Lanes lanes, bit_span<Word> bits) {
  return bits.size() <= lanes.few_words() * width<Word>;
}

/// One bit for each of the bytes that begin at a position, set where the byte is not zero. The view must go on for
/// `reach` bits on both sides of them.
template <class Slot, class Byte>
BITSPAN_HOST_DEVICE Slot read_flags(bit_span<Byte> bytes, int64_t position, int64_t index) {
  if constexpr (in_kernel) {
    auto const all = detail::read_inner<wide<sizeof(Slot)>>(bytes, position, index);
    return bytes_to_bits({{all.words[0], all.words[1]}}) | bytes_to_bits({{all.words[2], all.words[3]}}) << 16;
  } else {
    constexpr int n = width<Slot> / bytes_in<chunk>;
    Slot flags = 0;
    for (int k = 0; k < n; ++k)
      flags |= bytes_to_bits(detail::load_aligned<chunk>(bytes, position, n * index + k)) << k * bytes_in<chunk>;
    return flags;
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
