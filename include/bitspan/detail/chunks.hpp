// SPDX-License-Identifier: Apache-2.0
//
// Units of more than one word, and what each processor does with one in registers.
#pragma once

#include "checks.hpp"

#ifdef __CUDA_ARCH__
#define BITSPAN_CHUNK_TAG
#else
#include "cpu_chunk.hpp"
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

#ifndef __CUDA_ARCH__
template <int N>
struct wide {
  uint64_t words[N];
};
#else
template <int N>
struct alignas(16) wide {
  uint64_t words[N];
};

/// What one lane moves at once: the widest access of a GPU thread.
using chunk = wide<2>;

/// One bit for each byte, set where the byte is not zero.
__host__ __device__ inline uint32_t bytes_to_bits(chunk bytes) {
  constexpr auto low = in_each_byte<uint64_t>(0x7F);
  auto const gather = [](uint64_t word) {
    uint64_t const flags = (((word & low) + low) | word) & ~low;
    return static_cast<uint32_t>(flags * 0x0002040810204081U >> 56);  // Each flag meets one term in the top byte.
  };
  return gather(bytes.words[0]) | gather(bytes.words[1]) << 8;
}

/// A byte of 0 or 1 for each bit of half `k` of a word.
__host__ __device__ inline chunk bits_to_bytes(uint32_t bits, int k) {
  auto const spread = [half = bits >> 16 * k](int at) {
    return uint64_t{(half >> at & 15) * 0x00204081U & 0x01010101U};
  };
  return {{spread(0) | spread(4) << 32, spread(8) | spread(12) << 32}};
}
#endif

/// A CPU writes a destination of 32 MiB or more past its cache, which saves reading each line first.
inline constexpr int64_t streaming_bits = int64_t{32} << 23;

/// Marks an operator that takes words of any width, on either side, and a CPU's vectors too.
struct builtin_op {};

/// The unit of `word(0)`, `word(1)` and so on, called in order. g++ 14 warns about a vector that is written in parts.
template <class Unit, class F, class... Done>
BITSPAN_HOST_DEVICE Unit from_words(F const& word, Done... done) {
  if constexpr (sizeof...(Done) == width<Unit> / 64) {
    return Unit{{done...}};
  } else {
    return detail::from_words<Unit>(word, done..., uint64_t{word(sizeof...(Done))});
  }
}

/// Applies `op` to the corresponding words of some units. A unit is an unsigned integer, a `wide` or a `chunk`.
template <class Op, class Unit, class... Others>
BITSPAN_HOST_DEVICE Unit each_word(Op const& op, Unit unit, Others... others) {
  if constexpr (stl::is_integral_v<Unit>) {
    return op(unit, others...);
  } else if constexpr (in_kernel || !stl::is_same_v<Unit, chunk>) {
    BITSPAN_UNROLL
    for (int i = 0; i < width<Unit> / 64; ++i) unit.words[i] = op(unit.words[i], others.words[i]...);
    return unit;
  } else if constexpr (stl::is_base_of_v<builtin_op, Op>) {
    return {op(unit.words, others.words...)};
  } else {
    return detail::from_words<Unit>([&](int i) { return op(uint64_t{unit.words[i]}, uint64_t{others.words[i]}...); });
  }
}

/// The word from bit `shift` of `low` on, where `next` begins one byte after `low`, or is `low` if there is no shift.
struct join_bytes : builtin_op {
  int shift;
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word low, Word next) const {
    return static_cast<Word>(low >> shift | next << (-shift & 7));
  }
};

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

}  // namespace detail
BITSPAN_END_NAMESPACE
