// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.cuh>

int main() try {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) return 77;
  bitspan::device const gpu;
  bitspan::device_mask<> mask{gpu, 1000, false};
  fill(gpu, mask.bits().slice(13, 500), true);
  return count(gpu, mask) == 487 ? 0 : 1;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
