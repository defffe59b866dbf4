// SPDX-License-Identifier: Apache-2.0
//
// The libFuzzer target, built once for each format.
#include "exercise.hpp"

#include <tbb/global_control.h>

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  // On one thread, an input always takes the same path.
  static tbb::global_control const one_thread{tbb::global_control::max_allowed_parallelism, 1};
  formats::exercise(FUZZ_ORC, {data, size});
  return 0;
}
