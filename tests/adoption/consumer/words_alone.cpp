// SPDX-License-Identifier: Apache-2.0
//
// Code in the style of cuDF's scalar helpers, with words.hpp as the only file of the library.
#include <bitspan/words.hpp>

namespace cudf = bitspan;

constexpr cudf::bitmask_type words[] = {0x80000001U, 0x00000003U};
static_assert(cudf::get_mask_offset_word(words, 0, 31, 33) == 3);
static_assert(cudf::word_index(32) == 1 && cudf::num_bitmask_words(33) == 2);

#ifdef __CUDACC__
__global__ void shift_down(cudf::bitmask_type const* in, int begin, int end, cudf::bitmask_type* out) {
  int const index = static_cast<int>(threadIdx.x);
  if (index < cudf::num_bitmask_words(end - begin)) out[index] = cudf::get_mask_offset_word(in, index, begin, end);
}
#endif

int main() {
  cudf::bitmask_type mask[2] = {};
  cudf::set_bit(mask, 33);
  return mask[0] == 0 && mask[1] == 2 ? 0 : 1;
}
