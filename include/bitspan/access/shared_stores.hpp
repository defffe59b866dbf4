// SPDX-License-Identifier: Apache-2.0
//
// Stores to some bits of a word whose other bits other lanes may write meanwhile. A GPU's atomics are 32 bits wide at
// least, and one on the last byte of a byte mask would leave the mask. Such a byte is written under a lock.
#pragma once

#include "memory.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// `store_masked` for a byte that other threads of this source file's kernels may write too.
BITSPAN_HOST_DEVICE inline void store_in_shared_byte(uint8_t& byte, uint8_t value, uint8_t mask) {
#ifdef __CUDA_ARCH__
  if (mask != 0xFF) {
    constexpr unsigned lock_count = 4093;  // A prime, so that masks at any regular distance spread over the locks.
    static unsigned locks[lock_count];
    unsigned* const lock = locks + static_cast<unsigned>(reinterpret_cast<uint64_t>(&byte)) % lock_count;
    uint8_t volatile& shared = byte;
    // A bit that is seen to hold its value counts as written, so most of a crowd that waits for one byte needs no turn.
    while ((mask &= shared ^ value) != 0) {
      if (atomicExch(lock, 1) != 0) continue;
      __threadfence();
      shared = static_cast<uint8_t>((shared & ~mask) | (value & mask));
      __threadfence();
      atomicExch(lock, 0);
      return;
    }
    return;
  }
#endif
  bitspan::store_masked(byte, value, mask);
}

/// Stores the bits of `value` that `mask` selects in the 32-bit tile of `out` that begins at `start`. They must lie in
/// the view. All writers of one tile of a byte mask must pass the same view, or views that share no bit.
template <class Access, class Word>
BITSPAN_HOST_DEVICE void store_in_shared_tile(bit_span<Word> out, int64_t start, uint32_t value, uint32_t mask) {
  if (mask == 0) return;
  check_within(start + lowest_set_bit(mask), start + highest_set_bit(mask) + 1, 0, out.size());
  int64_t const bit = out.begin_bit() + start;
  if constexpr (sizeof(Word) > 1) {
    auto const shift = static_cast<int>(bit) & (width<Word> - 32);
    bitspan::store_masked<Word>(out.words()[word_index<Word>(bit)], Word{value} << shift, Word{mask} << shift);
  } else if (Access::is_gpu && start >= 0 && start + 32 <= out.size()) {
    bitspan::store_masked(*reinterpret_cast<uint32_t*>(out.words() + word_index<Word>(bit)), value, mask);
  } else {
    BITSPAN_KEEP_LOOP
    for (int64_t byte = word_index<Word>(bit); mask != 0; ++byte, mask >>= 8, value >>= 8) {
      if (auto const part = static_cast<uint8_t>(mask); part != 0)
        store_in_shared_byte(out.words()[byte], static_cast<uint8_t>(value), part);
    }
  }
}

/// The same for the low `count` bits of `value`, at any position.
template <class Access, class Word>
BITSPAN_HOST_DEVICE void store_shared(bit_span<Word> out, int64_t position, uint32_t value, int count) {
  int const shift = detail::phase(out, position, 32);
  uint32_t const mask = set_least_significant_bits(count);
  detail::store_in_shared_tile<Access>(out, position - shift, value << shift, mask << shift);
  detail::store_in_shared_tile<Access>(out, position - shift + 32, funnel_shift_up(value, 0, shift),
                                       funnel_shift_up(mask, 0, shift));
}

/// For words that only the lanes of one call add to. The tests' CPU takes those lanes in turn.
template <class T>
BITSPAN_HOST_DEVICE void atomic_add(T& sum, int64_t value) {
#ifdef __CUDA_ARCH__
  using native = stl::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<native*>(&sum), static_cast<native>(value));
#else
  sum = static_cast<T>(sum + static_cast<T>(value));
#endif
}

BITSPAN_HOST_DEVICE inline void atomic_clear(uint32_t& word, uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicAnd(&word, ~bits);
#else
  word &= ~bits;
#endif
}

BITSPAN_HOST_DEVICE inline void atomic_flip(uint32_t& word, uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicXor(&word, bits);
#else
  word ^= bits;
#endif
}

}  // namespace detail
BITSPAN_END_NAMESPACE
