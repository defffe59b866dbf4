// SPDX-License-Identifier: Apache-2.0
//
// What a CUDA programmer would write with CUB and Thrust. A mask here is padded 32-bit words and its first bit.
#pragma once

#include "harness.hpp"

namespace bench::baseline {

struct mask {
  uint32_t const* words;
  int64_t begin;
};

void empty_launch(cudaStream_t stream);

int64_t count(cudaStream_t stream, mask in, int64_t n);
void fill(cudaStream_t stream, uint32_t* out, int64_t n);
void copy(cudaStream_t stream, mask in, uint32_t* out, int64_t n);
int64_t and_count(cudaStream_t stream, std::vector<mask> const& in, uint32_t* out, int64_t n);
int64_t pack_positive(cudaStream_t stream, int32_t const* values, uint32_t* out, int64_t n);
int64_t pack(cudaStream_t stream, uint8_t const* bools, uint32_t* out, int64_t n);
void unpack(cudaStream_t stream, mask in, uint8_t* bools, int64_t n);
int64_t concatenate(cudaStream_t stream, std::vector<mask> const& pieces, int64_t piece_size, uint32_t* out);
void segmented_count(cudaStream_t stream, mask in, int32_t const* offsets, int32_t* counts, int64_t segments);
int64_t find_first(cudaStream_t stream, mask in, int64_t n);
void gather(cudaStream_t stream, mask in, int32_t const* indices, uint32_t* out, int64_t n);
int64_t indices(cudaStream_t stream, mask in, int32_t* out, int64_t n);
int64_t compact(cudaStream_t stream, mask in, int32_t const* values, int32_t* out, int64_t n);

}  // namespace bench::baseline
