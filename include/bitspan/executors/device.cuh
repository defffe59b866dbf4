// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/scratch.cuh"
#include "../kernels/first_hit.cuh"
#include "../kernels/plain.cuh"
#include "../kernels/ragged.cuh"
#include "../kernels/scan.cuh"

BITSPAN_BEGIN_NAMESPACE

/// What a call on `gpu.async()` returns in place of its value.
struct pending {};

namespace detail {

struct returned;

/// The whole GPU, on one stream. A call's value is `returned`, stored as a `Result`, or, for `void`, dropped.
template <class Result>
class device_executor {
 public:
  static constexpr memory_space space = memory_space::device;
  static constexpr bool is_serial = false;
  static constexpr bool waits = stl::is_same_v<Result, returned>;

  device_executor(scratch* owner, Result* result) : scratch_{owner}, result_{result} {}
  device_executor(device_executor&&) noexcept = default;  // Not copyable, so no kernel can take one by mistake.
  device_executor& operator=(device_executor&&) noexcept = default;

  cudaStream_t stream() const { return scratch_->stream(); }
  device_allocator const& allocator() const { return scratch_->allocator(); }
  void synchronize() const { check_cuda(cudaStreamSynchronize(stream())); }

  /// Makes later calls wait for the `cudaEvent_t` at `event`, without blocking the host.
  void wait_for(void const* event) const {
    check_cuda(cudaStreamWaitEvent(stream(), *static_cast<cudaEvent_t const*>(event)));
  }

  /// An executor whose calls never wait or allocate, so a graph can capture them. It drops their values.
  device_executor<void> async() const { return {scratch_, nullptr}; }

  /// The same, but each call stores its value at `result`, which the GPU must be able to reach.
  template <class T>
  device_executor<T> async(T* result) const {
    require(result != nullptr, "bitspan: async() was given a null pointer for the result");
    return {scratch_, result};
  }

  template <class F>
  void for_each(int64_t n, F const& f) const {
    if (n > 0) launch(for_each_kernel<gpu_callable<void, F>>, blocks_for(n, 256), n, callable<void>(f));
  }

  /// `f(warp, i)`, or `f(warp, i, state)` with an uninitialised `State` in shared memory, for each `i` of [0, n).
  template <class State = void, class F>
  void for_each_warp(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<warp_executor, State, gpu_callable<void, F>>;
    if (n > 0) launch(kernel, blocks_for(n * 32, 4096), n, callable<void>(f));
  }

  /// The same with blocks of 256 threads.
  template <class State = void, class F>
  void for_each_block(int64_t n, F const& f) const {
    auto const kernel = for_each_group_kernel<block_executor, State, gpu_callable<void, F>>;
    if (n > 0) launch(kernel, blocks_for(n * block_threads, 4096), n, callable<void>(f));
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
    if (lanes > 0) launch(run_kernel<Job>, blocks_for(lanes, 4096), job);
  }

  template <class Job>
  auto total(int64_t lanes, Job const& job) const {
    return deliver<int64_t>(
        [&](auto* result) { launch(total_kernel<Job>, blocks_for(lanes, 64), job, meet(), result); });
  }

  template <class Job>
  auto first_hit(int64_t n, Job const& job) const {
    using T = typename Job::result_type;
    return deliver<T>([&](T* result) { launch(first_hit_kernel<Job, T>, blocks_for(n, 6), n, job, meet(), result); });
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
    int64_t const filling = Job::waves * resident_scan_blocks * scratch_->multiprocessors();
    int64_t const wanted = detail::clamp<int64_t>(detail::divide_up(steps, filling), 1, Job::steps);
    int64_t const per_warp = 32 * detail::max(wanted, detail::divide_up(steps, max_scan_blocks));
    int64_t const blocks = detail::max<int64_t>(detail::divide_up(n, per_warp * block_warps), 1);
    return deliver<T>([&](T* result) { launch(scan_kernel<Job, T>, blocks, n, per_warp, job, meet(), result); });
  }

  template <class Job>
  void ragged(int64_t n, ragged_shape shape, Job const& job) const {
    if (n <= 0) return;
    constexpr int64_t block_limit = 8 * warp_limit;
    bool const defers = shape.longest > block_limit;  // Below that, a second launch costs more than it saves.
    if (shape.average >= warp_limit / 4) {
      int const threads = n <= scratch_->multiprocessors() ? 1024 : n <= 32 * scratch_->multiprocessors() ? 128 : 64;
      // Where most items are for the second launch, the first one should end soon.
      int64_t const limit = defers && shape.average > block_limit / 2 ? warp_limit : block_limit;
      enqueue(ragged_blocks_kernel<Job>, blocks_for(n * block_threads, 4096), threads, n, limit, job, meet());
    } else {
      int64_t const spread = n / (scratch_->multiprocessors() * 64);
      int64_t const per_warp = detail::clamp<int64_t>(detail::max(spread, 4096 / (shape.average + 1)), 1, 32);
      launch(ragged_warps_kernel<Job>, blocks_for(detail::divide_up(n, per_warp) * 32, 128), n, per_warp,
             defers ? warp_limit : no_limit, job, meet());
    }
    if (defers) launch(deferred_kernel<Job>, 3 * scratch_->multiprocessors(), job, meet());
  }

  /// Whether the caller's thread, and not a kernel, should read a list that is at `data`.
  static bool is_on_host(memory_space where, void const* data) {
    if (where != memory_space::any || data == nullptr) return where != memory_space::device;
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, data));
    return attributes.type == cudaMemoryTypeUnregistered;
  }

  /// Scratch for the lists of one call.
  span<uint64_t> list_space(int64_t items) const {
    size_t const words = static_cast<size_t>(items) * words_per_item;
    if (waits) scratch_->reserve(words);
    require(words <= scratch_->lists().size(), "bitspan: call reserve(%lld) before an async call with this list",
            items);
    return scratch_->lists().first(words);
  }

  /// Fills `to` with what `write(address)` puts in host memory.
  template <class Write>
  void upload(span<uint64_t> to, Write const& write) const {
    if (waits && to.size() > parcel::capacity) return scratch_->upload(to, write);
    std::vector<parcel> parcels(detail::divide_up(to.size(), parcel::capacity));
    if (!to.empty()) write(parcels.data());
    for (parcel const& words : parcels) {
      auto const part = to.first(detail::min<size_t>(to.size(), parcel::capacity));
      launch(parcel_kernel<parcel>, 2, words, part);
      to = to.subspan(part.size());
    }
  }

 private:
  meeting* meet() const { return scratch_->meeting_place(); }

  /// At least one block, and at most `per_multiprocessor` for each. Kernels loop over the rest.
  int64_t blocks_for(int64_t lanes, int64_t per_multiprocessor) const {
    return detail::clamp<int64_t>(detail::divide_up(lanes, block_threads), 1,
                                  per_multiprocessor * scratch_->multiprocessors());
  }

  template <class... Parameters>
  void enqueue(void (*kernel)(Parameters...), int64_t blocks, int threads,
               plain_t<Parameters> const&... arguments) const {
    void* pointers[] = {const_cast<void*>(static_cast<void const*>(&arguments))...};
    check_cuda(cudaLaunchKernel(reinterpret_cast<void const*>(kernel), static_cast<unsigned>(blocks),
                                static_cast<unsigned>(threads), pointers, 0, stream()));
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, int64_t blocks, Arguments const&... arguments) const {
    enqueue(kernel, blocks, block_threads, arguments...);
  }

  template <class T, class Launch>
  auto deliver(Launch const& launch_into) const {
    if constexpr (waits) {
      launch_into(static_cast<T*>(scratch_->result()));
      synchronize();
      return *static_cast<T*>(scratch_->result());
    } else if constexpr (stl::is_void_v<Result>) {
      launch_into(reinterpret_cast<T*>(&meet()->unwanted_result));
      return pending{};
    } else {
      static_assert(stl::is_same_v<Result, T>,
                    "bitspan: async(result) must point to what the call returns: int64_t, bool or maybe_index");
      launch_into(result_);
      return pending{};
    }
  }

  scratch* scratch_;
  Result* result_;
};

}  // namespace detail

/// The whole of the current GPU. It serves one stream, which must outlive it, and one host thread at a time.
/// Calls are ordered on the stream, and those with a value wait for it.
class device : public detail::device_executor<detail::returned> {
 public:
  explicit device(cudaStream_t stream = nullptr, device_allocator allocator = {})
      : device{std::make_unique<detail::scratch>(stream, std::move(allocator))} {}

  /// Makes room for asynchronous calls with lists of this many masks. There is room for 128 from the start.
  void reserve(int64_t items) const {
    detail::require(items >= 0, "bitspan: cannot reserve %lld items", items);
    list_space(items);
  }

 private:
  explicit device(std::unique_ptr<detail::scratch> scratch)
      : device_executor{scratch.get(), nullptr}, owner_{std::move(scratch)} {}

  std::unique_ptr<detail::scratch> owner_;
};

BITSPAN_END_NAMESPACE
