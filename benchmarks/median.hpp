// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

/// The median wall-clock time of `calls` calls, after three to warm up.
template <class F>
double median_microseconds(int calls, F const& f) {
  using clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (int i = -3; i < calls; ++i) {
    auto const start = clock::now();
    f();
    if (i >= 0) times.push_back(std::chrono::duration<double, std::micro>(clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace bench
