// SPDX-License-Identifier: Apache-2.0
//
// NVRTC compiles this for cupy_kernel.py.
#include <bitspan/bitspan.cuh>

/// Each block marks the numbers in one row of a matrix, and counts them. The rows' bits follow each other without
/// padding, so neighbouring blocks share a word.
extern "C" __global__ void mark_numbers(float const* matrix, long long columns, unsigned* words, long long* counts) {
  long long const row = blockIdx.x;
  bitspan::device_span<float const> const values{matrix + row * columns, columns};
  bitspan::bit_span const valid{words, row * columns, (row + 1) * columns};
  auto const numbers = pack_if(bitspan::block, counted(valid), [&](long long i) { return !isnan(values[i]); });
  if (bitspan::block.rank() == 0) counts[row] = numbers;
}
