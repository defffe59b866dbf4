// SPDX-License-Identifier: Apache-2.0
//
// What all executors have in common: how a verb knows one, and the side on which each works.
#pragma once

#include "../views/containers.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct executor {};

/// Every verb has this constraint, so it never takes a call that was meant for another function of its name.
template <class On>
using if_executor = stl::enable_if_t<stl::is_base_of_v<executor, On>, int>;

/// The executors that work inside kernels are those of no particular memory space.
template <class On>
BITSPAN_HOST_DEVICE void require_side() {
  if constexpr (in_kernel && On::space != memory_space::any) {
    BITSPAN_STOP(argument, "host and device work only in host code; in a kernel use thread, warp or block");
  } else if constexpr (!in_kernel && On::space == memory_space::any) {
    BITSPAN_STOP(argument, "thread, warp and block work only inside a kernel");
  }
}

/// For the value of a user's callable: a sum of numbers in [0, 1) as integers would be 0.
template <class Value, class Result>
BITSPAN_HOST_DEVICE constexpr bool keeps_fractions() {
  static_assert(
      !stl::is_floating_point_v<plain_t<Value>> || !stl::is_integral_v<Result> || stl::is_same_v<Result, bool>,
      "bitspan: this call works on integers, but the callable returns a floating-point value");
  return true;
}

/// A user's function, or a reference to one, that is called on the side of an executor's `access`.
template <class Access, class Result, class F>
struct user_function {
  F f;

  BITSPAN_CALLS_EITHER_SIDE
  template <class... Arguments>
  BITSPAN_HOST_DEVICE Result operator()(Arguments&&... arguments) const {
    return Access::template call<Result>(f, arguments...);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
