// SPDX-License-Identifier: Apache-2.0
//
// How a processor loads the bits at any position. Code takes one of these policies as its `Access`, and does not ask
// what it is compiled for. So the tests run the GPU's policy on a CPU, against guard pages and sanitizers.
#pragma once

#include "vector.hpp"

#ifdef __CUDA_ARCH__
#define BITSPAN_VECTOR_TAG
#else
#include "cpu_vector.hpp"
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// What a loop has found out about all its views before it starts. Compilers do not hoist these tests.
enum class known : uint8_t { nothing, present, present_and_aligned };

/// A GPU's loads are aligned. For a unit at any position it loads the aligned one before it and what follows that, so
/// the view must go on for a halo on both sides of the unit.
struct gpu_policy {
  static constexpr bool is_gpu = true;
  static constexpr known views_are = known::nothing;
  using widest = vector<2>;
  /// What one lane handles at an edge. It holds whole words of the view, so that no two lanes write the same one.
  template <class Word>
  using edge_word = stl::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
  template <class Unit>
  static constexpr int alignment = width<Unit> < 128 ? width<Unit> : 128;
  template <class Unit>
  static constexpr int halo = alignment<Unit>;
};

#ifdef __CUDA_ARCH__
using cpu_policy = gpu_policy;  // nvcc reads host code in this pass too, but makes nothing of it.
#else
/// A CPU loads at any byte, and so only the bytes that hold a unit.
struct BITSPAN_VECTOR_TAG cpu_policy {
  static constexpr bool is_gpu = false;
  static constexpr known views_are = known::nothing;
  using widest = cpu_vector;
  template <class Word>
  using edge_word = uint64_t;
  template <class Unit>
  static constexpr int alignment = 8;
  template <class Unit>
  static constexpr int halo = 0;
};
#endif

template <class Access, known Known>
struct knowing : Access {
  static constexpr known views_are = Known;
};

/// For code that has no executor to ask: the policy of the side that runs it. An executor's `access` also has a `call`,
/// which makes a user's function of the wrong side a compile error.
struct BITSPAN_VECTOR_TAG local_access : cpu_policy {
  template <class Result, class F, class... Arguments>
  BITSPAN_HOST_DEVICE static Result call(F const& f, Arguments&&... arguments) {
    return static_cast<Result>(f(arguments...));
  }
  template <class Source>
  BITSPAN_HOST_DEVICE static uint64_t word_of(Source const& source, int64_t position) {
    return source.word(position);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
