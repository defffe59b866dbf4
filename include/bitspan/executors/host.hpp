// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "serial.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Calls a user's function from host code, which makes a `__device__` one a compile error.
template <class Result, class F>
struct cpu_callable {
  F f;

  BITSPAN_CALLS_EITHER_SIDE
  template <class... Arguments>
  BITSPAN_HOST_DEVICE Result operator()(Arguments&&... arguments) const {
    return on_cpu(arguments...);
  }
  template <class... Arguments>
  Result on_cpu(Arguments&... arguments) const {
    static_assert(keeps_fractions<decltype(f(arguments...)), Result>());
    return static_cast<Result>(f(arguments...));
  }
};

}  // namespace detail

/// The calling thread of the CPU. It is a group of one lane.
class host_executor : public detail::serial_group<host_executor, memory_space::host, detail::cpu_callable> {};

/// Not a `BITSPAN_CONSTANT`, so a kernel that names it does not compile.
inline constexpr host_executor host{};

BITSPAN_END_NAMESPACE
