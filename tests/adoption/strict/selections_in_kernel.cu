// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.cuh>

#include "every_call.hpp"

__global__ void selections_by_warp(strict::arguments<bitspan::uint64_t, bitspan::uint64_t> arguments) {
  strict::every_selection(bitspan::warp, arguments);
}
