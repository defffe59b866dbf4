// SPDX-License-Identifier: Apache-2.0
//
// A library that is built several times, each with its own copy of bitspan and its own PLUGIN name.
#include <bitspan/bitspan.cuh>

namespace PLUGIN {

/// Reads one element past a span, though inside its array. Only a checked build notices.
bool is_checked() try {
  int values[] = {1, 2};
  return bitspan::span{values}.first(1)[1] != 2;
} catch (std::out_of_range const&) {
  return true;
}

/// Puts kernels into the library.
int64_t count_on_gpu() {
  bitspan::device const gpu;
  return count(gpu, bitspan::device_mask<>{gpu, 100, true});
}

}  // namespace PLUGIN
