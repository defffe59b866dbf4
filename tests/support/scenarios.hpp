// SPDX-License-Identifier: Apache-2.0
//
// The sides, word types, sizes and phases that a test body goes through. The files of tests/algorithms are compiled
// three times: as C++ for `host`, as C++ for the GPU's policy on the CPU, and as CUDA for the GPU.
#pragma once

#include <catch2/catch_template_test_macros.hpp>
#include <tuple>

#include "buffers.hpp"
#include "verbs.hpp"

#ifdef __CUDACC__
#include "gpu_sides.cuh"
#else
#include "gpu_policy_side.hpp"
#endif

namespace test {

/// One size of data, with the phase of the first input and of the first destination.
template <class Side, class In, class Out>
struct scenario {
  using side_type = Side;
  using in_word = In;
  using out_word = Out;

  Side side;
  dice random;
  int64_t size = 0;
  int64_t in_phase = 0;
  int64_t out_phase = 0;
  layout where = layout::guard_after;

  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    return side.run(verb, arguments...);
  }

  mask<Side, In> input(model bits) { return {std::move(bits), in_phase, where, random}; }
  mask<Side, In> input() { return input(random.bits(size)); }
  template <class Word = Out>
  mask<Side, Word> output(int64_t bits) {
    return {random.bits(bits), out_phase, where, random};
  }
  template <class Word>
  mask<Side, Word> another(model bits) {
    return {std::move(bits), random.below(width<Word>), where, random};
  }
  template <class T>
  buffer<Side, T> values(std::vector<T> const& elements) {
    return {elements, where, random};
  }
  /// The list where it is, or a copy in the side's memory.
  template <class View>
  bitspan::span<View const> list(std::vector<View> const& views) {
    if (Side::takes_host_lists && random.below(2) == 0) return views;
    return values(views).in();
  }
};

template <class... Tuples>
using joined = decltype(std::tuple_cat(std::declval<Tuples>()...));

// `each_executor` has one scenario for each, and `everywhere` adds other word types. `processors` and `each_processor`
// are the same without the groups of a kernel.
#ifdef __CUDACC__
using whole_processor = scenario<device_side, uint32_t, uint32_t>;
using processors = std::tuple<whole_processor>;
#ifdef TEST_ONLY_SKIPS  // With no GPU to run them on, the other scenarios would add minutes to the build.
using each_executor = processors;
using everywhere = processors;
using each_processor = processors;
#else
using each_processor = joined<processors, std::tuple<scenario<graph_side, uint8_t, uint8_t> > >;
using each_executor = std::tuple<whole_processor, scenario<warp_side, uint8_t, uint8_t>,
                                 scenario<block_side, uint64_t, uint64_t>, scenario<thread_side, uint8_t, uint32_t> >;
using everywhere =
    joined<each_executor, std::tuple<scenario<device_side, uint64_t, uint64_t>, scenario<device_side, uint8_t, uint8_t>,
                                     scenario<graph_side, uint8_t, uint8_t> > >;
#endif
#else
using whole_processor = scenario<host_side, uint32_t, uint32_t>;
#ifdef TEST_GPU_POLICY
using processors = std::tuple<scenario<gpu_policy_side, uint32_t, uint32_t> >;
using everywhere =
    joined<processors,
           std::tuple<scenario<gpu_policy_side, uint8_t, uint8_t>, scenario<gpu_policy_side, uint8_t, uint64_t> > >;
#else
using processors = std::tuple<whole_processor>;
using everywhere =
    joined<processors, std::tuple<scenario<host_side, uint8_t, uint64_t>, scenario<host_side, uint64_t, uint8_t> > >;
#endif
using each_executor = processors;
using each_processor = everywhere;
#endif

enum class depth : uint8_t { ranges, ranges_and_phases };

/// Calls `body(scenario)` for short ranges at either guard page, and then for random ones up to many blocks long.
/// BITSPAN_TEST_EVERY=n keeps every nth of them, for slow tools such as compute-sanitizer.
template <class Scenario, class Body>
void for_each_scenario(Body const& body, depth how_deep = depth::ranges) {
  using Side = typename Scenario::side_type;
  constexpr int in_width = width<typename Scenario::in_word>;
  constexpr int out_width = width<typename Scenario::out_word>;
  int64_t const every = setting("BITSPAN_TEST_EVERY", 1);
  int64_t turn = 0;
  Scenario s;
  auto const visit = [&](int64_t size, int64_t in_phase, int64_t out_phase, int64_t where) {
    if (turn++ % every != 0) return;
    s.size = size;
    s.in_phase = in_phase;
    s.out_phase = out_phase;
    s.where = static_cast<layout>(where);
    try {
      body(s);
    } catch (...) {
      FAIL_CHECK("at size " << size << ", phases " << in_phase << " and " << out_phase << ", layout " << where);
      throw;
    }
  };

  for (int64_t where = 0; where < 2; ++where) {
    if constexpr (Side::is_exhaustive) {
      int64_t const phases = std::max(in_width, out_width);
      for (int64_t size = 0; size <= std::max<int64_t>(2 * phases + 2, 130); ++size) {
        for (int64_t phase = 0; phase < phases; ++phase) {
          for (int64_t other = 0; other < (how_deep == depth::ranges ? 1 : std::min(in_width, out_width)); ++other) {
            int64_t const second = phase + other + size;
            visit(size, (in_width == phases ? phase : second) % in_width,
                  (in_width == phases ? second : phase) % out_width, where);
          }
        }
      }
    } else {
      for (int64_t const size : {0, 1, 8, 31, 32, 33, 63, 64, 65, 127, 128, 129, 256, 257, 1024, 1025, 2048}) {
        visit(size, 0, 0, where);
        visit(size, 1, out_width - 1, where);
        visit(size, in_width - 1, 1, where);
        visit(size, -size & (in_width - 1), -size & (out_width - 1), where);  // Ends with its word.
      }
    }
  }
  auto const sample = [&](int cases, int64_t limit) {
    for (int i = 0; i < cases; ++i) {
      int64_t const size = s.random.below(limit);
      int64_t const in_phase = s.random.below(4) == 0 ? 0 : s.random.below(in_width);
      visit(size, in_phase, s.random.below(4) == 0 ? in_phase % out_width : s.random.below(out_width), i % 3);
    }
  };
  sample(Side::is_exhaustive ? 900 : 90, 2'500);
  sample(30, std::min<int64_t>(Side::largest, 40'000));
  sample(6, Side::largest);
}

/// For a verb whose output holds `room` of its `wanted` results: the call reports them all, or throws.
template <class Scenario, class... Arguments>
void run_with_room(Scenario& s, int64_t wanted, int64_t room, Arguments... arguments) {
  if (room < wanted && Scenario::side_type::sees_values) {
    REQUIRE_THROWS_AS(s.run(arguments...), std::invalid_argument);
  } else {
    REQUIRE(s.run(arguments...) == wanted);
  }
}

}  // namespace test

// A test of every scenario type. Its body starts with `for_each_scenario<TestType>`.
#define TEST_EVERYWHERE(name, tag) TEMPLATE_LIST_TEST_CASE(name, tag, test::everywhere)
#define TEST_ON_EACH_EXECUTOR(name, tag) TEMPLATE_LIST_TEST_CASE(name, tag, test::each_executor)
#define TEST_ON_PROCESSORS(name, tag) TEMPLATE_LIST_TEST_CASE(name, tag, test::processors)
