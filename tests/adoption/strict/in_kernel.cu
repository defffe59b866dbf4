// SPDX-License-Identifier: Apache-2.0
//
// Both nvcc and NVRTC compile this file.
#include <bitspan/bitspan.cuh>

#include "every_call.hpp"

__global__ void by_warp(strict::arguments<bitspan::uint64_t, bitspan::uint64_t> arguments) {
  strict::every_sweep(bitspan::warp, arguments);
}

#ifndef __CUDACC_RTC__
/// on_device.cu has this kernel too, and the two must link.
int64_t count_again(bitspan::device const& gpu, bitspan::bit_span<uint8_t const> bits) { return count(gpu, bits); }
#endif
