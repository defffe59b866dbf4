// SPDX-License-Identifier: Apache-2.0
//
// Loads and stores of more than a word. Every access that does not go through `get_mask_offset_word` or its twin is
// in this file, and stays inside the view's own bits whatever the word type and the address.
#pragma once

#include "../bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <int N>
struct wide {
#ifdef __CUDA_ARCH__
  alignas(N > 1 ? 16 : 8) uint64_t words[N];
#else
  uint64_t words[N];
#endif
};

/// What one lane moves at once: a vector register of the CPU, or the widest access of a GPU thread.
using chunk = wide<in_kernel ? 2 : 4>;

/// What one lane handles at an edge. It holds whole words, so that no two lanes write the same one.
template <class Word>
using slot_for = stl::conditional_t<sizeof(Word) == 8 || !in_kernel, uint64_t, uint32_t>;

/// The alignment in bits that an access to a `Unit` needs. A unit is an unsigned integer or a `wide`.
template <class Unit>
inline constexpr int alignment = in_kernel ? detail::min(width<Unit>, 128) : 8;

/// Applies `op` to the corresponding words of some units.
template <class Op, class Unit, class... Others>
BITSPAN_HOST_DEVICE Unit each_word(Op const& op, Unit unit, Others... others) {
  if constexpr (stl::is_integral_v<Unit>) {
    return op(unit, others...);
  } else {
    BITSPAN_UNROLL
    for (int i = 0; i < width<Unit> / 64; ++i) unit.words[i] = op(unit.words[i], others.words[i]...);
    return unit;
  }
}

template <class Unit>
BITSPAN_HOST_DEVICE Unit filled(bool value) {
  return detail::each_word([value](auto zero) { return value ? ~zero : zero; }, Unit{});
}

template <class Unit>
BITSPAN_HOST_DEVICE int ones_in(Unit unit) {
  int ones = 0;
  detail::each_word([&ones](auto word) { return ones += bitspan::popcount(word), word; }, unit);
  return ones;
}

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

template <class Unit>
struct __attribute__((may_alias, packed, aligned(alignment<Unit> / 8))) in_memory {
  Unit value;
};

/// The unit that lies `bytes` after an aligned position. A checked build proves that each of its bits is in the view.
template <class Unit, class Word>
BITSPAN_HOST_DEVICE auto& unit_at(bit_span<Word> bits, int64_t position, int64_t bytes) {
  check_index(position + 8 * bytes, bits.size());
  check_index(position + 8 * bytes + width<Unit> - 1, bits.size());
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

  template <class Word>
  BITSPAN_HOST_DEVICE explicit tiling(bit_span<Word> bits)
      : lead{bits.empty() ? 0 : detail::phase(bits, 0, Bits)}, size{bits.size()} {}

  BITSPAN_HOST_DEVICE int64_t count() const { return tile_of(size + Bits - 1); }
  BITSPAN_HOST_DEVICE int64_t tile_of(int64_t position) const {
    return static_cast<int64_t>(static_cast<uint64_t>(position + lead) / Bits);
  }
  BITSPAN_HOST_DEVICE int64_t start(int64_t tile) const { return tile * Bits - lead; }
  /// The start, clipped to the view. The next tile's is this one's end.
  BITSPAN_HOST_DEVICE int64_t begin(int64_t tile) const { return detail::clamp<int64_t>(start(tile), 0, size); }
};

/// `funnel_shift` for a GPU's wide units, by less than 128. Three rounds of its one-instruction form move 32-bit words
/// by 64 bits, by 32 and by the rest. A branch in their place would keep a lane's loads from overlapping.
template <int N>
BITSPAN_HOST_DEVICE wide<N> shift_down(wide<N> low, wide<2> high, int shift) {
  uint32_t words[2 * N + 4];
  BITSPAN_UNROLL
  for (int i = 0; i < 2 * N + 4; ++i) {
    words[i] = static_cast<uint32_t>((i < 2 * N ? low.words[i / 2 % N] : high.words[(i / 2 + N) % 2]) >> i % 2 * 32);
  }
  auto const round = [&words](int step, int by) {
    BITSPAN_UNROLL
    for (int i = 0; i + step < 2 * N + 4; ++i)
      words[i] = static_cast<uint32_t>((uint64_t{words[i + step]} << 32 | words[i]) >> by);
  };
  round(2, shift >> 1 & 32);
  round(1, shift & 32);
  round(1, shift & 31);
  BITSPAN_UNROLL
  for (int i = 0; i < N; ++i) low.words[i] = uint64_t{words[2 * i + 1]} << 32 | words[2 * i];
  return low;
}

/// How far `read_inner` may reach on either side of its unit.
template <class Unit>
inline constexpr int reach = detail::min(width<Unit>, 128);

/// The unit that begins `index` units after `position`. The view must go on for `reach` bits on both sides of it.
///
/// It loads an aligned unit that starts `shift` bits early, and `shift < alignment <= reach`. Unless `shift` is zero
/// it also loads the next `reach` bits at most, which end less than `reach` late.
template <class Unit, class Word>
BITSPAN_HOST_DEVICE Unit read_inner(bit_span<Word> bits, int64_t position, int64_t index = 0) {
  int const shift = detail::phase(bits, position, alignment<Unit>);
  auto const load = [&](auto like, int64_t bytes) -> decltype(like) {
    return detail::unit_at<decltype(like)>(bits, position - shift, index * bytes_in<Unit> + bytes).value;
  };
  bool const more = !bits.is_absent() && shift != 0;
  Unit const low = bits.is_absent() ? filled<Unit>(true) : load(Unit{}, 0);
  if constexpr (stl::is_integral_v<Unit>) {
    return bitspan::funnel_shift(low, more ? load(low, bytes_in<Unit>) : filled<Unit>(true), shift);
  } else if constexpr (!in_kernel) {
    auto const join = [shift](uint64_t a, uint64_t b) { return a >> shift | b << (64 - shift); };
    return more ? detail::each_word(join, low, load(low, 8)) : low;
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

/// Stores a word at the start of one of `out`'s tiles, without the bits that lie outside the view.
template <class Word, class Slot>
BITSPAN_HOST_DEVICE void write_tile(bit_span<Word> out, int64_t start, Slot value) {
  if (start >= 0 && start + width<Slot> <= out.size()) return detail::store_aligned(out, start, 0, value);
  auto const missing = detail::max<int64_t>(-start, 0);
  if (missing < width<Slot>) out.store(start + missing, static_cast<Slot>(value >> missing), width<Slot> - missing);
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

/// One bit for each byte of a word, set where the byte is not zero.
BITSPAN_HOST_DEVICE constexpr uint32_t bytes_to_bits(uint64_t bytes) {
  constexpr uint64_t low = 0x7F7F7F7F7F7F7F7FU;
  uint64_t const flags = (((bytes & low) + low) | bytes) & ~low;
  return static_cast<uint32_t>(flags * 0x0002040810204081U >> 56);  // Each flag meets one term in the top byte.
}

/// A byte of 0 or 1 for each of the low eight bits.
BITSPAN_HOST_DEVICE constexpr uint64_t bits_to_bytes(uint32_t bits) {
  auto const spread = [](uint32_t nibble) { return (nibble & 15) * 0x00204081U & 0x01010101U; };
  return spread(bits) | uint64_t{spread(bits >> 4)} << 32;
}

template <class Slot, int N>
BITSPAN_HOST_DEVICE Slot bytes_to_bits(wide<N> const& bytes) {
  Slot bits = 0;
  BITSPAN_UNROLL
  for (int i = 0; i < N; ++i) bits |= Slot{detail::bytes_to_bits(bytes.words[i])} << 8 * i;
  return bits;
}

}  // namespace detail
BITSPAN_END_NAMESPACE
