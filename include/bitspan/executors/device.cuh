// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "device/allocator.hpp"
#include "device/first_hit.cuh"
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

/// Where a handle's work goes.
struct device_place {
  cudaStream_t stream;
  int gpu = 0;
  int64_t multiprocessors = 0;

  explicit device_place(cudaStream_t on) : stream{on} {
    check_cuda(cudaGetDevice(&gpu));
    multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount, gpu);
  }
};

/// Device memory for a list, for the launches that are queued while this lives.
template <class T>
class list_scratch {
 public:
  list_scratch(device_place const& place, int64_t size) : work_{place.gpu, place.stream} {
    if (size > 0) items_ = {work_.borrow<T>(scratch_use::list, static_cast<size_t>(size) * sizeof(T)), size};
  }

  /// With what `write(span)` puts in host memory. If the caller `may_wait`, a long list goes in one piece.
  template <class Write>
  list_scratch(device_place const& place, int64_t size, Write const& write, bool may_wait) : list_scratch{place, size} {
    static_assert(sizeof(T) % 8 == 0);
    span<uint64_t> to{reinterpret_cast<uint64_t*>(items_.data()), items_.size_bytes() / 8};
    std::vector<parcel> parcels(detail::divide_up(to.size(), parcel::capacity));
    write(span<T>{reinterpret_cast<T*>(parcels.data()), size});
    if (may_wait && parcels.size() > 1 && !work_.is_captured()) {
      check_cuda(cudaMemcpyAsync(to.data(), parcels.data(), to.size_bytes(), cudaMemcpyHostToDevice, place.stream));
      return;
    }
    for (parcel const& words : parcels) {
      auto const part = to.first(detail::min<size_t>(to.size(), parcel::capacity));
      work_.launch(parcel_kernel<parcel>, 2, block_threads, words, part);
      to = to.subspan(part.size());
    }
  }

  span<T> items() const { return items_; }

 private:
  submission work_;
  span<T> items_;
};

struct returned;

/// The whole GPU, on one stream. A call's value is `returned`, stored as a `Result`, or, for `void`, dropped.
template <class Result>
class device_executor : public executor {
 public:
  static constexpr memory_space space = memory_space::device;
  static constexpr bool is_serial = false;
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
    auto const kernel = for_each_kernel<gpu_callable<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n, 256), block_threads, n, callable<void>(f));
  }

  /// `f(warp, i)`, or `f(warp, i, state)` with an uninitialised `State` in shared memory, for each `i` of [0, n).
  template <class State = void, class F>
  void for_each_warp(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<warp_executor, State, gpu_callable<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n * 32, 4096), block_threads, n, callable<void>(f));
  }

  /// The same with blocks of 256 threads.
  template <class State = void, class F>
  void for_each_block(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<block_executor, State, gpu_callable<void, F>>;
    if (n > 0) submit().launch(kernel, blocks_for(n * block_threads, 4096), block_threads, n, callable<void>(f));
  }

  /// As on a group, but `value(i)` is called twice.
  template <class Value, class Emit>
  auto exclusive_scan(int64_t n, Value const& value, Emit const& emit) const {
    return scan(n, exclusive_scan_job<gpu_callable<int64_t, Value>, gpu_callable<void, Emit>>{{value}, {emit}});
  }

  template <class F>
  auto sum(int64_t n, F const& f) const {
    return scan(n, sum_job<gpu_callable<int64_t, F>>{{{f}, {}}});
  }

  // ---- The schedules that the verbs use. docs/architecture.md describes their jobs.
  // Their grid sizes are the fastest that `bench_masks` found on an H100.

  template <class Value, class F>
  static gpu_callable<Value, F> callable(F const& f) {
    return {f};
  }

  template <class Job>
  void run(int64_t lanes, Job const& job) const {
    if (lanes > 0) submit().launch(run_kernel<Job>, blocks_for(lanes, 4096), block_threads, job);
  }

  template <class Job>
  auto total(int64_t lanes, Job const& job) const {
    int64_t const blocks = blocks_for(lanes, 64);
    return with_result<int64_t>([&](submission& work, int64_t* result) {
      auto* const sum = blocks > 1 ? work.borrow<block_sum>(scratch_use::counters) : nullptr;
      work.launch(total_kernel<Job>, blocks, block_threads, job, sum, result);
    });
  }

  template <class Job>
  auto first_hit(int64_t n, Job const& job) const {
    using T = typename Job::result_type;
    int64_t const blocks = blocks_for(n, 6);
    return with_result<T>([&](submission& work, T* result) {
      auto* const at = blocks > 1 ? work.borrow<search_workspace>(scratch_use::counters) : nullptr;
      work.launch(first_hit_kernel<Job, T>, blocks, block_threads, n, job, at, result);
    });
  }

  /// Up to this many items, no part of a scan is longer than its job's `steps`.
  static constexpr int64_t max_scan_items(int64_t steps) { return steps * block_threads * max_scan_blocks; }

  template <class Job>
  auto scan(int64_t n, Job const& job) const {
    using T = typename Job::result_type;
    n = detail::max<int64_t>(n, 0);
    // A block takes up to the job's `steps`, to pay for its set-up, while that leaves its `waves` of blocks to fill
    // the GPU; then as many as it must.
    int64_t const steps = detail::divide_up(n, block_threads);
    int64_t const filling = Job::waves * resident_scan_blocks * place_.multiprocessors;
    int64_t const wanted = detail::clamp<int64_t>(detail::divide_up(steps, filling), 1, Job::steps);
    int64_t const per_warp = 32 * detail::max(wanted, detail::divide_up(steps, max_scan_blocks));
    int64_t const blocks = detail::max<int64_t>(detail::divide_up(n, per_warp * block_warps), 1);
    return with_result<T>([&](submission& work, T* result) {
      auto* const at = work.borrow<scan_workspace>(scratch_use::scan, scan_workspace::bytes(blocks));
      work.launch(scan_kernel<Job, T>, blocks, block_threads, n, per_warp, job, at, result);
    });
  }

  template <class Job>
  void ragged(int64_t n, ragged_shape shape, Job const& job) const {
    if (n <= 0) return;
    constexpr int64_t block_limit = 8 * warp_limit;
    bool const defers = shape.longest > block_limit;  // Below that, a second launch costs more than it saves.
    int64_t const multiprocessors = place_.multiprocessors;
    submission work = submit();
    if (defers && n <= few_items && shape.longest < block_sum::limit) {
      int64_t const parts = blocks_for(shape.longest / 1024, 4);
      auto* const sums = work.borrow<block_sum>(scratch_use::counters, few_items * sizeof(block_sum));
      return work.launch(few_items_kernel<Job>, n * parts, block_threads, static_cast<unsigned>(parts), job, sums);
    }
    auto* const queue = defers ? work.borrow<queue_workspace>(scratch_use::queue, queue_workspace::bytes(n)) : nullptr;
    if (shape.average >= warp_limit / 4) {
      int const threads = n <= multiprocessors ? 1024 : n <= 32 * multiprocessors ? 128 : 64;
      // Where most items are for the second launch, the first one should end soon.
      int64_t const limit = !defers ? no_limit : shape.average > block_limit / 2 ? warp_limit : block_limit;
      work.launch(ragged_blocks_kernel<Job>, blocks_for(n * block_threads, 4096), threads, n, limit, job, queue);
    } else {
      int64_t const spread = n / (multiprocessors * 64);
      int64_t const per_warp = detail::clamp<int64_t>(detail::max(spread, 4096 / (shape.average + 1)), 1, 32);
      work.launch(ragged_warps_kernel<Job>, blocks_for(detail::divide_up(n, per_warp) * 32, 128), block_threads, n,
                  per_warp, defers ? warp_limit : no_limit, job, queue);
    }
    if (defers) work.launch(deferred_kernel<Job>, 3 * multiprocessors, block_threads, job, queue);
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
                    "bitspan: async(result) must point to what the call returns: int64_t, bool or maybe_index");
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
