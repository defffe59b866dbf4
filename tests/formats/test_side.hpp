// SPDX-License-Identifier: Apache-2.0
//
// Lets one test body run on either side. The build compiles it once for each.
#pragma once

#include "common/side.hpp"

#include <cuda_runtime_api.h>

#include <catch2/catch_test_macros.hpp>

namespace formats::inline SIDE {

/// The first call of a test. It skips a GPU test on a machine without one.
inline void require_side() {
  if constexpr (side_is_device) {
    if (!has_gpu()) SKIP("no GPU");
  }
}

/// Fresh memory of this side: `test_memory space; context ctx{space};`.
#ifdef FORMATS_ON_DEVICE
/// It is on a stream that waits for no other, so work that strays to a default stream is out of order.
struct test_memory : device_memory {
  test_memory() : device_memory{stream_of_the_tests()} {}

  static cudaStream_t stream_of_the_tests() {
    require_side();
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    return stream;
  }
};
#else
using test_memory = host_memory;
#endif

}  // namespace formats::inline SIDE
