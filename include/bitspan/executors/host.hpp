// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "serial.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Calls a user's function from host code, which makes a `__device__` one a compile error.
struct calls_on_cpu {
  template <class Result, class F, class... Arguments>
  static Result call(F const& f, Arguments&&... arguments) {
    static_assert(keeps_fractions<decltype(f(arguments...)), Result>());
    return static_cast<Result>(f(arguments...));
  }
  template <class Result, class T>
  static Result convert(T const& value) {
    return static_cast<Result>(value);
  }
  template <class Source>
  static uint64_t word_of(Source const& source, int64_t position) {
    return source.word(position);
  }
};

struct BITSPAN_VECTOR_TAG cpu_access : cpu_policy, calls_on_cpu {};

}  // namespace detail

/// The calling thread of the CPU. It is a group of one lane.
class host_executor : public detail::serial_group<host_executor, memory_space::host, detail::cpu_access> {};

/// Not a `BITSPAN_CONSTANT`, so a kernel that names it does not compile.
inline constexpr host_executor host{};

BITSPAN_END_NAMESPACE
