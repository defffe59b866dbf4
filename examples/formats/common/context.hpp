// SPDX-License-Identifier: Apache-2.0
//
// What a stage needs to run: an executor for its kernels and the memory that they can reach.
#pragma once

#include "common/side.hpp"
#include "common/threads.hpp"

#include <atomic>
#include <stdexcept>

// KERNEL marks a lambda given to the top-level executor: `[=] KERNEL(auto warp, int64_t page) { ... }`.
#ifdef FORMATS_ON_DEVICE
#include <bitspan/bitspan.cuh>
#define KERNEL __device__
#else
#define KERNEL
#endif

namespace formats::inline SIDE {

#ifndef FORMATS_ON_DEVICE
/// The library's `host` is one thread. This gives each core some of the groups that a GPU would run at once.
struct cpu_executor : bitspan::host_executor {
  template <class State = void, class F>
  void for_each_block(int64_t n, F const& f) const {
    parallel_for(n, [&](int64_t i) {
      bitspan::host.for_each_block<State>(1, [&](auto group, int64_t, auto&... state) { f(group, i, state...); });
    });
  }

  template <class State = void, class F>
  void for_each_warp(int64_t n, F const& f) const {
    for_each_block<State>(n, f);
  }

  template <class F>
  int64_t sum(int64_t n, F const& f) const {
    constexpr int64_t step = 64 << 10;
    std::atomic<int64_t> total = 0;
    parallel_for(divide_up(n, step), [&](int64_t part) {
      total += bitspan::host.sum(smaller(n - part * step, step), [&](int64_t i) { return f(part * step + i); });
    });
    return total;
  }
};
#endif

struct context {
  explicit context(memory& kernel_memory) : space{kernel_memory} {
    if (space.on_device() != side_is_device) throw std::invalid_argument{"the memory belongs to the other side"};
  }

  memory& space;
#ifdef FORMATS_ON_DEVICE
  bitspan::device on{space.stream()};
#else
  cpu_executor on;
#endif
};

}  // namespace formats::inline SIDE
