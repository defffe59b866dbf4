// SPDX-License-Identifier: Apache-2.0
//
// Arithmetic on the words of a bitmask. This header can be copied and used alone.
//
// Bits are numbered from the least significant, a range is [begin, end), and a word is an unsigned integer of 8, 32
// or 64 bits. A `mask` or `source` is anything that indexes words: a pointer, an array or a span. Its elements may also
// be signed integers, `char` or `std::byte`.
#pragma once

#if __cplusplus < 201703L
#error "bitspan needs C++17 or later"
#endif

#ifdef __CUDACC_RTC__
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#else
// The standard headers, because any libcu++ header adds over a second to an nvcc compile.
#include <cstddef>
#include <cstdint>
#include <type_traits>
#endif

#ifndef BITSPAN_CHECKED
#ifdef NDEBUG
#define BITSPAN_CHECKED 0
#else
#define BITSPAN_CHECKED 1
#endif
#endif

// The version and the mode are in every symbol, so different copies of the library can share a process.
#if BITSPAN_CHECKED
#define BITSPAN_ABI v0_2_0_checked
#else
#define BITSPAN_ABI v0_2_0
#endif
// clang-format off
#define BITSPAN_BEGIN_NAMESPACE namespace bitspan { inline namespace BITSPAN_ABI {
#define BITSPAN_END_NAMESPACE } }
// clang-format on

#ifdef __CUDACC__
#define BITSPAN_HOST_DEVICE __host__ __device__
#else
#define BITSPAN_HOST_DEVICE
#endif

BITSPAN_BEGIN_NAMESPACE

#ifdef __CUDACC_RTC__
namespace stl = ::cuda::std;
#else
namespace stl = ::std;
#endif
using stl::int64_t;
using stl::size_t;
using stl::uint32_t;
using stl::uint64_t;
using stl::uint8_t;

using bitmask_type = uint32_t;

namespace detail {

template <class T>
BITSPAN_HOST_DEVICE T&& declval();

template <class T>
using plain_t = stl::remove_cv_t<stl::remove_reference_t<T>>;

template <class T, bool = (stl::is_integral_v<T> && !stl::is_same_v<T, bool>) || stl::is_same_v<T, stl::byte>>
struct unsigned_of {
  using type = T;
};
template <class T>
struct unsigned_of<T, true> : stl::make_unsigned<T> {};

/// The word that an element of a buffer is taken as: `std::byte`, `char` and signed integers count as unsigned ones.
template <class T>
using word_for = typename unsigned_of<stl::remove_cv_t<T>>::type;

/// The word type of a pointer, array or span.
template <class Words>
using word_of = word_for<plain_t<decltype(declval<Words const&>()[0])>>;

/// The element itself, as its word. The language lets an unsigned type alias its signed twin and `std::byte`.
template <class T>
BITSPAN_HOST_DEVICE constexpr word_for<T>& as_word(T& element) {
  if constexpr (stl::is_same_v<T, word_for<T>>) {
    return element;
  } else {
    return reinterpret_cast<word_for<T>&>(element);
  }
}

template <class T>
inline constexpr int width = sizeof(T) * 8;

inline constexpr int64_t no_limit = 0x7FFFFFFFFFFFFFFF;

template <class T>
inline constexpr bool is_word =
    stl::is_unsigned_v<T> && !stl::is_same_v<T const, bool const> && sizeof(T) != 2 && sizeof(T) <= 8;

template <class T>
BITSPAN_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BITSPAN_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
BITSPAN_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  return detail::min(detail::max(value, low), high);
}

/// Rounds up, and does not overflow at the type's maximum.
template <class T, class Divisor>
BITSPAN_HOST_DEVICE constexpr T divide_up(T value, Divisor divisor) {
  auto const by = static_cast<T>(divisor);
  return static_cast<T>(value / by + (value % by != 0));
}

/// `word = word & keep | add`, as one atomic operation for each half that has an effect. Returns the word as it was
/// before the last of them.
template <class Word>
BITSPAN_HOST_DEVICE Word atomic_update(Word& word, Word keep, Word add) {
  static_assert(sizeof(Word) >= 4, "bitspan: bytes have no exact atomic; use a mask of 32- or 64-bit words");
  bool const clears = static_cast<Word>(~keep) != 0;
  Word before = 0;
#ifdef __CUDA_ARCH__
  if (__isLocal(&word)) {  // One thread's own memory, where an atomic is an error.
    before = word;
    word = (before & keep) | add;
    return before;
  }
  using native = stl::conditional_t<sizeof(Word) == 4, unsigned, unsigned long long>;
  if (clears) before = atomicAnd(reinterpret_cast<native*>(&word), keep);
  if (add != 0) before = atomicOr(reinterpret_cast<native*>(&word), add);
#else
  if (clears) before = __atomic_fetch_and(&word, keep, __ATOMIC_RELAXED);
  if (add != 0) before = __atomic_fetch_or(&word, add, __ATOMIC_RELAXED);
#endif
  return before;
}

}  // namespace detail

// ---- Sizes and positions

template <class T>
BITSPAN_HOST_DEVICE constexpr size_t size_in_bits() {
  return detail::width<T>;
}

/// The word that holds `bit`. For the last word of a range, pass `end - 1`: bit `end` is not in the range.
template <class Word = bitmask_type, class Index>
BITSPAN_HOST_DEVICE constexpr Index word_index(Index bit) {
  static_assert(detail::is_word<Word>, "bitspan: a word is an unsigned integer of 8, 32 or 64 bits");
  return static_cast<Index>(bit >> (sizeof(Word) == 1 ? 3 : sizeof(Word) == 4 ? 5 : 6));
}

/// The place of `bit` in its word.
template <class Word = bitmask_type, class Index>
BITSPAN_HOST_DEVICE constexpr Index intra_word_index(Index bit) {
  return static_cast<Index>(bit & (detail::width<Word> - 1));
}

template <class Word = bitmask_type, class Index>
BITSPAN_HOST_DEVICE constexpr Index num_bitmask_words(Index bits) {
  return static_cast<Index>(word_index<Word>(bits) + (intra_word_index<Word>(bits) != 0));
}

/// The bytes that hold `bits`, rounded up to a multiple of `padding`. The library itself needs no padding.
template <class Index>
BITSPAN_HOST_DEVICE constexpr size_t bitmask_allocation_size_bytes(Index bits, size_t padding = 64) {
  return detail::divide_up(static_cast<size_t>(num_bitmask_words<uint8_t>(bits)), padding) * padding;
}

// ---- One word

/// The low `n` bits set, for `n` from 0 to the word's width inclusive.
template <class Word = bitmask_type, class Index>
BITSPAN_HOST_DEVICE constexpr Word set_least_significant_bits(Index n) {
  // NOLINTBEGIN(clang-analyzer-core.BitwiseShift): `./dev prove` shows that no `placement` has a negative count.
  return n >= static_cast<Index>(detail::width<Word>) ? static_cast<Word>(~Word{0})
                                                      : static_cast<Word>((Word{1} << n) - 1);
  // NOLINTEND(clang-analyzer-core.BitwiseShift)
}

/// The high `n` bits set, for `n` from 0 to the word's width inclusive.
template <class Word = bitmask_type, class Index>
BITSPAN_HOST_DEVICE constexpr Word set_most_significant_bits(Index n) {
  return static_cast<Word>(~set_least_significant_bits<Word>(detail::width<Word> - static_cast<int>(n)));
}

/// A word from bit `shift` of the pair (`low`, `high`), for `shift` below the width. Never shifts by the width.
template <class Word>
BITSPAN_HOST_DEVICE constexpr Word funnel_shift(Word low, Word high, int shift) {
  if constexpr (sizeof(Word) == 8) {
    return (low >> shift) | (high << 1 << (63 - shift));
  } else {
    // No wider than it must be: with 64-bit arithmetic on bytes, ptxas 13.0 has made wrong code.
    using Pair = stl::conditional_t<sizeof(Word) == 4, uint64_t, uint32_t>;
    return static_cast<Word>((Pair{high} << detail::width<Word> | low) >> shift);
  }
}

/// Writes the bits of `value` that `mask` selects and keeps the others. On 32- and 64-bit words, threads may do so
/// at once with disjoint masks.
template <class Word>
BITSPAN_HOST_DEVICE constexpr void store_masked(Word& word, Word value, Word mask) {
  if (mask == static_cast<Word>(~Word{0})) {
    word = value;
  } else if constexpr (sizeof(Word) == 1) {
    word = static_cast<Word>((word & ~mask) | (value & mask));
  } else {
    detail::atomic_update<Word>(word, value | ~mask, value & mask);
  }
}

// ---- One bit

namespace detail {
template <class Word, class Index>
BITSPAN_HOST_DEVICE constexpr Word only_bit(Index bit) {
  return static_cast<Word>(Word{1} << intra_word_index<Word>(bit));
}
}  // namespace detail

template <class Words, class Index, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE constexpr bool bit_is_set(Words const& mask, Index bit) {
  return (static_cast<Word>(mask[word_index<Word>(bit)]) >> intra_word_index<Word>(bit) & 1U) != 0;
}

/// The bit, or `fallback` where the mask is absent.
template <class Word, class Index>
BITSPAN_HOST_DEVICE constexpr bool bit_value_or(Word const* mask, Index bit, bool fallback) {
  return mask != nullptr ? bit_is_set(mask, bit) : fallback;
}

template <class Index>
BITSPAN_HOST_DEVICE constexpr bool bit_value_or(decltype(nullptr), Index, bool fallback) {
  return fallback;
}

/// Not atomic: no other thread may write this word meanwhile.
template <class Words, class Index, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE constexpr void set_bit_unsafe(Words&& mask, Index bit) {
  detail::as_word(mask[word_index<Word>(bit)]) |= detail::only_bit<Word>(bit);
}

/// Not atomic: no other thread may write this word meanwhile.
template <class Words, class Index, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE constexpr void clear_bit_unsafe(Words&& mask, Index bit) {
  detail::as_word(mask[word_index<Word>(bit)]) &= static_cast<Word>(~detail::only_bit<Word>(bit));
}

/// Atomic, so for 32- and 64-bit words only.
template <class Words, class Index, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE void set_bit(Words&& mask, Index bit) {
  detail::atomic_update<Word>(detail::as_word(mask[word_index<Word>(bit)]), ~Word{0}, detail::only_bit<Word>(bit));
}

/// Atomic, so for 32- and 64-bit words only.
template <class Words, class Index, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE void clear_bit(Words&& mask, Index bit) {
  detail::atomic_update<Word>(detail::as_word(mask[word_index<Word>(bit)]), ~detail::only_bit<Word>(bit), 0);
}

// ---- A word at any bit

namespace detail {

/// Where word `index` of the range [begin, end) lies in a buffer: `bits` bits, from bit `shift` of `word` on.
/// Every load and store at the edge of a range takes its bounds from here.
template <class Word>
struct placement {
  int64_t word = 0;
  int shift = 0;
  int bits = 0;

  /// A word that the range does not have gets no bits, whatever its index.
  BITSPAN_HOST_DEVICE constexpr placement(int64_t index, int64_t begin, int64_t end) {
    int64_t const size = begin >= 0 && begin < end ? end - begin : 0;
    bool const exists = index >= 0 && index <= word_index<Word>(size);
    word = word_index<Word>(begin) + (exists ? index : 0);
    shift = static_cast<int>(intra_word_index<Word>(begin));
    bits = exists ? static_cast<int>(detail::min<int64_t>(size - index * width<Word>, width<Word>)) : 0;
  }

  /// The last bit is `shift + bits - 1`. Asking about the end bit instead reads one word too many.
  BITSPAN_HOST_DEVICE constexpr bool reaches_next_word() const { return shift + bits > width<Word>; }
  BITSPAN_HOST_DEVICE constexpr Word mask() const { return set_least_significant_bits<Word>(bits); }
};

}  // namespace detail

/// Word `destination_word_index` of the range [source_begin_bit, source_end_bit), as if the range began at bit 0.
/// Bits outside the range are zero, at any index. Loads only words that hold a bit of the result.
template <class Words, class Index, class Begin, class End, class Word = detail::word_of<Words>>
BITSPAN_HOST_DEVICE constexpr Word get_mask_offset_word(Words const& source, Index destination_word_index,
                                                        Begin source_begin_bit, End source_end_bit) {
  detail::placement<Word> const at{static_cast<int64_t>(destination_word_index), static_cast<int64_t>(source_begin_bit),
                                   static_cast<int64_t>(source_end_bit)};
  Word const low = at.bits > 0 ? static_cast<Word>(source[at.word]) : Word{0};
  Word const high = at.reaches_next_word() ? static_cast<Word>(source[at.word + 1]) : Word{0};
  return static_cast<Word>(funnel_shift(low, high, at.shift) & at.mask());
}

/// The twin of `get_mask_offset_word`: stores `value` as word `source_word_index` of the range. Bits at and past the
/// end are dropped, and every other bit of the buffer keeps its value, as by `store_masked`.
template <class Words, class Index, class Begin, class End>
BITSPAN_HOST_DEVICE constexpr void set_mask_offset_word(Words&& destination, Index source_word_index,
                                                        Begin destination_begin_bit, End destination_end_bit,
                                                        detail::word_of<Words> value) {
  using Word = detail::word_of<Words>;
  detail::placement<Word> const at{static_cast<int64_t>(source_word_index), static_cast<int64_t>(destination_begin_bit),
                                   static_cast<int64_t>(destination_end_bit)};
  if (at.bits == 0) return;
  store_masked(detail::as_word(destination[at.word]), static_cast<Word>(value << at.shift),
               static_cast<Word>(at.mask() << at.shift));
  if (at.reaches_next_word()) {
    int const stored = detail::width<Word> - at.shift;
    store_masked(detail::as_word(destination[at.word + 1]), static_cast<Word>(value >> stored),
                 static_cast<Word>(at.mask() >> stored));
  }
}

// ---- Counting and moving the bits of a word

namespace detail {

template <class Word>
BITSPAN_HOST_DEVICE constexpr Word in_each_byte(int byte) {
  return static_cast<Word>(0x0101010101010101U * static_cast<uint8_t>(byte));
}

BITSPAN_HOST_DEVICE constexpr int portable_popcount(uint64_t word) {
  word -= word >> 1 & in_each_byte<uint64_t>(0x55);
  word = (word & in_each_byte<uint64_t>(0x33)) + (word >> 2 & in_each_byte<uint64_t>(0x33));
  return static_cast<int>(((word + (word >> 4)) & in_each_byte<uint64_t>(0x0F)) * in_each_byte<uint64_t>(1) >> 56);
}

#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(__CUDACC_RTC__)
__attribute__((cold, const, noinline)) inline int popcount_without_instruction(uint64_t word) {
  return portable_popcount(word);
}

/// Compilers leave this instruction out by default, although nearly every x86 has it.
inline int x86_popcount(uint64_t word) {
  if (__builtin_expect(!__builtin_cpu_supports("popcnt"), 0)) return popcount_without_instruction(word);
  asm volatile("popcnt %0, %0" : "+r"(word));
  if (word > 64) __builtin_unreachable();
  return static_cast<int>(word);
}
#endif

}  // namespace detail

template <class Word>
BITSPAN_HOST_DEVICE constexpr int popcount(Word word) {
  static_assert(stl::is_unsigned_v<Word>, "bitspan: a word is unsigned");
  if (!__builtin_is_constant_evaluated()) {
#if defined(__CUDA_ARCH__)
    return sizeof(Word) == 8 ? __popcll(word) : __popc(static_cast<unsigned>(word));
#elif defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(word);
#elif defined(__x86_64__)
    return detail::x86_popcount(word);
#endif
  }
  return detail::portable_popcount(word);
}

/// The place of the lowest set bit, or the width for a word of zeros.
template <class Word>
BITSPAN_HOST_DEVICE constexpr int lowest_set_bit(Word word) {
#ifndef __CUDA_ARCH__
  if (word != 0) return __builtin_ctzll(word);
#endif
  return popcount(static_cast<Word>(~word & (word - 1)));
}

/// The place of the highest set bit, or -1 for a word of zeros.
template <class Word>
BITSPAN_HOST_DEVICE constexpr int highest_set_bit(Word word) {
#ifdef __CUDA_ARCH__
  if (sizeof(Word) <= 4 && !__builtin_is_constant_evaluated()) return 31 - __clz(static_cast<int>(word));
#endif
  for (int step = 1; step < detail::width<Word>; step *= 2) word |= static_cast<Word>(word >> step);
  return popcount(word) - 1;
}

/// The place of the set bit that has `rank` set bits below it. The word must have more than `rank`.
template <class Word>
BITSPAN_HOST_DEVICE constexpr int select_in_word(Word word, int rank) {
  int place = 0;
  for (int step = detail::width<Word> / 2; step > 0; step /= 2) {
    if (popcount(static_cast<Word>(word & set_least_significant_bits<Word>(place + step))) <= rank) place += step;
  }
  return place;
}

/// Reverses the bits of each byte: least significant first (Arrow, Parquet) to most significant first (ORC), or back.
template <class Word>
BITSPAN_HOST_DEVICE constexpr Word flip_bit_order(Word word) {
  using Mask = stl::conditional_t<stl::is_integral_v<Word>, Word, uint64_t>;  // A CPU's vector of words works too.
  auto const nibbles = detail::in_each_byte<Mask>(0x0F);
  auto const pairs = detail::in_each_byte<Mask>(0x33);
  auto const bits = detail::in_each_byte<Mask>(0x55);
  word = static_cast<Word>((word & nibbles) << 4 | (word >> 4 & nibbles));
  word = static_cast<Word>((word & pairs) << 2 | (word >> 2 & pairs));
  return static_cast<Word>((word & bits) << 1 | (word >> 1 & bits));
}

namespace detail {

/// `high` moved up by `shift`, which is below 32, with the top bits of `low` after it.
BITSPAN_HOST_DEVICE constexpr uint32_t funnel_shift_up(uint32_t low, uint32_t high, int shift) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) return __funnelshift_l(low, high, static_cast<unsigned>(shift));
#endif
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) << shift >> 32);
}

/// A 32-bit mask as eight nibbles. Bits move within all nibbles at once, and between them with one shift each.
struct nibbles {
  uint32_t mask;

  /// `word`, but in each nibble whose bit `gap` is clear in the mask, the bits that `places` names move up by one.
  BITSPAN_HOST_DEVICE constexpr uint32_t move_up(uint32_t word, int gap, uint32_t places) const {
    // The subtraction runs on the multiplier, where a complement would take a GPU's busier logic unit.
    uint32_t const moving = 0x11111111U * places - (mask >> gap & 0x11111111U) * places;
    return (word & ~moving) | (word << 1 & moving);
  }

  /// The set bits of the nibble that starts at bit `at`.
  BITSPAN_HOST_DEVICE constexpr int ones(int at) const { return bitspan::popcount(mask & 15U << at); }
};

}  // namespace detail

/// The bits of `word` that `mask` selects, packed at the low end (x86's PEXT).
template <class Word>
BITSPAN_HOST_DEVICE constexpr Word compress_bits(Word word, Word mask) {
#if defined(__BMI2__) && !defined(__CUDACC__)
  if (!__builtin_is_constant_evaluated()) return static_cast<Word>(__builtin_ia32_pext_di(word, mask));
#endif
  uint32_t halves[2]{};  // A GPU's shifts have 32 bits.
  for (int half = 0; 32 * half < detail::width<Word>; ++half) {
    detail::nibbles const selected{static_cast<uint32_t>(uint64_t{mask} >> 32 * half)};
    auto tops = static_cast<uint32_t>(uint64_t{word} >> 32 * half);  // Each nibble's selected bits go to its top.
    for (int gap = 1; gap < 4; ++gap) tops = selected.move_up(tops, gap, (2U << gap) - 1);
    for (int at = 28; at >= 0; at -= 4) {
      halves[half] = detail::funnel_shift_up(tops << (28 - at), halves[half], selected.ones(at));
    }
  }
  return static_cast<Word>(halves[0] | uint64_t{halves[1]} << popcount(static_cast<uint32_t>(mask)));
}

/// The low bits of `word`, spread to the places that `mask` selects (x86's PDEP).
template <class Word>
BITSPAN_HOST_DEVICE constexpr Word expand_bits(Word word, Word mask) {
#if defined(__BMI2__) && !defined(__CUDACC__)
  if (!__builtin_is_constant_evaluated()) return static_cast<Word>(__builtin_ia32_pdep_di(word, mask));
#endif
  uint32_t halves[2]{};
  for (int half = 0; 32 * half < detail::width<Word>; ++half) {
    detail::nibbles const selected{static_cast<uint32_t>(uint64_t{mask} >> 32 * half)};
    auto rest = static_cast<uint32_t>(uint64_t{word} >> half * popcount(static_cast<uint32_t>(mask)));
    for (int at = 0; at < 32; at += 4) {
      halves[half] = funnel_shift(halves[half], rest, 4);
      rest >>= selected.ones(at);
    }
    for (int gap = 0; gap < 3; ++gap) halves[half] = selected.move_up(halves[half], gap, 15U << gap & 15U);
  }
  return static_cast<Word>((halves[0] | uint64_t{halves[1]} << 32) & mask);
}

BITSPAN_END_NAMESPACE
