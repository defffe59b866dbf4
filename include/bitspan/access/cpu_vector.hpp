// SPDX-License-Identifier: Apache-2.0
//
// A CPU's vector register, and the instructions that work on it. The compiler's flags
// choose among AVX-512, AVX2, SSE2 and plain C++.
#pragma once

#include "../views/checks.hpp"

// The tag marks what depends on the width of a vector but does not name one in its symbol, so that files compiled
// with different flags can be linked together. nvcc cannot read the AVX-512 headers of every host compiler.
#if defined(__AVX512BW__) && defined(__AVX512VPOPCNTDQ__) && !defined(__CUDACC__)
#include <immintrin.h>
#define BITSPAN_VECTOR_BYTES 64
#define BITSPAN_VECTOR_TAG __attribute__((abi_tag("avx512")))
#elif defined(__AVX2__)
#define BITSPAN_VECTOR_BYTES 32
#define BITSPAN_VECTOR_TAG __attribute__((abi_tag("avx2")))
#else
#define BITSPAN_VECTOR_BYTES 16
#define BITSPAN_VECTOR_TAG
#endif

#ifdef __SSE2__
#include <emmintrin.h>
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

using word_vector = uint64_t __attribute__((vector_size(BITSPAN_VECTOR_BYTES)));
using byte_vector = char __attribute__((vector_size(BITSPAN_VECTOR_BYTES)));

struct BITSPAN_VECTOR_TAG cpu_vector {
  word_vector words;
};

/// One bit for each byte, set where the byte is not zero.
inline uint64_t bytes_to_bits(cpu_vector bytes) {
#if BITSPAN_VECTOR_BYTES == 64
  return _mm512_test_epi8_mask(__m512i(bytes.words), __m512i(bytes.words));
#elif BITSPAN_VECTOR_BYTES == 32
  return ~static_cast<uint32_t>(__builtin_ia32_pmovmskb256(byte_vector(byte_vector(bytes.words) == 0)));
#elif defined(__SSE2__)
  return 0xFFFFU ^ static_cast<uint32_t>(_mm_movemask_epi8(__m128i(byte_vector(bytes.words) == 0)));
#else
  auto const flags = word_vector(byte_vector(bytes.words) != 0) & 0x8040201008040201U;
  auto const sums = flags * in_each_byte<uint64_t>(1) >> 56;
  return sums[0] | sums[1] << 8;
#endif
}

/// Vector `k` of the 64 bytes that hold 0 or 1 for each bit.
inline cpu_vector bits_to_bytes(uint64_t bits, [[maybe_unused]] int k) {
#if BITSPAN_VECTOR_BYTES == 64
  return {word_vector(_mm512_maskz_set1_epi8(bits, 1))};
#else
  // Each byte gets a copy of the byte that holds its bit, and then keeps that bit alone.
#if BITSPAN_VECTOR_BYTES == 32
  auto const holders = (word_vector{0, 1, 2, 3} + 4 * static_cast<uint64_t>(k)) * in_each_byte<uint64_t>(1);
  auto const copies = __builtin_ia32_pshufb256(byte_vector(word_vector{} + bits), byte_vector(holders));
#elif defined(__SSE2__)
  auto const twice = _mm_unpacklo_epi8(__m128i(word_vector{bits, 0}), __m128i(word_vector{bits, 0}));
  auto const fours = k < 2 ? _mm_unpacklo_epi16(twice, twice) : _mm_unpackhi_epi16(twice, twice);
  auto const copies = k % 2 == 0 ? _mm_shuffle_epi32(fours, 0x50) : _mm_shuffle_epi32(fours, 0xFA);
#else
  auto const copies = (word_vector{bits >> 16 * k, bits >> (16 * k + 8)} & 0xFF) * in_each_byte<uint64_t>(1);
#endif
  return {word_vector((byte_vector(word_vector(copies) & 0x8040201008040201U) == 0) + 1)};
#endif
}

/// A count of the set bits of vectors. With AVX-512 it stays in a vector until the end.
struct BITSPAN_VECTOR_TAG ones_counter {
#if BITSPAN_VECTOR_BYTES == 64
  word_vector sums{};
  void add(cpu_vector bits) { sums += word_vector(_mm512_popcnt_epi64(__m512i(bits.words))); }
#else
  uint64_t sums[2]{};
  void add(cpu_vector bits) {
    for (int i = 0; i < width<cpu_vector> / 64; i += 2) {
      sums[0] += static_cast<uint32_t>(bitspan::popcount<uint64_t>(bits.words[i]));
      sums[1] += static_cast<uint32_t>(bitspan::popcount<uint64_t>(bits.words[i + 1]));
    }
  }
#endif
  int64_t total() const {
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof sums / 8; ++i) sum += sums[i];
    return static_cast<int64_t>(sum);
  }
};

/// Stores a vector at a multiple of its size, past the cache. Call `end_streaming` after the last one.
inline void store_past_cache(void* to, cpu_vector bits) {
#if BITSPAN_VECTOR_BYTES == 64
  _mm512_stream_si512(static_cast<__m512i*>(to), __m512i(bits.words));
#elif defined(__SSE2__)
  for (int i = 0; i < width<cpu_vector> / 128; ++i) {
    using half = uint64_t __attribute__((vector_size(16)));
    _mm_stream_si128(static_cast<__m128i*>(to) + i, __m128i(half{bits.words[2 * i], bits.words[2 * i + 1]}));
  }
#else
  __builtin_memcpy(to, &bits, sizeof bits);
#endif
}

inline void end_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace detail
BITSPAN_END_NAMESPACE
