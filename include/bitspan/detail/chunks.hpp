// SPDX-License-Identifier: Apache-2.0
//
// Units of more than one word, and what each processor does with one in registers.
#pragma once

#include "checks.hpp"

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
#include <emmintrin.h>
#endif

// Marks what depends on the width of a chunk but does not name one in its symbol, so that files compiled with and
// without AVX2 can be linked together.
#if defined(__AVX2__) && !defined(__CUDA_ARCH__)
#define BITSPAN_CHUNK_TAG __attribute__((abi_tag("avx2")))
#else
#define BITSPAN_CHUNK_TAG
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

#ifdef __CUDA_ARCH__
template <int N>
struct alignas(16) wide {
  uint64_t words[N];
};

/// What one lane moves at once: the widest access of a GPU thread.
using chunk = wide<2>;
#else
template <int N>
struct wide {
  uint64_t words[N];
};

/// What one lane moves at once: a vector register.
#ifdef __AVX2__
struct BITSPAN_CHUNK_TAG chunk {
  uint64_t words __attribute__((vector_size(32)));
};
#else
struct chunk {
  uint64_t words __attribute__((vector_size(16)));
};
#endif
using chunk_bytes = char __attribute__((vector_size(sizeof(chunk))));
#endif

/// Marks an operator that takes words of any width, on either side, and a CPU's vectors too.
struct builtin_op {};

/// Applies `op` to the corresponding words of some units. A unit is an unsigned integer, a `wide` or a `chunk`.
template <class Op, class Unit, class... Others>
BITSPAN_HOST_DEVICE Unit each_word(Op const& op, Unit unit, Others... others) {
  if constexpr (stl::is_integral_v<Unit>) {
    return op(unit, others...);
  } else if constexpr (!in_kernel && stl::is_same_v<Unit, chunk> && stl::is_base_of_v<builtin_op, Op>) {
    return {op(unit.words, others.words...)};
  } else {
    BITSPAN_UNROLL
    for (int i = 0; i < width<Unit> / 64; ++i)
      unit.words[i] = op(uint64_t{unit.words[i]}, uint64_t{others.words[i]}...);
    return unit;
  }
}

/// The word from bit `shift` of `low` on, where `next` begins one byte after `low`.
struct join_bytes : builtin_op {
  int shift;
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word low, Word next) const {
    return static_cast<Word>(low >> shift | next << (8 - shift));
  }
};

/// Word `k` of a unit that is cut into `Slot`s.
template <class Slot, class Unit>
BITSPAN_HOST_DEVICE Slot slot_of(Unit unit, int k) {
  if constexpr (stl::is_integral_v<Unit>) {
    return static_cast<Slot>(unit >> k * width<Slot>);
  } else {
    return detail::slot_of<Slot>(unit.words[k * width<Slot> / 64], k % (64 / width<Slot>));
  }
}

template <class Unit>
BITSPAN_HOST_DEVICE Unit filled(bool value) {
  return detail::each_word([value](auto zero) { return value ? static_cast<decltype(zero)>(~zero) : zero; }, Unit{});
}

template <class Unit>
BITSPAN_HOST_DEVICE int64_t ones_in(Unit unit) {
  stl::conditional_t<in_kernel, int, int64_t> ones = 0;
  detail::each_word([&ones](auto word) { return ones += bitspan::popcount(word), word; }, unit);
  return ones;
}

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

/// One bit for each byte, set where the byte is not zero.
BITSPAN_HOST_DEVICE inline uint32_t bytes_to_bits(chunk bytes) {
#if defined(__AVX2__) && !defined(__CUDA_ARCH__)
  return ~static_cast<uint32_t>(
      __builtin_ia32_pmovmskb256(__builtin_bit_cast(chunk_bytes, __builtin_bit_cast(chunk_bytes, bytes) == 0)));
#elif defined(__SSE2__) && !defined(__CUDA_ARCH__)
  return 0xFFFFU ^
         static_cast<uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(__builtin_bit_cast(__m128i, bytes), __m128i{})));
#else
  constexpr auto low = in_each_byte<uint64_t>(0x7F);
  auto const gather = [](uint64_t word) {
    uint64_t const flags = (((word & low) + low) | word) & ~low;
    return static_cast<uint32_t>(flags * 0x0002040810204081U >> 56);  // Each flag meets one term in the top byte.
  };
  return gather(bytes.words[0]) | gather(bytes.words[1]) << 8;
#endif
}

/// A byte of 0 or 1 for each bit from `shift` on, as many as a chunk has bytes. On a CPU, `shift` is below 8.
BITSPAN_HOST_DEVICE inline chunk bits_to_bytes(uint64_t bits, int shift) {
#ifndef __CUDA_ARCH__
  // Each byte gets a copy of the byte that holds its bit, and then keeps that bit alone.
  constexpr uint64_t places = 0x8040201008040201U;
#ifdef __AVX2__
  constexpr auto next = in_each_byte<uint64_t>(1);  // The shift goes into the constants, which a loop makes once.
  auto const holders = chunk{{0, next, 2 * next, 3 * next}}.words + funnel_shift(uint64_t{0}, next, 8 * shift);
  auto const copies = __builtin_ia32_pshufb256(__builtin_bit_cast(chunk_bytes, chunk{}.words + bits),
                                               __builtin_bit_cast(chunk_bytes, holders));
  auto const kept = __builtin_bit_cast(chunk, copies).words & funnel_shift(places, places, 8 * shift);
#elif defined(__SSE2__)
  auto const once = _mm_cvtsi32_si128(static_cast<int>(bits >> shift));
  auto const copies = _mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_unpacklo_epi8(once, once), 0x50), 0x50);
  auto const kept = __builtin_bit_cast(chunk, copies).words & places;
#else
  auto const copies = [=](int at) { return (bits >> shift >> at & 0xFF) * in_each_byte<uint64_t>(1); };
  auto const kept = chunk{{copies(0), copies(8)}}.words & places;
#endif
  return __builtin_bit_cast(chunk, (__builtin_bit_cast(chunk_bytes, kept) == 0) + 1);
#else
  auto const spread = [low = static_cast<uint32_t>(bits >> shift)](int at) {
    return uint64_t{(low >> at & 15) * 0x00204081U & 0x01010101U};
  };
  return {{spread(0) | spread(4) << 32, spread(8) | spread(12) << 32}};
#endif
}

}  // namespace detail
BITSPAN_END_NAMESPACE
