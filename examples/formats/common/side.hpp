// SPDX-License-Identifier: Apache-2.0
//
// Every file with kernels is compiled twice: by the host compiler for the CPU, and by nvcc, with FORMATS_ON_DEVICE,
// for the GPU. What differs between the two lives in `inline namespace SIDE`, so that one program can hold both.
#pragma once

#include "common/memory.hpp"

#ifdef FORMATS_ON_DEVICE
#define SIDE on_device
#else
#define SIDE on_host
#endif

namespace formats::inline SIDE {

#ifdef FORMATS_ON_DEVICE
using side_memory = device_memory;
inline constexpr bool side_is_device = true;
#else
using side_memory = host_memory;
inline constexpr bool side_is_device = false;
#endif

}  // namespace formats::inline SIDE
