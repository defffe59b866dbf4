// SPDX-License-Identifier: Apache-2.0
#include "harness.hpp"

#include <cuda_profiler_api.h>

#include <algorithm>
#include <bitspan/executors/device/runtime.hpp>
#include <cstdio>

#include "../median.hpp"
#include "baselines.hpp"

namespace bench {

using bitspan::check_cuda;

std::shared_ptr<void> allocate(int64_t bytes) {
  void* memory = nullptr;
  check_cuda(cudaMallocAsync(&memory, bytes, nullptr));
  return {memory, [](void* block) { cudaFreeAsync(block, nullptr); }};
}

std::shared_ptr<CUstream_st> make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream));
  return {stream, cudaStreamDestroy};
}

harness::harness(options chosen) : options_{std::move(chosen)}, stream_{make_stream()} {
  // The driver clears memory that it gets back, in the background, which would slow the next case. A pool keeps it.
  cudaMemPool_t pool = nullptr;
  uint64_t keep_all = UINT64_MAX;
  check_cuda(cudaDeviceGetDefaultMemPool(&pool, 0));
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));

  double const launch = microseconds([&](int) { baseline::empty_launch(stream()); });
  if (options_.csv) {
    std::printf("case,bits,microseconds\nempty_launch,0,%.2f\n", launch);
  } else {
    std::printf("An empty launch takes %.1f us.\n%-34s%12s%11s%8s%11s%11s\n", launch, "case", "bits", "us", "GB/s",
                "ceiling", "baseline");
  }
}

bool harness::wants(std::string const& family) const {
  return options_.prefixes.empty() || std::ranges::any_of(options_.prefixes, [&](std::string const& prefix) {
           return family.starts_with(prefix) || prefix.starts_with(family);
         });
}

double harness::microseconds(call const& timed) const {
  int turn = 0;
  return median_microseconds(options_.calls, [&] {
    timed.f(turn++ % turns);
    if (!timed.waits) check_cuda(cudaStreamSynchronize(stream()));
  });
}

double harness::microseconds_in_graph(call const& timed) const {
  constexpr int calls = 25 * turns;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
  for (int i = 0; i < calls; ++i) timed.f(i % turns);
  check_cuda(cudaStreamEndCapture(stream(), &graph));
  check_cuda(cudaGraphInstantiate(&runnable, graph));
  double const all = microseconds([&](int) { check_cuda(cudaGraphLaunch(runnable, stream())); });
  check_cuda(cudaGraphExecDestroy(runnable));
  check_cuda(cudaGraphDestroy(graph));
  return all / calls;
}

double harness::ceiling(job const& work) const {
  int64_t const bytes = (work.reads + work.writes + 511) / 512 * 512;
  int64_t const copies = bytes < int64_t{1} << 28 ? turns : 1;
  auto const memory = allocate(copies * bytes);
  return microseconds([&](int turn) {
    auto* const first = static_cast<uint8_t*>(memory.get()) + turn % copies * bytes;
    check_cuda(work.reads == 0 ? cudaMemsetAsync(first, 0, bytes, stream())
                               : cudaMemcpyAsync(first, first + bytes / 2, bytes / 2, cudaMemcpyDefault, stream()));
  });
}

double harness::run(int64_t bits, job const& work) const {
  auto const matches = [&](std::string const& prefix) { return work.name.starts_with(prefix); };
  if (!options_.prefixes.empty() && std::ranges::none_of(options_.prefixes, matches)) return 0;
  double const ours = work.in_graph ? microseconds_in_graph(work.ours) : microseconds(work.ours);
  check_cuda(cudaProfilerStart());  // `ncu --profile-from-start off` takes this call alone.
  work.ours.f(0);
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cudaProfilerStop());
  if (int64_t const errors = work.errors(); errors != 0) {
    throw std::runtime_error{work.name + " of " + std::to_string(bits) + " bits has wrong results"};
  }
  double const best = options_.alone || work.in_graph ? 0 : ceiling(work);
  double const other = options_.alone || !work.baseline.f ? 0 : microseconds(work.baseline);
  char const* const name = work.name.c_str();
  if (options_.csv) {
    std::printf("%s,%ld,%.2f\n", name, bits, ours);
    if (best != 0) std::printf("%s:ceiling,%ld,%.2f\n", name, bits, best);
    if (other != 0) std::printf("%s:baseline,%ld,%.2f\n", name, bits, other);
  } else {
    std::printf("%-34s%12ld%11.1f%8.0f", name, bits, ours, static_cast<double>(work.reads + work.writes) / ours / 1e3);
    if (best != 0) std::printf("%11.1f", best);
    if (other != 0) std::printf("%11.1f", other);
    std::printf("\n");
  }
  std::fflush(stdout);
  return best / ours;
}

}  // namespace bench
