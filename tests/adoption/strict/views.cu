// SPDX-License-Identifier: Apache-2.0
//
// The words and the views alone. They stay quick to compile, and need no option under NVRTC.
#include <bitspan/bit_span.hpp>
#include <bitspan/views/offsets.hpp>
#include <bitspan/views/set_bits.hpp>
#include <bitspan/views/span_2d.hpp>

#if defined(CCCL_VERSION) && !defined(__CUDACC_RTC__)
#error "A view header includes CCCL, which adds over a second to a compile"
#endif

__global__ void mark_segments(bitspan::bit_span<unsigned const> bits, bitspan::span_2d<int const> offsets,
                              bitspan::device_span<unsigned> out) {
  for (auto const position : set_bits(bits)) {
    if (auto const segment = find_segment(offsets[0], position)) bitspan::set_bit(out, segment.value());
  }
}
