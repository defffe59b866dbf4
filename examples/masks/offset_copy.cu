// SPDX-License-Identifier: Apache-2.0
//
// A plain kernel on the word functions: it copies a range of bits to the start of another mask.
#include <bitspan/bitspan.cuh>
#include <cstdio>

using bitspan::bitmask_type;
using bitspan::device_span;

/// One thread for each word of the destination. No thread reads a word past the one that holds bit `end - 1`.
__global__ void offset_copy(device_span<bitmask_type const> source, int begin, int end,
                            device_span<bitmask_type> destination) {
  int const word = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (begin < end && word <= bitspan::word_index(end - begin - 1)) {
    destination[word] = bitspan::get_mask_offset_word(source, word, begin, end);
  }
}

int main() try {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("skipped: no GPU");
    return 4;
  }
  bitspan::device const gpu;
  bitspan::device_mask source{gpu, 512, false};  // Exactly 16 words.
  bitspan::fill(gpu, source.bits().slice(500, 512), true);
  bitspan::device_mask copy{gpu, 512 - 13};

  offset_copy<<<1, 32>>>(source.words(), 13, 512, copy.words());

  bool const is_right = bitspan::equal(gpu, source.bits().slice(13, 512), copy);
  std::printf("The copy of bits [13, 512) is %s.\n", is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
