// SPDX-License-Identifier: Apache-2.0
//
// What only the `device` executor has: streams, graphs and owned masks.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "../support/gpu_sides.cuh"

namespace test {

using namespace bitspan;
using Catch::Matchers::ContainsSubstring;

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

TEST_CASE_METHOD(gpu_side, "host memory and CUDA errors throw", "[device]") {
  REQUIRE_THROWS_WITH(count(gpu, host_mask{10}), ContainsSubstring("host memory given to the device executor"));
  REQUIRE_THROWS_AS(device_mask(gpu, int64_t{1} << 50), cuda_error);
  if (int reaches = 0; cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, 0), reaches == 0) {
    int64_t on_the_stack = 0;
    REQUIRE_THROWS_WITH(gpu.async(&on_the_stack), ContainsSubstring("host memory that the GPU cannot write"));
  }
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

/// Each lane writes one word, and the count follows with no barrier between.
__global__ void write_then_count(span<uint32_t> words, int64_t* result) {
  if (block.rank() >= 512) __nanosleep(20'000);
  words[block.rank()] = 7;
  int64_t const ones = count(block, bit_span{words});
  if (block.rank() == 0) *result = ones;
}

TEST_CASE_METHOD(gpu_side, "a group's verb sees what its lanes have just written", "[device]") {
  device_mask mask{gpu, 32 * 1024, false};
  auto* const result = fresh_results<int64_t>(1);
  write_then_count<<<1, 1024, 0, stream.get()>>>(mask.words(), result);
  REQUIRE(fetched(result) == 3 * 1024);
}

/// The members of ArrowDeviceArray and ArrowSchema that the views read.
struct arrow_column {
  struct {
    int64_t length, null_count, offset, n_buffers;
    void const** buffers;
    void const* release;
  } array;
  int64_t device_id;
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
  arrow_column column{{100, -1, 13, 2, buffers, event}, gpu.ordinal(), 2, event, "i", event};
  REQUIRE(count(gpu, arrow_validity(gpu, column, column)) == 100);
  column.device_id += 1;
  REQUIRE_THROWS_WITH(arrow_validity(gpu, column, column), ContainsSubstring("the Arrow array is on GPU"));
  check_cuda(cudaEventDestroy(ready));
}

}  // namespace test
