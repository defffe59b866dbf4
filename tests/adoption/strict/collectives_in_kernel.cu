// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.cuh>

#include "every_call.hpp"

__global__ void by_thread(strict::arguments<bitspan::uint8_t, bitspan::uint32_t> arguments) {
  strict::every_scalar(bitspan::thread, arguments);
  strict::every_collective(bitspan::thread, arguments);
}

__global__ void collectives_by_warp(strict::arguments<bitspan::uint64_t, bitspan::uint64_t> arguments) {
  strict::every_collective(bitspan::warp, arguments);
}

__global__ void collectives_by_block(strict::arguments<bitspan::uint64_t, bitspan::uint64_t> arguments) {
  strict::every_collective(bitspan::block, arguments);
}
