// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

/// The median wall-clock time of `calls` calls, after some to warm up.
template <class F>
double median_microseconds(int calls, F const& f, int warm_ups = 3) {
  using clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (int i = -warm_ups; i < calls; ++i) {
    auto const start = clock::now();
    f();
    if (i >= 0) times.push_back(std::chrono::duration<double, std::micro>(clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace bench
