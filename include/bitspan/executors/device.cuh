// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "device/allocator.hpp"
#include "device/first_hit.cuh"
#include "device/fold.cuh"
#include "device/list_scratch.cuh"
#include "device/plain.cuh"
#include "device/scan.cuh"
#include "device/segmented.cuh"
#include "device/submission.hpp"

// What a null stream means in this file. It is passed as an argument, because the linker keeps one body of an inline
// function for files that were compiled with either meaning.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define BITSPAN_DEFAULT_STREAM cudaStreamPerThread
#else
#define BITSPAN_DEFAULT_STREAM cudaStreamLegacy
#endif

BITSPAN_BEGIN_NAMESPACE

/// What a call on `gpu.async()` returns in place of its value.
struct pending {};

namespace detail {

/// A `cudaStream_t`, anything that converts to one, or a wrapper whose `get()` gives one, as `cuda::stream_ref`'s does.
struct any_stream {
  cudaStream_t handle;

  any_stream(cudaStream_t stream = nullptr) : handle{stream} {}
  template <class S, stl::enable_if_t<stl::is_class_v<S> && stl::is_convertible_v<S const&, cudaStream_t>, int> = 0>
  any_stream(S const& stream) : handle{stream} {}
  template <class S, stl::enable_if_t<!stl::is_convertible_v<S const&, cudaStream_t> &&
                                          stl::is_same_v<decltype(declval<S const&>().get()), cudaStream_t>,
                                      int> = 0>
  any_stream(S const& stream) : handle{stream.get()} {}
};

struct returned;

template <class Result, class F>
using on_gpu = user_function<gpu_access, Result, F>;

/// The whole GPU, on one stream. A call's value is `returned`, stored as a `Result`, or, for `void`, dropped.
template <class Result>
class device_executor : public executor {
  using most = blocks_per_multiprocessor;

 public:
  using access = gpu_access;
  static constexpr memory_space space = memory_space::device;
  static constexpr bool is_serial = false;
  static constexpr int warp_lanes = 32;
  static constexpr bool waits = stl::is_same_v<Result, returned>;

  device_executor(device_place place, device_allocator allocator, Result* result)
      : place_{place}, allocator_{std::move(allocator)}, result_{result} {}

  // A move copies, so a handle that was moved from still works. With `= default`, nvcc would compile these for kernels.
  device_executor(device_executor const& other) : device_executor{other.place_, other.allocator_, other.result_} {}
  device_executor& operator=(device_executor const&) = default;
  ~device_executor() {}

  cudaStream_t stream() const { return place_.stream; }
  device_allocator const& allocator() const { return allocator_; }
  /// The number of its GPU.
  int ordinal() const { return place_.gpu; }
  void synchronize() const { submit().wait(); }

  /// Makes later calls wait for the `cudaEvent_t` at `event`, without blocking the host.
  void wait_for(void const* event) const {
    gpu_scope const scope{ordinal()};
    check_cuda(cudaStreamWaitEvent(stream(), *static_cast<cudaEvent_t const*>(event)));
  }

  /// An executor whose calls never wait, so a graph can capture them. It drops their values.
  device_executor<void> async() const { return {place_, allocator_, nullptr}; }

  /// The same, but each call stores its value at `result`, which the GPU must be able to reach.
  template <class T>
  device_executor<T> async(T* result) const {
    require(result != nullptr, "bitspan: async() was given a null pointer for the result");
    require(memory_type(result) != cudaMemoryTypeUnregistered ||
                gpu_attribute(cudaDevAttrPageableMemoryAccess, ordinal()) != 0,
            "bitspan: async() was given host memory that the GPU cannot write");
    return {place_, allocator_, result};
  }

  template <class F>
  void for_each(int64_t n, F const& f) const {
    auto const kernel = for_each_kernel<on_gpu<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n, most::for_each), block_threads, n, callable<void>(f));
  }

  /// `f(warp, i)`, or `f(warp, i, state)` with an uninitialised `State` in shared memory, for each `i` of [0, n).
  template <class State = void, class F>
  void for_each_warp(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<warp_executor, State, on_gpu<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n * 32, most::plain), block_threads, n, callable<void>(f));
  }

  /// The same with blocks of 256 threads.
  template <class State = void, class F>
  void for_each_block(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<block_executor, State, on_gpu<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n * block_threads, most::plain), block_threads, n, callable<void>(f));
  }

  /// As on a group, but `value(i)` is called twice.
  template <class Value, class Emit>
  auto exclusive_scan(int64_t n, Value const& value, Emit const& emit) const {
    return scan(n, exclusive_scan_job<on_gpu<int64_t, Value>, on_gpu<void, Emit>>{{{}, {value}}, {emit}});
  }

  template <class F>
  auto sum(int64_t n, F const& f) const {
    return scan(n, sum_job<on_gpu<int64_t, F>>{{}, {f}});
  }

  // ---- The schedules that the verbs use. docs/architecture.md describes their jobs.

  template <class Value, class F>
  static on_gpu<Value, F> callable(F const& f) {
    return {f};
  }

  template <class Job>
  void run(int64_t lanes, Job const& job) const {
    if (lanes > 0) submit().launch(run_kernel<Job>, blocks_for(lanes, most::plain), block_threads, job);
  }

  template <class Job>
  auto total(int64_t lanes, Job const& job) const {
    int64_t const blocks = blocks_for(lanes, most::total);
    return with_result<int64_t>([&](submission& work, int64_t* result) {
      auto* const sum = blocks > 1 ? work.borrow<block_sum>(scratch_use::counters) : nullptr;
      work.launch(total_kernel<Job>, blocks, block_threads, job, sum, result);
    });
  }

  template <class Job>
  auto first_hit(int64_t n, Job const& job) const {
    using T = typename Job::result_type;
    int64_t const blocks = blocks_for(n, most::search);
    return with_result<T>([&](submission& work, T* result) {
      auto* const at = blocks > 1 ? work.borrow<search_workspace>(scratch_use::counters) : nullptr;
      work.launch(first_hit_kernel<Job, T>, blocks, block_threads, n, job, at, result);
    });
  }

  template <class T, class Op, class Job>
  auto fold(int64_t lanes, T const& identity, Op const& op, Job const& job) const {
    static_assert(sizeof(T) <= 1024 && alignof(T) <= alignof(fold_workspace),
                  "bitspan: this type is too large to reduce");
    int64_t const blocks = blocks_for(lanes, most::fold);
    return with_result<T>([&](submission& work, T* result) {
      size_t const bytes = sizeof(fold_workspace) + static_cast<size_t>(blocks) * sizeof(T);
      auto* const at = work.borrow<fold_workspace>(scratch_use::fold, bytes);
      work.launch(fold_kernel<T, Op, Job>, blocks, block_threads, identity, op, job, at, result);
    });
  }

  /// Up to this many bits, a call is bound by its latency.
  static constexpr int64_t small_bits = int64_t{1} << 22;
  /// Up to this many, a block counts a mask sooner than it could hear the count from others.
  static constexpr int64_t recounted_bits = 1 << 18;
  /// How many warps keep the GPU busy.
  int64_t busy_warps() const { return int64_t{64} * place_.multiprocessors; }

  template <class Job>
  auto scan(int64_t n, Job const& job) const {
    using T = typename Job::result_type;
    n = detail::max<int64_t>(n, 0);
    int64_t const per_warp = scan_part_items<Job>(n, place_.multiprocessors);
    int64_t const per_block = per_warp * block_warps;
    int64_t const blocks = detail::max<int64_t>(detail::divide_up(n, per_block), 1);
    return with_result<T>([&](submission& work, T* result) {
      auto const in_launch = [&](int64_t first) { return detail::min<int64_t>(blocks - first, max_scan_blocks); };
      auto* const at = work.borrow<scan_workspace>(scratch_use::scan, scan_workspace::bytes(in_launch(0)));
      for (int64_t first = 0; first < blocks; first += max_scan_blocks)
        work.launch(scan_kernel<Job, T>, in_launch(first), block_threads, first * per_block, n, per_warp, job, at,
                    result);
    });
  }

  template <class Job>
  auto small_scan(Job const& job) const {
    int64_t const blocks = blocks_for(job.template words<uint32_t>().count() * 32 / small_scan_words, most::plain);
    return with_result<int64_t>([&](submission& work, int64_t* result) {
      work.launch(small_scan_kernel<Job>, blocks, block_threads, job, result);
    });
  }

  template <class Job>
  void segmented(int64_t n, segment_lengths lengths, Job const& job) const {
    if (n <= 0) return;
    bool const defers = lengths.longest > block_segment_limit;
    int64_t const multiprocessors = place_.multiprocessors;
    submission work = submit();
    if (defers && n <= few_segments && lengths.longest < block_sum::limit) {
      int64_t const parts = blocks_for(lengths.longest / 1024, most::few_segments);
      auto* const sums = work.borrow<block_sum>(scratch_use::counters, few_segments * sizeof(block_sum));
      return work.launch(few_segments_kernel<Job>, n * parts, block_threads, static_cast<unsigned>(parts), job, sums);
    }
    auto* const queue = defers ? work.borrow<queue_workspace>(scratch_use::queue, queue_workspace::bytes(n)) : nullptr;
    if (lengths.average >= warp_segment_limit / 4) {
      // Where most segments are for the second launch, the first one should end soon.
      int64_t const limit = lengths.average > block_segment_limit / 2 ? warp_segment_limit : block_segment_limit;
      work.launch(segments_by_blocks_kernel<Job>, blocks_for(n * block_threads, most::plain),
                  threads_per_segment(n, multiprocessors), n, defers ? limit : no_limit, job, queue);
    } else {
      auto kernel = segments_by_warps_kernel<Job, false>;
      int per_warp = segments_per_warp(n, lengths.average, multiprocessors);
      if constexpr (Job::least_together > 0) {
        if (int const together = segments_to_take_together(n, lengths.average, multiprocessors);
            together >= Job::least_together) {
          kernel = segments_by_warps_kernel<Job, true>;
          per_warp = together;
        }
      }
      int64_t const turns = detail::divide_up(n, per_warp);
      work.launch(kernel, blocks_for(turns * 32, most::short_segments), block_threads, n, turns, per_warp,
                  defers ? warp_segment_limit : no_limit, job, queue);
    }
    if (defers) work.launch(deferred_kernel<Job>, most::deferred_segments * multiprocessors, block_threads, job, queue);
  }

  // ---- Lists

  /// Whether the caller's thread, and not a kernel, should read a list that is at `data`. Kernels read managed memory.
  static bool is_on_host(memory_space where, void const* data) {
    if (where != memory_space::any || data == nullptr) return where != memory_space::device;
    cudaMemoryType const type = memory_type(data);
    return type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeHost;
  }

  template <class T>
  list_scratch<T> list_space(int64_t size) const {
    return {place_, size};
  }

  template <class T, class Write>
  list_scratch<T> upload(int64_t size, Write const& write) const {
    return {place_, size, write, waits};
  }

  template <class T>
  std::vector<T> download(span<T const> list) const {
    std::vector<T> items(list.size());
    submission work = submit();
    check_cuda(cudaMemcpyAsync(items.data(), list.data(), list.size_bytes(), cudaMemcpyDefault, stream()));
    work.wait();
    return items;
  }

 private:
  submission submit() const { return {place_.gpu, place_.stream}; }

  /// At least one block, and at most `per_multiprocessor` for each. Kernels loop over the rest.
  int64_t blocks_for(int64_t lanes, int64_t per_multiprocessor) const {
    return detail::clamp<int64_t>(detail::divide_up(lanes, block_threads), 1,
                                  per_multiprocessor * place_.multiprocessors);
  }

  /// Calls `launch(submission, place for the result)`, and does with that result what this executor promises.
  template <class T, class Launch>
  auto with_result(Launch const& launch) const {
    submission work = submit();
    if constexpr (waits) {
      require(!work.is_captured(), "bitspan: this call waits for its value, so a graph cannot capture it; use async()");
      T* const result = work.borrow<T>(scratch_use::result);
      launch(work, result);
      work.wait();
      return *result;
    } else {
      static_assert(stl::is_void_v<Result> || stl::is_same_v<Result, T>,
                    "bitspan: async(result) must point to what the call returns, such as int64_t, bool or maybe_index");
      launch(work, static_cast<T*>(result_));
      return pending{};
    }
  }

  device_place place_;
  device_allocator allocator_;
  Result* result_;
};

}  // namespace detail

/// A handle to a stream of the GPU that is current when it is made. It owns nothing, and any threads may share it.
/// Calls are ordered on the stream, and those with a value wait for it.
class device : public detail::device_executor<detail::returned> {
 public:
  explicit device(detail::any_stream stream = {}, device_allocator allocator = {},
                  cudaStream_t null_stream = BITSPAN_DEFAULT_STREAM)
      : device_executor{detail::device_place{stream.handle != nullptr ? stream.handle : null_stream},
                        std::move(allocator), nullptr} {}

  /// With a CCCL or RMM memory resource, or a pointer to one. A resource that can be copied is.
  template <class Resource,
            stl::enable_if_t<detail::is_resource<stl::remove_pointer_t<detail::plain_t<Resource>>>, int> = 0>
  device(detail::any_stream stream, Resource&& resource, cudaStream_t null_stream = BITSPAN_DEFAULT_STREAM)
      : device{stream, detail::allocator_of(std::forward<Resource>(resource)), null_stream} {}
};

BITSPAN_END_NAMESPACE
