// SPDX-License-Identifier: Apache-2.0
//
// A shared library with its own copy of bitspan, and of the CUDA runtime.
#include <bitspan/bitspan.cuh>

extern "C" void enqueue_count(cudaStream_t stream, uint32_t const* words, int64_t size, int64_t* result) {
  count(bitspan::device{stream}.async(result), bitspan::bit_span{words, 0, size});
}
