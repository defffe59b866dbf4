// SPDX-License-Identifier: Apache-2.0
//
// How a caller's mistake is reported: host code throws, and a kernel prints and stops.
#pragma once

#include "../words.hpp"

#ifndef __CUDACC_RTC__
#include <cstdio>
#include <cstring>
#include <stdexcept>
#endif

// Lets the __host__ __device__ template below it call code that exists on one side only. nvcc compiles such a call on
// the wrong side to nothing, so a user's callable is reached only through an executor's `callable`.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#define BITSPAN_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define BITSPAN_CALLS_EITHER_SIDE
#endif

// BITSPAN_CONSTANT is a constant that both sides may bind a reference to. The others are hints to one side's compiler.
#ifdef __CUDA_ARCH__
#define BITSPAN_CONSTANT [[maybe_unused]] __device__ constexpr
#define BITSPAN_UNROLL _Pragma("unroll")
#define BITSPAN_UNROLL_EIGHT _Pragma("unroll 8")
#define BITSPAN_KEEP_LOOP _Pragma("unroll 1")
#define BITSPAN_ON_CPU(...)
#else
#define BITSPAN_CONSTANT inline constexpr
#define BITSPAN_UNROLL
#define BITSPAN_UNROLL_EIGHT
#define BITSPAN_KEEP_LOOP
#define BITSPAN_ON_CPU(...) __attribute__((__VA_ARGS__))
#endif

// Inlines all that a function calls on a CPU. With the checks, that would take a compiler ten times as long.
#if BITSPAN_CHECKED
#define BITSPAN_FLATTEN
#else
#define BITSPAN_FLATTEN BITSPAN_ON_CPU(flatten)
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

#ifdef __CUDA_ARCH__
inline constexpr bool in_kernel = true;
#else
inline constexpr bool in_kernel = false;
#endif

/// What the host throws: std::invalid_argument, or std::out_of_range.
enum class mistake : uint8_t { argument, index };

/// `format` takes up to three %lld.
template <mistake Kind = mistake::argument>
BITSPAN_ON_CPU(cold, noinline)
BITSPAN_HOST_DEVICE void fail(char const* format, long long a = 0, long long b = 0, long long c = 0) {
#ifdef __CUDA_ARCH__
  printf(format, a, b, c);
  printf("\n");
  __trap();
#else
  char message[200];
  std::snprintf(message, sizeof message, format, a, b, c);
  throw stl::conditional_t<Kind == mistake::index, std::out_of_range, std::invalid_argument>{message};
#endif
}

/// A mistake that kernels check in every build. Its message is a literal, since printing values would need a stack.
#ifdef __CUDA_ARCH__
#define BITSPAN_STOP(kind, message) (printf("bitspan: " message "\n"), __trap())
#else
#define BITSPAN_STOP(kind, message) ::bitspan::detail::fail<::bitspan::detail::mistake::kind>("bitspan: " message)
#endif

/// Checked on the host in every build, and inside kernels in checked builds.
BITSPAN_HOST_DEVICE constexpr void require(bool holds, char const* format, int64_t a = 0, int64_t b = 0,
                                           int64_t c = 0) {
  if ((BITSPAN_CHECKED || !in_kernel) && !holds) fail(format, a, b, c);
}

BITSPAN_HOST_DEVICE constexpr void require_range(int64_t begin, int64_t end, int64_t size) {
  require(begin <= end, "bitspan: range [%lld, %lld) begins after its end", begin, end);
  require(begin >= 0 && end <= size, "bitspan: range [%lld, %lld) is outside a size of %lld", begin, end, size);
}

BITSPAN_HOST_DEVICE constexpr void require_same_size(int64_t input, int64_t other) {
  require(input == other, "bitspan: sizes differ: %lld and %lld", input, other);
}

/// Element access is checked in checked builds only, on either side.
BITSPAN_HOST_DEVICE constexpr void check_index(int64_t index, int64_t size) {
  if (BITSPAN_CHECKED && (index < 0 || index >= size)) {
    fail<mistake::index>("bitspan: index %lld is outside a size of %lld", index, size);
  }
}

/// The same for an access to [begin, end), which must lie in [lowest, limit).
BITSPAN_HOST_DEVICE constexpr void check_within(int64_t begin, int64_t end, int64_t lowest, int64_t limit) {
  if (BITSPAN_CHECKED && (begin < lowest || end > limit)) {
    fail<mistake::index>("bitspan: [%lld, %lld) is outside a size of %lld", begin - lowest, end - lowest,
                         limit - lowest);
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
