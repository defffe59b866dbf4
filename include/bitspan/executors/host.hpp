// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "serial.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
/// In a template, nvcc lets host code call a `__device__` member, and gives it a body that only calls `exit(1)`. While
/// one of these lives, an exit says so. Compilers drop the stores around a function that they can see does not exit.
struct explains_exit {
  enum class place : uint8_t { outside, inside };
  static inline thread_local place thread_is = place::outside;
  static inline struct reporter {
    ~reporter() {
      if (thread_is == place::inside)
        std::fputs("bitspan: a callable given to host ended the process, as a __device__ one does\n", stderr);
    }
  } at_exit;

  explains_exit() { thread_is = place::inside; }
  ~explains_exit() { thread_is = place::outside; }
};

template <class F>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(F);
#else
struct explains_exit {};

template <class F>
inline constexpr bool is_device_lambda = false;
#endif

/// Calls a user's function from host code, where a `__device__` one does not compile, or stops with a message.
struct calls_on_cpu {
  template <class Result, class F, class... Arguments>
  static Result call(F const& f, Arguments&&... arguments) {
    static_assert(!is_device_lambda<F>, "bitspan: a __device__ lambda was given to the host executor");
    static_assert(keeps_fractions<decltype(f(arguments...)), Result>());
    [[maybe_unused]] explains_exit const guard{};
    return static_cast<Result>(f(arguments...));
  }
  template <class Result, class T>
  static Result convert(T const& value) {
    return static_cast<Result>(value);
  }
  template <class Source>
  static uint64_t word_of(Source const& source, int64_t position) {
    [[maybe_unused]] explains_exit const guard{};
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
