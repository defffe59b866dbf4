// SPDX-License-Identifier: Apache-2.0
//
// Kernels that must stop. That ends a process's use of the GPU, so each test is hidden and has a tag of its own.
#include "../support/gpu_sides.cuh"

namespace test {

using namespace bitspan;
using testing::guard;

__global__ void read_pointer(uint32_t const volatile* words, int index) {
  [[maybe_unused]] uint32_t word = words[index];
}

__global__ void read_span(device_span<uint32_t> words, int index) { words[0] = words[index]; }

__global__ void use_search(device_span<uint32_t> offsets) { offsets[find_segment(offsets.first(0), 5).value()] = 1; }

__global__ void count_by_warp(bit_span<uint32_t> bits, int64_t* ones) { *ones = count(warp, bits); }

__global__ void count_by_block(bit_span<uint32_t> bits, int64_t* ones) { *ones = count(block, bits); }

/// A kernel cannot name `host`, but it can be handed an executor for host code.
template <class On>  // NOLINTNEXTLINE(performance-unnecessary-value-param)
__global__ void fill_by(On const __grid_constant__ on, bit_span<uint32_t> bits) {
  fill(on, bits, true);
}

void require_fault(guard where, int inside, int outside) {
  skip_without_gpu();
  testing::guarded_device_buffer<uint32_t> const words{16, where};
  read_pointer<<<1, 1>>>(words.data(), inside);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  read_pointer<<<1, 1>>>(words.data(), outside);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

TEST_CASE("one word after a guarded buffer faults", "[.guard_after]") { require_fault(guard::after, 15, 16); }

TEST_CASE("one word before a guarded buffer faults", "[.guard_before]") { require_fault(guard::before, 0, -1); }

TEST_CASE_METHOD(gpu_side, "a checked build stops at an index outside its span", "[.checked_index]") {
  device_mask mask{gpu, 1024, false};
  read_span<<<1, 1, 0, stream.get()>>>(mask.words().first(16), 16);
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

TEST_CASE_METHOD(gpu_side, "a search that found nothing stops the kernel that uses it", "[.empty_search]") {
  device_mask mask{gpu, 1024, false};
  use_search<<<1, 1, 0, stream.get()>>>(mask.words());
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

TEST_CASE_METHOD(gpu_side, "warp stops in a partial warp", "[.partial_warp]") {
  device_mask mask{gpu, 10'000, true};
  count_by_warp<<<1, 20, 0, stream.get()>>>(mask.bits(), results.data());
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

TEST_CASE_METHOD(gpu_side, "block stops in a block with a partial warp", "[.partial_block]") {
  device_mask mask{gpu, 10'000, true};
  count_by_block<<<1, dim3{16, 3}, 0, stream.get()>>>(mask.bits(), results.data());
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

TEST_CASE_METHOD(gpu_side, "host stops in a kernel", "[.host_in_kernel]") {
  device_mask mask{gpu, 100, true};
  fill_by<<<1, 1, 0, stream.get()>>>(host, mask.bits());
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

TEST_CASE_METHOD(gpu_side, "device stops in a kernel", "[.device_in_kernel]") {
  device_mask mask{gpu, 100, true};
  fill_by<<<1, 1, 0, stream.get()>>>(gpu, mask.bits());
  REQUIRE_THROWS_AS(gpu.synchronize(), cuda_error);
}

}  // namespace test
