// SPDX-License-Identifier: Apache-2.0
//
// A claim is a function that calls the library, with arguments that stand for all values at once. `./dev prove` shows
// that on no path does a `check` fail, an access leave the memory that is `allowed`, or UBSan find anything.
#pragma once

#include <bitspan/bitspan.hpp>

// The solver gives these their meaning, so they have no bodies.
extern "C" {
/// Leaves out the paths on which it is false.
void assume(bool);
void check(bool, int line);
/// The bytes [begin, end) from `words` on may be loaded, and if `writable`, stored too.
void allowed(void const* words, std::int64_t begin, std::int64_t end, bool writable);
/// Up to here the library may refuse its arguments, and from here on it must not.
void accepted();
std::int64_t any_value();
/// So that the compiler keeps the loads that a value comes from.
void keep(std::uint64_t);
}

/// What memory holds, whether it is allowed or not.
template <class Word>
Word peek(Word const*);

#define CHECK(...) check(__VA_ARGS__, __LINE__)

// `./dev prove` defines these three for each proof.
#ifndef WORD
#define WORD std::uint8_t
#define SIDE on_device
#define ORDER lsb_first
#endif

using word = WORD;
inline constexpr int word_bits = 8 * sizeof(word);

namespace claims {

using namespace bitspan;

inline void assume_buffer(word const* words) {
  assume(words != nullptr && reinterpret_cast<uint64_t>(words) % sizeof(word) == 0);
}

/// Allows exactly the words that hold a bit of [begin, end).
inline void allow_range(word const* words, int64_t begin, int64_t end, bool writable = false) {
  constexpr int64_t bytes = sizeof(word);
  if (begin < 0 || begin >= end) return;
  assume_buffer(words);
  allowed(words, begin / word_bits * bytes, ((end - 1) / word_bits + 1) * bytes, writable);
}

inline bool bit_in_memory(word const* words, int64_t bit) {
  return (peek(words + bit / word_bits) >> bit % word_bits & 1U) != 0;
}

}  // namespace claims
