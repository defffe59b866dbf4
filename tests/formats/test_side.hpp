// SPDX-License-Identifier: Apache-2.0
//
// Lets one test body run on either side. The build compiles it once for each.
#pragma once

#include "common/side.hpp"

#include <catch2/catch_test_macros.hpp>

namespace formats::inline SIDE {

/// The first call of a test. It skips a GPU test on a machine without one.
inline void require_side() {
  if constexpr (side_is_device) {
    if (!has_gpu()) SKIP("no GPU");
  }
}

/// Fresh memory of this side: `test_memory space; context ctx{space};`.
struct test_memory : side_memory {
  test_memory() { require_side(); }
};

}  // namespace formats::inline SIDE
