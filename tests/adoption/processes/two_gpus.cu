// SPDX-License-Identifier: Apache-2.0
//
// A handle keeps its GPU when another becomes current. The linker wraps three CUDA calls to feign that other GPU.
#include "expect.cuh"

static int current_gpu = 0;
static int launches = 0;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
cudaError_t __real_cudaLaunchKernel(void const*, dim3, dim3, void**, size_t, cudaStream_t);

cudaError_t __wrap_cudaGetDevice(int* gpu) {
  *gpu = current_gpu;
  return cudaSuccess;
}

cudaError_t __wrap_cudaSetDevice(int gpu) {
  current_gpu = gpu;
  return cudaSuccess;
}

cudaError_t __wrap_cudaLaunchKernel(void const* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                    cudaStream_t stream) {
  expect(current_gpu == 0, "the GPU of a launch");
  ++launches;
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier)

int main() {
  return run_on_gpu([] {
    bitspan::device_allocator const on_gpu_0{[](size_t bytes, cudaStream_t stream) {
                                               expect(current_gpu == 0, "the GPU of an allocation");
                                               return bitspan::device_allocator{}.allocate(bytes, stream);
                                             },
                                             [](void* memory, size_t, cudaStream_t) {
                                               expect(current_gpu == 0, "the GPU of a deallocation");
                                               cudaFree(memory);
                                             }};
    bitspan::device const gpu{nullptr, on_gpu_0};
    bitspan::check_cuda(cudaSetDevice(1));
    {
      bitspan::device_mask<> mask{gpu, 1'000'000};
      fill(gpu, mask, true);
      expect(count(gpu, mask) == 1'000'000, "the count");
    }
    expect(launches == 2 && current_gpu == 1, "the caller's GPU afterwards");
  });
}
