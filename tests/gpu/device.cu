// SPDX-License-Identifier: Apache-2.0
//
// What only the `device` executor has: streams, scratch, graphs and owned masks.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>

#include "../support/gpu_sides.cuh"

namespace test {

using namespace bitspan;
using Catch::Matchers::ContainsSubstring;

template <class T>
T fetched(T const* on_gpu) {
  T value{};
  gpu_side::move(&value, on_gpu, sizeof value);
  return value;
}

TEST_CASE_METHOD(gpu_side, "33 bits in a fresh mask (cuDF 8873)", "[device]") {
  device_mask mask{gpu, 33};
  REQUIRE(fill(gpu, counted(mask), true) == 33);
  REQUIRE(count(gpu, mask) == 33);
  REQUIRE(count(gpu, device_mask<uint8_t>{gpu, 33, true}) == 33);
  REQUIRE(none(gpu, device_mask{gpu, 0}));
}

TEST_CASE_METHOD(gpu_side, "a graph gives fresh results each time it runs", "[device]") {
  device_mask mask{gpu, 5'000'001, false};
  fill(gpu, mask.bits().slice(0, 1'000), true);
  auto* const result = fresh_results<int64_t>(1);
  run_as_graph(stream.get(), [&] { transform(gpu.async(result), counted(mask), bit_not{}, mask); }, 3);
  REQUIRE(fetched(result) == 4'999'001);
}

TEST_CASE("all device memory comes from the caller's allocator, and none in async calls", "[device]") {
  auto const stream = make_stream();
  std::map<void*, size_t> live;
  int allocations = 0;
  device_allocator const counting{[&](size_t bytes, cudaStream_t on) {
                                    void* const memory = device_allocator{}.allocate(bytes, on);
                                    allocations += on == stream.get();
                                    return live.emplace(memory, bytes).first->first;
                                  },
                                  [&](void* memory, size_t bytes, cudaStream_t on) {
                                    if (live[memory] == bytes) live.erase(memory);
                                    device_allocator{}.deallocate(memory, bytes, on);
                                  }};
  {
    device const gpu{stream.get(), counting};
    device_mask out{gpu, 3'000, false};
    std::vector const pieces(1'000, bit_span<uint32_t const>::absent(3));
    REQUIRE_THROWS_WITH(concatenate(gpu.async(), pieces, out), ContainsSubstring("reserve(1000)"));
    gpu.reserve(1'000);
    int const before = allocations;
    concatenate(gpu.async(), pieces, out);
    REQUIRE(all(gpu, out));
    REQUIRE(allocations == before);
    REQUIRE(live.size() == static_cast<size_t>(before));
    REQUIRE(before > 1);
  }
  REQUIRE(live.empty());
}

TEST_CASE_METHOD(gpu_side, "host memory and CUDA errors throw", "[device]") {
  REQUIRE_THROWS_WITH(count(gpu, host_mask{10}), ContainsSubstring("host memory given to the device executor"));
  REQUIRE_THROWS_AS(device_mask(gpu, int64_t{1} << 50), cuda_error);
  REQUIRE(count(gpu, device_mask{gpu, 10, true}) == 10);
}

TEST_CASE_METHOD(gpu_side, "streams write disjoint ranges that share words (cuDF 19349)", "[device]") {
  constexpr int ranges = 600;
  device_mask mask{gpu, 10 * ranges, false};
  gpu.synchronize();
  std::vector<gpu_side> const others(4);
  for (int i = 0; i < ranges; ++i) fill(others[i % 4].gpu, mask.bits().slice(10 * i, 10 * i + 10), true);
  check_cuda(cudaDeviceSynchronize());
  REQUIRE(count(gpu, mask) == 10 * ranges);
}

/// Each warp has seven bits of its own, and writes them over and over.
__global__ void flicker(bit_span<uint32_t> all) {
  int64_t const first = int64_t{7} * (blockIdx.x * 8 + threadIdx.x / 32);
  auto const mine = all.slice(first, first + 7);
  for (int turn = 0; turn < 20; ++turn) fill(warp, mine, turn % 2 == 0);
  store_ballot(warp, mine, 0, threadIdx.x % 32 != 3);
}

TEST_CASE_METHOD(gpu_side, "warps write disjoint ranges that share words", "[device]") {
  device_mask mask{gpu, 7 * 8 * 200, false};
  flicker<<<200, 256, 0, stream.get()>>>(mask.bits());
  REQUIRE(count(gpu, mask) == 6 * 8 * 200);
}

/// The members of ArrowDeviceArray and ArrowSchema that the views read.
struct arrow_column {
  struct {
    int64_t length, null_count, offset, n_buffers;
    void const** buffers;
    void const* release;
  } array;
  int32_t device_type;
  void* sync_event;
  char const* format;
  void const* release;
};

TEST_CASE_METHOD(gpu_side, "a view of an Arrow device array waits for its event", "[device]") {
  gpu_side const producer;
  device_mask<uint8_t> validity{producer.gpu, 1'000'000'000};
  for (int turn = 0; turn < 10; ++turn) fill(producer.gpu, validity, turn == 9);
  cudaEvent_t ready = nullptr;
  check_cuda(cudaEventCreate(&ready));
  check_cuda(cudaEventRecord(ready, producer.stream.get()));
  void const* buffers[]{validity.words().data(), nullptr};
  auto* const event = static_cast<void*>(&ready);
  arrow_column const column{{100, -1, 13, 2, buffers, event}, 2, event, "i", event};
  REQUIRE(count(gpu, arrow_validity(gpu, column, column)) == 100);
  check_cuda(cudaEventDestroy(ready));
}

}  // namespace test
