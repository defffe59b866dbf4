// SPDX-License-Identifier: Apache-2.0
//
// One program of two builds of this file, with and without --default-stream per-thread.
#include "expect.cuh"

static void use_the_default_stream(cudaStream_t meant) {
  bitspan::device const gpu;
  expect(gpu.stream() == meant, "the stream of device{}");
  bitspan::device_mask<> mask{gpu, 100'000'000};
  for (int turn = 0; turn < 100; ++turn) {
    bitspan::check_cuda(cudaMemsetAsync(mask.words().data(), turn % 2, mask.words().size_bytes()));
    expect(count(gpu, mask) == turn % 2 * mask.size() / 8, "a count on the default stream");
  }
}

void per_thread();

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
void per_thread() { use_the_default_stream(cudaStreamPerThread); }
#else
int main() {
  return run_on_gpu([] {
    use_the_default_stream(cudaStreamLegacy);
    per_thread();
  });
}
#endif
