// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.cuh>

#include "every_call.hpp"

__global__ void jobs_by_warp(strict::arguments<bitspan::uint64_t, bitspan::uint64_t> arguments) {
  strict::every_job(bitspan::warp, arguments);
}
