// SPDX-License-Identifier: Apache-2.0
//
// The sides of a GPU: see host_side.hpp. Making one skips the test where there is no GPU.
#pragma once

#include <bitspan/bitspan.cuh>
#include <bitspan/testing/guarded_buffer.cuh>
#include <catch2/catch_test_macros.hpp>
#include <type_traits>

#include "model.hpp"

namespace test {

using bitspan::check_cuda;

inline void skip_without_gpu() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) SKIP("no GPU");
}

/// A stream that waits for the default one, which carries the tests' copies.
inline std::shared_ptr<CUstream_st> make_stream() {
  skip_without_gpu();
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream));
  return {stream, cudaStreamDestroy};
}

/// A stream that waits for no other.
inline std::shared_ptr<CUstream_st> make_free_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

/// What `enqueue` puts on the stream, as a graph that can be launched. The captured graph itself is gone by then.
template <class Enqueue>
std::shared_ptr<CUgraphExec_st> capture(cudaStream_t stream, Enqueue const& enqueue,
                                        cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, mode));
  enqueue();
  check_cuda(cudaStreamEndCapture(stream, &graph));
  check_cuda(cudaGraphInstantiate(&runnable, graph));
  check_cuda(cudaGraphDestroy(graph));
  return {runnable, cudaGraphExecDestroy};
}

/// Captures what `enqueue` puts on the stream, runs it `times` over, and waits.
template <class Enqueue>
void run_as_graph(cudaStream_t stream, Enqueue const& enqueue, int times = 1) {
  auto const graph = capture(stream, enqueue);
  for (int i = 0; i < times; ++i) check_cuda(cudaGraphLaunch(graph.get(), stream));
  check_cuda(cudaStreamSynchronize(stream));
}

template <class T>
T fetched(T const* on_gpu) {
  T value{};
  check_cuda(cudaMemcpy(&value, on_gpu, sizeof value, cudaMemcpyDefault));
  return value;
}

struct gpu_side {
  using pages = bitspan::testing::device_pages;
  static constexpr bool is_exhaustive = false;
  static constexpr bool sees_values = false;
  static constexpr bool takes_host_lists = true;
  static constexpr int64_t largest = 3'000'000;

  static void move(void* to, void const* from, size_t bytes) {
    check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }

  std::shared_ptr<CUstream_st> stream = make_stream();
  bitspan::device gpu{stream.get()};
  bitspan::testing::guarded_device_buffer<int64_t> results{1024};

  /// Room for `n` results, filled with what no call returns.
  template <class T>
  T* fresh_results(int n) const {
    check_cuda(cudaMemsetAsync(results.data(), 0x5A, n * sizeof(T), stream.get()));
    return reinterpret_cast<T*>(results.data());
  }
};

struct device_side : gpu_side {
  static constexpr bool sees_values = true;

  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    return verb(gpu, arguments...);
  }
};

struct graph_side : gpu_side {
  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    using Result = decltype(verb(gpu, arguments...));
    if constexpr (std::is_void_v<Result>) {
      run_as_graph(stream.get(), [&] { verb(gpu.async(), arguments...); });
    } else {
      auto* const result = fresh_results<Result>(1);
      run_as_graph(stream.get(), [&] { verb(gpu.async(result), arguments...); });
      Result value{};
      move(&value, result, sizeof value);
      return value;
    }
  }
};

template <class Group, class Result, class Verb, class... Arguments>
__global__ void call_in_kernel(Result* results, Verb verb, Arguments... arguments) {
  if constexpr (std::is_void_v<Result>) {
    verb(Group{}, arguments...);
  } else {
    results[Group::rank()] = verb(Group{}, arguments...);
  }
}

/// One group inside a kernel. Each of its lanes must get the same value.
template <class Group, int X, int Y = 1>
struct group_side : gpu_side {
  static constexpr bool takes_host_lists = false;
  static constexpr int64_t largest = X == 1 ? 10'000 : 100'000;

  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    using Result = decltype(verb(gpu, arguments...));
    if constexpr (std::is_void_v<Result>) {
      launch<void>(nullptr, verb, arguments...);
    } else {
      auto* const on_gpu = fresh_results<Result>(X * Y);
      launch(on_gpu, verb, arguments...);
      Result values[X * Y]{};
      move(values, on_gpu, sizeof values);
      REQUIRE(std::count(values, values + X * Y, values[0]) == X * Y);
      return values[0];
    }
  }

  template <class Result, class... Arguments>
  void launch(Result* on_gpu, Arguments... arguments) const {
    call_in_kernel<Group><<<1, dim3{X, Y}, 0, stream.get()>>>(on_gpu, arguments...);
    check_cuda(cudaGetLastError());
    gpu.synchronize();
  }
};

using thread_side = group_side<bitspan::thread_executor, 1>;
using warp_side = group_side<bitspan::warp_executor, 32>;
using block_side = group_side<bitspan::block_executor, 16, 6>;

}  // namespace test
