// SPDX-License-Identifier: Apache-2.0
//
// All of bitspan but the testing headers. Under NVRTC, all that a kernel can use.
#pragma once

#include "bitspan.hpp"
#include "executors/block.cuh"
#include "executors/thread.cuh"
#include "executors/warp.cuh"

#ifndef __CUDACC_RTC__
#include "executors/device.cuh"
#include "extras/device_mask.hpp"
#endif
