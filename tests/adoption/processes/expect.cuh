// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <bitspan/bitspan.cuh>
#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, char const* what) {
  if (holds) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  std::_Exit(1);
}

/// A `main` that reports a skip where there is no GPU.
template <class Body>
int run_on_gpu(Body const& body) try {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) return 77;
  body();
  return 0;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
