// SPDX-License-Identifier: Apache-2.0
//
// A loop spread over the CPU's cores.
#pragma once

#include <cstdint>
#include <functional>

namespace formats {

/// Calls `body(i)` for each i in [0, count), in any order and from several threads.
/// Of the exceptions, that of the lowest i is rethrown, so every run gives the same report.
void parallel_for(std::int64_t count, std::function<void(std::int64_t)> const& body);

}  // namespace formats
