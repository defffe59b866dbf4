// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "serial.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct gpu_access : gpu_policy {
  /// Calls a user's function from __device__ code, which makes a host-only one a compile error.
  template <class Result, class F, class... Arguments>
  __device__ static Result call([[maybe_unused]] F const& f, [[maybe_unused]] Arguments&&... arguments) {
    static_assert(keeps_fractions<decltype(f(arguments...)), Result>());
    return static_cast<Result>(f(arguments...));
  }
  template <class Result, class T>
  __device__ static Result convert([[maybe_unused]] T const& value) {
    return static_cast<Result>(value);
  }
  template <class Source>
  __device__ static uint64_t word_of([[maybe_unused]] Source const& source, [[maybe_unused]] int64_t position) {
    return source.word(position);
  }
};

}  // namespace detail

/// The calling thread of a kernel. It is a group of one lane.
class thread_executor : public detail::serial_group<thread_executor, memory_space::any, detail::gpu_access> {};

BITSPAN_CONSTANT thread_executor thread{};

BITSPAN_END_NAMESPACE
