// SPDX-License-Identifier: Apache-2.0
//
// Loads and stores of whole units. Each goes through `unit_at`, and stays in the view whatever its words and address.
#pragma once

#include "../views/bit_span.hpp"
#include "cut.hpp"
#include "policy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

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

template <class T>
using byte_like = stl::conditional_t<stl::is_const_v<T>, uint8_t const, uint8_t>;

/// The same bits, or those of some values, as a view of bytes.
template <class Word>
BITSPAN_HOST_DEVICE auto as_byte_view(bit_span<Word> bits) {
  return bit_span<byte_like<Word>>{reinterpret_cast<byte_like<Word>*>(bits.words()), bits.begin_bit(), bits.end_bit(),
                                   bits.memory()};
}

template <class T>
BITSPAN_HOST_DEVICE auto as_byte_view(span<T> values, memory_space where = memory_space::any) {
  return bit_span<byte_like<T>>{reinterpret_cast<byte_like<T>*>(values.data()), 0, values.size_bytes() * 8, where};
}

/// The way back, for a view that begins and ends with a byte.
template <class Byte>
BITSPAN_HOST_DEVICE span<Byte> bytes_under(bit_span<Byte> bits) {
  return {bits.words() + word_index<Byte>(bits.begin_bit()), word_index<Byte>(bits.size())};
}

/// The same memory as other elements, for which it must be aligned.
template <class T, class From>
BITSPAN_HOST_DEVICE span<T> retyped(span<From> elements) {
  return {reinterpret_cast<T*>(elements.data()), elements.size_bytes() / sizeof(T)};
}

template <class Unit, int AlignmentBits>
struct __attribute__((may_alias, packed, aligned(AlignmentBits / 8))) in_memory {
  Unit value;
};

/// The unit that begins `offset` bytes after the byte that holds `position`. A checked build proves that each of its
/// bytes holds a bit of the view.
template <class Unit, class Access, class Word>
BITSPAN_HOST_DEVICE auto& unit_at(bit_span<Word> bits, int64_t position, int64_t offset) {
  int64_t const byte = word_index<uint8_t>(bits.begin_bit() + position);
  check_within(byte + offset, byte + offset + bytes_in<Unit>, word_index<uint8_t>(bits.begin_bit()),
               num_bitmask_words<uint8_t>(bits.end_bit()));
  using Plain = in_memory<Unit, Access::template alignment<Unit>>;
  using Stored = stl::conditional_t<stl::is_const_v<Word>, Plain const, Plain>;
  return *reinterpret_cast<Stored*>(reinterpret_cast<byte_like<Word>*>(bits.words()) + byte + offset);
}

/// Unit `index` from an aligned position on.
template <class Unit, class Access, class Word>
BITSPAN_HOST_DEVICE Unit load_aligned(bit_span<Word> bits, int64_t position, int64_t index = 0) {
  return detail::unit_at<Unit, Access>(bits, position, index * bytes_in<Unit>).value;
}

template <class Access, class Word, class Unit>
BITSPAN_HOST_DEVICE void store_aligned(bit_span<Word> bits, int64_t position, int64_t index, Unit value) {
  detail::unit_at<Unit, Access>(bits, position, index * bytes_in<Unit>).value = value;
}

/// Unit `index` from any position on. The view must go on for the policy's halo on both sides of it.
template <class Unit, class Access, class Word>
BITSPAN_HOST_DEVICE Unit load_shifted(bit_span<Word> bits, int64_t position, int64_t index) {
  constexpr known about = Access::views_are;
  int const shift =
      about == known::present_and_aligned ? 0 : detail::phase(bits, position, Access::template alignment<Unit>);
  auto const load = [&](auto like, int64_t bytes) -> decltype(like) {
    return detail::unit_at<decltype(like), Access>(bits, position - shift, index * bytes_in<Unit> + bytes).value;
  };
  bool const is_absent = about == known::nothing && bits.is_absent();
  bool const needs_more = about == known::present || (!is_absent && shift != 0);
  Unit const low = is_absent ? filled<Unit>(true) : load(Unit{}, 0);
  if constexpr (about == known::present_and_aligned) {
    return low;
  } else if constexpr (!Access::is_gpu) {
    return needs_more ? detail::each_word(join_bytes{{}, shift}, low, load(low, shift != 0)) : low;
  } else if constexpr (stl::is_integral_v<Unit>) {
    return bitspan::funnel_shift(low, needs_more ? load(low, bytes_in<Unit>) : filled<Unit>(true), shift);
  } else {
    return detail::shift_down(low, needs_more ? load(vector<2>{}, bytes_in<Unit>) : filled<vector<2>>(true), shift);
  }
}

/// Stores a unit at the start of one of `out`'s tiles, without the bits that lie outside the view.
template <class Access, class Word, class Unit>
BITSPAN_HOST_DEVICE void store_tile(bit_span<Word> out, int64_t start, Unit unit) {
  if (start >= 0 && start + width<Unit> <= out.size()) return detail::store_aligned<Access>(out, start, 0, unit);
  auto const next_word = [&](auto word) {
    using T = decltype(word);
    auto const missing = detail::max<int64_t>(-start, 0);
    if (missing < width<T>) out.store(start + missing, static_cast<T>(word >> missing), width<T> - missing);
    start += width<T>;
    return word;
  };
  detail::each_word(next_word, unit);
}

/// clang has no streaming access to `unsigned long`, which `uint64_t` is.
template <class T>
using streamed_bits = stl::conditional_t<sizeof(T) == 8, unsigned long long, unsigned_of_size<sizeof(T)>>;

/// A load or store of 4 or 8 bytes of a GPU's global memory, which its L2 cache need not keep.
template <class T>
BITSPAN_HOST_DEVICE T load_streaming(T const& from) {
#ifdef __CUDA_ARCH__
  auto const bits = __ldcs(reinterpret_cast<streamed_bits<T> const*>(&from));
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
#else
  return from;
#endif
}

template <class T>
BITSPAN_HOST_DEVICE void store_streaming(T& to, T const& value) {
#if defined(__CUDA_ARCH__) && !defined(__CUDA__)  // clang has no such intrinsic.
  streamed_bits<T> bits;
  memcpy(&bits, &value, sizeof bits);
  __stcs(reinterpret_cast<decltype(bits)*>(&to), bits);
#else
  to = value;
#endif
}

/// Whether values of a type never straddle an aligned vector, so that a GPU can load several at once.
template <class T>
inline constexpr bool fits_vectors = alignof(T) == sizeof(T) && sizeof(T) <= 16 && stl::is_trivial_v<T>;

template <class T, int Count>
struct alignas(Count * sizeof(T)) value_vector {
  T values[Count];
};

/// The address of a value, counted in values.
template <class T>
BITSPAN_HOST_DEVICE uint64_t value_address(span<T> values) {
  return reinterpret_cast<uint64_t>(values.data()) / sizeof(T);
}

/// The `Count` values from `first` on, whose `value_address` is a multiple of `Count`.
template <int Count, class Access, class T>
BITSPAN_HOST_DEVICE auto load_values(span<T const> values, int64_t first) {
  using Raw = stl::conditional_t<Count * sizeof(T) == 16, vector<2>, uint64_t>;  // One load, whatever `T` is made of.
  Raw const raw = detail::unit_at<Raw, Access>(detail::as_byte_view(values), 0, first * bytes_in<T>).value;
  value_vector<T, Count> loaded;
  static_assert(sizeof loaded == sizeof raw);
  memcpy(&loaded, &raw, sizeof raw);
  return loaded;
}

/// The twin of `load_values`, for 16 bytes.
template <class Access, class T, int Count>
BITSPAN_HOST_DEVICE void store_values(span<T> values, int64_t first, value_vector<T, Count> const& stored) {
  vector<2> raw;
  static_assert(sizeof stored == sizeof raw);
  memcpy(&raw, &stored, sizeof raw);
  detail::unit_at<vector<2>, Access>(detail::as_byte_view(values), 0, first * bytes_in<T>).value = raw;
}

/// For a CPU: one bit for each of the 64 bytes from `first` on, set where the byte is not zero.
template <class Access>
BITSPAN_HOST_DEVICE uint64_t bytes_to_word(span<uint8_t const> bytes, int64_t first) {
  using Vector = typename Access::widest;
  uint64_t word = 0;
  for (int at = 0; at < 64; at += width<Vector> / 8)
    word |= uint64_t{bytes_to_bits(detail::unit_at<Vector, Access>(detail::as_byte_view(bytes), 0, first + at).value)}
            << at;
  return word;
}

/// The same for `answer(0)` to `answer(63)`. Compilers vectorise a loop that writes bytes, but not one that shifts.
template <class Access, class Answer>
BITSPAN_HOST_DEVICE uint64_t answers_to_word(Answer const& answer) {
  uint8_t answers[64];
  for (int i = 0; i < 64; ++i) answers[i] = answer(i);
  return detail::bytes_to_word<Access>(answers, 0);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
