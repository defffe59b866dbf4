// SPDX-License-Identifier: Apache-2.0
//
// A vector is several words that one lane holds in registers. A unit is a vector or a word.
#pragma once

#include "../views/checks.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Two words are the widest access of a GPU thread. A CPU also has the `cpu_vector` of its instruction set.
template <int Words>
struct vector {
#ifdef __CUDA_ARCH__
  alignas(16)  // Or nvcc would move it word by word.
#endif
      uint64_t words[Words];
};

template <class Unit>
inline constexpr bool is_vector = false;
template <int Words>
inline constexpr bool is_vector<vector<Words>> = true;

template <class T>
inline constexpr int64_t bytes_in = sizeof(T);

template <size_t Bytes>
using unsigned_of_size = stl::conditional_t<
    Bytes == 1, uint8_t,
    stl::conditional_t<Bytes == 2, stl::uint16_t, stl::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

template <class Unit, class... Others>
struct narrowest {
  using type = Unit;
};
template <class Unit, class Next, class... Others>
struct narrowest<Unit, Next, Others...>
    : narrowest<stl::conditional_t<(sizeof(Next) < sizeof(Unit)), Next, Unit>, Others...> {};

/// Marks an operator that takes words of any width, on either side, and a `cpu_vector`'s words all at once.
struct builtin_op {};

/// The vector of `word(0)`, `word(1)` and so on, called in order. g++ 14 warns about one that is written in parts.
template <class Vector, class F, class... Done>
BITSPAN_HOST_DEVICE Vector from_words(F const& word, Done... done) {
  if constexpr (sizeof...(Done) == width<Vector> / 64) {
    return Vector{{done...}};
  } else {
    return detail::from_words<Vector>(word, done..., uint64_t{word(sizeof...(Done))});
  }
}

/// Applies `op` to the corresponding words of some units, from the lowest word on.
template <class Op, class Unit, class... Others>
BITSPAN_HOST_DEVICE Unit each_word(Op const& op, Unit unit, Others... others) {
  if constexpr (stl::is_integral_v<Unit>) {
    return op(unit, others...);
  } else if constexpr (stl::is_base_of_v<builtin_op, Op> && !is_vector<Unit>) {
    return {op(unit.words, others.words...)};
  } else {
    return detail::from_words<Unit>([&](int i) { return op(uint64_t{unit.words[i]}, uint64_t{others.words[i]}...); });
  }
}

template <class Unit>
BITSPAN_HOST_DEVICE Unit filled(bool value) {
  return detail::each_word([value](auto zero) { return value ? static_cast<decltype(zero)>(~zero) : zero; }, Unit{});
}

template <class Unit>
BITSPAN_HOST_DEVICE int ones_in(Unit unit) {
  int ones = 0;
  detail::each_word([&ones](auto word) { return ones += bitspan::popcount(word), word; }, unit);
  return ones;
}

/// Bits [32 k, 32 k + 32) of a unit. A GPU computes on words of that size.
template <class Unit>
BITSPAN_HOST_DEVICE uint32_t word32(Unit unit, int k) {
  if constexpr (stl::is_integral_v<Unit>) {
    return static_cast<uint32_t>(uint64_t{unit} >> 32 * k);
  } else {
    return static_cast<uint32_t>(unit.words[k / 2] >> k % 2 * 32);
  }
}

/// `each_word` for an `op` on those.
template <class Op, class Unit, class... Others>
BITSPAN_HOST_DEVICE Unit each_word32(Op const& op, Unit unit, Others... others) {
  auto const halves = [&op](auto... words) {
    uint64_t const low = op(word32(words, 0)...);
    return low | uint64_t{op(word32(words, 1)...)} << 32;
  };
  return detail::each_word(halves, unit, others...);
}

/// `funnel_shift` for a GPU's vectors, by less than 128. Three rounds of its one-instruction form move 32-bit words
/// by 64 bits, by 32 and by the rest. A branch in their place would keep a lane's loads from overlapping.
template <int N>
BITSPAN_HOST_DEVICE vector<N> shift_down(vector<N> low, vector<2> high, int shift) {
  uint32_t words[2 * N + 4];
  BITSPAN_UNROLL
  for (int i = 0; i < 2 * N + 4; ++i) words[i] = i < 2 * N ? word32(low, i % (2 * N)) : word32(high, (i + 2 * N) % 4);
  auto const round = [&words](int step, int by) {
    BITSPAN_UNROLL
    for (int i = 0; i + step < 2 * N + 4; ++i)
      words[i] = static_cast<uint32_t>((uint64_t{words[i + step]} << 32 | words[i]) >> by);
  };
  round(2, shift >> 1 & 32);
  round(1, shift & 32);
  round(1, shift & 31);
  return detail::from_words<vector<N>>([&](int i) { return uint64_t{words[2 * i + 1]} << 32 | words[2 * i]; });
}

/// A CPU's `funnel_shift` by less than 8: `next` begins one byte after `low`, or is `low` if there is no shift.
struct join_bytes : builtin_op {
  int shift;
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word low, Word next) const {
    return static_cast<Word>(low >> shift | next << (-shift & 7));
  }
};

/// Byte `k` of the result is the byte of (`low`, `high`) that nibble `k` of `numbers` names, from 0 to 7.
BITSPAN_HOST_DEVICE inline uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t numbers) {
  uint32_t picked = 0;
#ifdef __CUDA_ARCH__
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(numbers));
#else
  for (int k = 0; k < 4; ++k)
    picked |= static_cast<uint32_t>((uint64_t{high} << 32 | low) >> 8 * (numbers >> 4 * k & 7) & 0xFF) << 8 * k;
#endif
  return picked;
}

BITSPAN_HOST_DEVICE inline uint64_t reverse_bytes(uint64_t word) {
#ifdef __CUDA_ARCH__
  return uint64_t{pick_bytes(word32(word, 0), 0, 0x0123)} << 32 | pick_bytes(word32(word, 1), 0, 0x0123);
#else
  return __builtin_bswap64(word);
#endif
}

/// One bit for each byte, set where the byte is not zero.
BITSPAN_HOST_DEVICE inline uint32_t bytes_to_bits(vector<2> bytes) {
  constexpr auto low = in_each_byte<uint64_t>(0x7F);
  auto const gather = [](uint64_t word) {
    uint64_t const flags = (((word & low) + low) | word) & ~low;
    return static_cast<uint32_t>(flags * 0x0002040810204081U >> 56);  // Each flag meets one term in the top byte.
  };
  return gather(bytes.words[0]) | gather(bytes.words[1]) << 8;
}

/// A byte of 0 or 1 for each of the low 16 bits.
BITSPAN_HOST_DEVICE inline vector<2> bits_to_bytes(uint32_t bits) {
  auto const spread = [bits](int at) { return uint64_t{(bits >> at & 15) * 0x00204081U & 0x01010101U}; };
  return {{spread(0) | spread(4) << 32, spread(8) | spread(12) << 32}};
}

}  // namespace detail
BITSPAN_END_NAMESPACE
