// SPDX-License-Identifier: Apache-2.0
//
// The libFuzzer target, built once for each format.
#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  formats::exercise(FUZZ_ORC, {data, size});
  return 0;
}
