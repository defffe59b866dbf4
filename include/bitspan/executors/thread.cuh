// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "serial.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Calls a user's function from __device__ code, which makes a host-only one a compile error.
template <class Result, class F>
struct gpu_callable {
  F f;

  template <class... Arguments>
  __device__ Result operator()([[maybe_unused]] Arguments&&... arguments) const {
    static_assert(keeps_fractions<decltype(f(arguments...)), Result>());
    return static_cast<Result>(f(arguments...));
  }
};

}  // namespace detail

/// The calling thread of a kernel. It is a group of one lane.
class thread_executor : public detail::serial_group<thread_executor, memory_space::any, detail::gpu_callable> {};

BITSPAN_CONSTANT thread_executor thread{};

BITSPAN_END_NAMESPACE
