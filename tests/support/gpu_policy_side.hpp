// SPDX-License-Identifier: Apache-2.0
//
// An executor that runs the jobs of `device`, with the GPU's access policy, on the CPU. Guard pages and sanitizers then
// see the halos, the stages and the index arithmetic. Its warps have one lane and take turns, so it tests no barrier.
#pragma once

#include <bitspan/bitspan.hpp>
#include <vector>

#include "host_side.hpp"

namespace test::gpu_policy {

using namespace bitspan;
using namespace bitspan::detail;

struct access : detail::gpu_policy, calls_on_cpu {};

class lane : public serial_group<lane, memory_space::host, access> {};

class warp;

struct warp_primitives : serial_primitives<warp, memory_space::host, access> {
  static constexpr bool is_serial = false;
  static many_lanes<warp, access, false> lanes() { return {0, 1}; }
};

class warp : public group<warp, warp_primitives> {
 public:
  static constexpr int size() { return 1; }
  static warp subgroup() { return {}; }
  static lane alone() { return {}; }
};

/// Exactly the words that a job asks for, holding junk.
template <class Job>
struct owned_stage {
  std::vector<uint32_t> words = std::vector<uint32_t>(Job::stage_words, 0xDEADBEEF);
  stage view() { return words; }
};

template <class T>
struct owned_list {
  std::vector<T> all;
  span<T> items() const { return {const_cast<T*>(all.data()), all.size()}; }
};

/// `turn` picks the sizes of parts and pieces, so that calls in a row try them all.
struct grid : executor {
  using access = gpu_policy::access;
  static constexpr memory_space space = memory_space::device;
  static constexpr bool is_serial = false;
  static constexpr int warp_lanes = 1;
  static constexpr bool waits = true;
  static constexpr int64_t small_bits = 1'000;
  static constexpr int64_t recounted_bits = 100;
  static constexpr int lanes = 3;
  int turn;

  int64_t busy_warps() const { return turn % 3 == 0 ? 1 : 40; }

  grid async() const { return *this; }
  template <class Result, class F>
  static user_function<access, Result, F> callable(F const& f) {
    return {f};
  }
  template <class F>
  static void for_each(int64_t n, F const& f) {
    lane{}.for_each(n, f);
  }
  template <class F>
  static void for_each_warp(int64_t n, F const& f) {
    lane{}.for_each_warp(n, f);
  }
  template <class F>
  int64_t sum(int64_t n, F const& f) const {
    return scan(n, sum_job<F>{{}, f});
  }
  template <class Value, class Emit>
  int64_t exclusive_scan(int64_t n, Value const& value, Emit const& emit) const {
    return scan(n, exclusive_scan_job<Value, Emit>{{{}, value}, emit});
  }

  template <class Job>
  static void run(int64_t, Job const& job) {
    for (int rank = 0; rank < lanes; ++rank) job(many_lanes<warp, access, true>{rank, lanes});
  }
  template <class T, class Op, class Job>
  static T fold(int64_t, T value, Op const& op, Job const& job) {
    run(0, [&](auto some) { value = op(value, job(some)); });
    return value;
  }
  template <class Job>
  static int64_t total(int64_t, Job const& job) {
    if constexpr (has<stage_size, Job>) {
      return fold(0, int64_t{0}, plus{}, [&](auto some) { return job(some, owned_stage<Job>{}.view()); });
    } else {
      return fold(0, int64_t{0}, plus{}, job);
    }
  }
  template <class Job>
  static auto first_hit(int64_t n, Job const& job) {
    return lane{}.first_hit(n, job);
  }

  /// Measures all parts, and then emits them from the last to the first.
  template <class Job>
  auto scan(int64_t n, Job const& job) const {
    int const sizes[] = {Job::least_items, Job::step_items, Job::most_items};
    int64_t const items = sizes[turn % 3];
    std::vector<scan_part> parts;
    std::vector<owned_stage<Job>> stages(n / items + 2);  // The last warps of a block have empty parts.
    for (int64_t first = 0, sum = 0; parts.size() < stages.size(); first += items) {
      scan_part part{std::min(first, n), std::min(first + items, n), sum, 0,
                     first + items >= n && (first < n || first == 0)};
      stage const own = stages[parts.size()].view();
      int64_t const measured = job.measure(warp{}, part.first, part.last, own);
      job.prepare(warp{}, scan_part{part.first, part.last, 0, measured, part.is_final}, own);
      part.after = sum = typename Job::combine{}(sum, measured);
      parts.push_back(part);
    }
    typename Job::result_type result{};
    for (size_t i = parts.size(); i-- > 0;) {
      auto const value = job.emit(warp{}, parts[i], stages[i].words);
      if (job.answers(parts[i])) result = value;
    }
    return result;
  }

  template <class Job>
  static int64_t small_scan(Job const& job) {
    auto const words = job.template words<uint32_t>();
    for (int64_t i = words.count() + 1; i-- > 0;)  // The last warps of a block are past the end.
      job.use_words(warp{}, words.start(i), 1, job.template word_at<access>(i), job.count_before(warp{}, i));
    return job.count_before(warp{}, words.count());
  }

  template <class Job>
  void segmented(int64_t n, segment_lengths, Job const& job) const {
    auto const in_pieces = [&](int64_t i, int64_t size) {
      if (turn % 2 == 0) return false;
      job.put(i, 0, 0);
      for (int64_t begin = 0; begin < size; begin += 1024) {
        int64_t const end = std::min(begin + 1024, size);
        job.add(i, job.run(warp{}, job.item(i), begin, end), end - begin);
      }
      return true;
    };
    if constexpr (Job::least_together > 0) {
      for (int64_t first = 0, count = turn % 8; count > 0 && first < n; first += count) {
        owned_stage<Job> shared;
        segments_together(warp{}, first, static_cast<int>(std::min(count, n - first)), job, shared.words, in_pieces);
      }
      if (turn % 8 > 0) return;
    }
    for (int64_t i = 0; i < n; ++i) segments_step(warp{}, i, 1, job, in_pieces);
  }

  bool is_on_host(memory_space, void const*) const { return turn % 2 == 0; }
  template <class T>
  static owned_list<T> list_space(int64_t size) {
    return {std::vector<T>(size)};
  }
  template <class T, class Write>
  static owned_list<T> upload(int64_t size, Write const& write) {
    auto list = list_space<T>(size);
    write(list.items());
    return list;
  }
  template <class T>
  static std::vector<T> download(span<T const> list) {
    return {list.begin(), list.end()};
  }
};

}  // namespace test::gpu_policy

namespace test {

struct gpu_policy_side : host_side {
  static constexpr bool is_exhaustive = false;
  mutable int turn = 0;

  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    return verb(gpu_policy::grid{{}, turn = (turn + 5) % 17}, arguments...);
  }
};

}  // namespace test
