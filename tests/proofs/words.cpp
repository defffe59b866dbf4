// SPDX-License-Identifier: Apache-2.0
//
// A word at any offset, for every index, begin and end. A range that is reversed or begins below 0 is empty.
#include "claim.hpp"

namespace claims {

/// Whether a bit of the buffer is bit `k` of word `index` of the range.
inline bool is_bit_of_word(int64_t bit, int64_t index, int64_t k, int64_t begin, int64_t end) {
  return begin >= 0 && bit >= begin && bit < end && (bit - begin) / word_bits == index &&
         (bit - begin) % word_bits == k;
}

extern "C" void get_word(word const* words, int64_t index, int64_t begin, int64_t end, int64_t k) {
  if (k < 0 || k >= word_bits) return;
  allow_range(words, begin, end);
  accepted();
  bool const result = (get_mask_offset_word(words, index, begin, end) >> k & 1U) != 0;
  // If the word has a bit `k` at all, this is it.
  auto const bit = static_cast<int64_t>(static_cast<uint64_t>(begin) + static_cast<uint64_t>(index) * word_bits + k);
  CHECK(result == (is_bit_of_word(bit, index, k, begin, end) && bit_in_memory(words, bit)));
}

extern "C" void set_word(word* words, int64_t index, int64_t begin, int64_t end, word value, int64_t bit) {
  assume(bit >= 0);
  allow_range(words, begin, end, true);
  accepted();
  bool const before = bit_in_memory(words, bit);
  set_mask_offset_word(words, index, begin, end, value);
  auto const k = static_cast<int64_t>((static_cast<uint64_t>(bit) - static_cast<uint64_t>(begin)) % word_bits);
  CHECK(bit_in_memory(words, bit) == (is_bit_of_word(bit, index, k, begin, end) ? (value >> k & 1U) != 0 : before));
}

}  // namespace claims
