// SPDX-License-Identifier: Apache-2.0
//
// lifetimes FIRST.so SECOND.so: calls after a reset, beside other copies of the library, after one is unloaded with its
// graph alive, and at exit.
#include <dlfcn.h>
#include <unistd.h>

#include "expect.cuh"

using bitspan::check_cuda;

constexpr int64_t size = 10'000'000;

static void count_and_select(bitspan::device const& gpu) {
  bitspan::device_mask<> const mask{gpu, size, true};
  count(gpu.async(), mask);
  expect(count(gpu, mask) == size && select(gpu, mask, 77).value() == 77, "a count and a select");
}

static void use_plugins(bitspan::span<char*> paths) {
  bitspan::device_mask<> const mask{bitspan::device{}, size, true};
  int64_t* results = nullptr;
  check_cuda(cudaMallocHost(&results, paths.size() * sizeof *results));
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream));
  std::vector<void*> plugins;
  auto const count_in_each = [&] {
    for (size_t i = 0; i < plugins.size(); ++i) {
      results[i] = -1;
      using call = void(cudaStream_t, uint32_t const*, int64_t, int64_t*);
      reinterpret_cast<call*>(dlsym(plugins[i], "enqueue_count"))(stream, mask.words().data(), size, results + i);
    }
  };
  auto const expect_counts = [&] {
    expect(count(bitspan::device{stream}, mask) == size, "the program's own count");
    for (size_t i = 0; i < plugins.size(); ++i) expect(results[i] == size, "a plugin's count");
  };
  for (char const* const path : paths) {
    plugins.push_back(dlopen(path, RTLD_NOW | RTLD_LOCAL));
    expect(plugins.back() != nullptr, "dlopen");
  }
  count_in_each();
  expect_counts();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  count_in_each();
  check_cuda(cudaStreamEndCapture(stream, &graph));
  check_cuda(cudaGraphInstantiate(&runnable, graph));
  check_cuda(cudaGraphLaunch(runnable, stream));
  expect_counts();

  for (void* const plugin : plugins) dlclose(plugin);
  for (char const* const path : paths) expect(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr, "the unloading");
  check_cuda(cudaGraphExecDestroy(runnable));
  check_cuda(cudaGraphDestroy(graph));
  usleep(200'000);  // CUDA releases a graph's scratch from a thread of its own.
  check_cuda(cudaStreamDestroy(stream));
  check_cuda(cudaFreeHost(results));
}

int main(int argc, char** argv) {
  return run_on_gpu([&] {
    static bitspan::device const gpu;
    count_and_select(gpu);
    // Registered before the library's next pool is made, so this runs after anything that the pool could register.
    std::atexit([] { count_and_select(gpu); });
    for (int turn = 0; turn < 2; ++turn) {
      check_cuda(cudaDeviceReset());
      expect(count(gpu, bitspan::bit_span<uint32_t>::absent(5)) == 5, "the first call after a reset");
      count_and_select(gpu);
    }
    use_plugins({argv + 1, argc - 1});
    count_and_select(gpu);
  });
}
