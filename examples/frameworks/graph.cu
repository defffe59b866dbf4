// SPDX-License-Identifier: Apache-2.0
//
// `a = a & b & ~deleted` with its count, captured once in a CUDA graph, on the caller's stream and allocator.
#include <bitspan/bitspan.cuh>
#include <cstdio>

using bitspan::check_cuda;

struct live_rows {
  __device__ uint32_t operator()(uint32_t a, uint32_t b, uint32_t deleted) const { return a & b & ~deleted; }
};

/// CUDA's stream-ordered pool. PyTorch's allocator fits the same two calls, and a memory resource needs none.
bitspan::device_allocator pool() {
  return {[](size_t bytes, cudaStream_t stream) {
            void* memory = nullptr;
            check_cuda(cudaMallocAsync(&memory, bytes, stream));
            return memory;
          },
          [](void* memory, size_t, cudaStream_t stream) { cudaFreeAsync(memory, stream); }};
}

bool replay(cudaStream_t stream, int64_t* live) {
  constexpr int64_t rows = 1'000'003;
  bitspan::device const gpu{stream, pool()};
  bitspan::device_mask<> a{gpu, rows, true};
  bitspan::device_mask<> b{gpu, rows, true};
  bitspan::device_mask<> deleted{gpu, rows, false};
  fill(gpu, b.bits().slice(rows - 3, rows), false);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  transform(gpu.async(live), counted(a), live_rows{}, a, b, deleted);
  check_cuda(cudaStreamEndCapture(stream, &graph));
  check_cuda(cudaGraphInstantiate(&runnable, graph));

  bool right = true;
  for (int64_t gone : {13, 1'000, 999'999}) {
    fill(gpu, deleted.bits().slice(0, gone), true);
    check_cuda(cudaGraphLaunch(runnable, stream));
    gpu.synchronize();
    std::printf("%lld rows deleted, %lld live\n", static_cast<long long>(gone), static_cast<long long>(*live));
    right = right && *live == rows - 3 - gone;
  }
  check_cuda(cudaGraphExecDestroy(runnable));
  check_cuda(cudaGraphDestroy(graph));
  return right;
}

int main() try {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("This example needs a GPU.");
    return 77;
  }
  cudaStream_t stream = nullptr;
  int64_t* live = nullptr;  // Pinned, so the kernel stores the count where the host reads it.
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check_cuda(cudaMallocHost(&live, sizeof *live));
  bool const right = replay(stream, live);
  check_cuda(cudaFreeHost(live));
  check_cuda(cudaStreamDestroy(stream));
  return right ? 0 : 1;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
