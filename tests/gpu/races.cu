// SPDX-License-Identifier: Apache-2.0
//
// A call whose data changes meanwhile has no one right result, but it stays in bounds and harms no later call.
#include "../support/workload.cuh"

namespace test {

using namespace bitspan;

/// Rewrites the words with zeros and with noise in turn, for about a millisecond.
__global__ void scramble(span<uint32_t> words, uint32_t noise) {
  for (uint32_t turn = 0; turn < 200; ++turn) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < words.size(); i += gridDim.x * blockDim.x) {
      static_cast<uint32_t volatile&>(words[i]) =
          turn % 2 == 0 ? (turn + static_cast<uint32_t>(i)) * 0x9E3779B9U & noise : 0;
    }
    __nanosleep(3'000);
  }
}

TEST_CASE("a search for bits that another stream sets and clears", "[races]") {
  workload const job{1};
  auto const writer = make_free_stream();
  auto const reader = make_free_stream();
  device const gpu{reader.get()};
  device_mask flags{gpu, 60'000'000, false};
  fill(gpu, flags.bits().slice(59'999'000, 59'999'001), true);
  for (int64_t turn = 0; turn < turns(100); ++turn) {
    scramble<<<1, 32, 0, writer.get()>>>(flags.words().subspan(10, 1), ~0U);
    for (int k = 0; k < 30; ++k) {
      int64_t const found = find_first(gpu, flags).value_or(-1);
      REQUIRE((found == 59'999'000 || found / 32 == 10));
    }
    job.enqueue(gpu);
    REQUIRE(job.is_right(gpu.stream()));
  }
}

TEST_CASE("scans and segments of data that another stream rewrites", "[races]") {
  workload const job{1};
  auto const writer = make_free_stream();
  auto const reader = make_free_stream();
  device const gpu{reader.get()};
  constexpr int64_t size = int64_t{1} << 25;  // The rank index has all its tables from here on.
  testing::guarded_device_buffer<uint32_t> const words{size / 32}, offsets{41}, bits{size / 32};
  testing::guarded_device_buffer<int32_t> const few{1'000}, all{size};
  testing::guarded_device_buffer<uint64_t> const storage{rank_index_words(size)};
  bit_span const mask{words};
  for (auto const cleared : {mask, bit_span{offsets}, bit_span{few}, bit_span{all}, bit_span{bits}})
    fill(gpu, cleared, false);
  gpu.synchronize();
  for (int64_t turn = 0; turn < turns(40); ++turn) {
    auto const both = [&](span<uint32_t> rewritten, uint32_t noise) {
      scramble<<<64, 256, 0, writer.get()>>>(rewritten, noise);
      fill(gpu, bit_span{storage}, true);
      build_rank_index(gpu, mask, storage);
      select(gpu.async(), mask, size / 5);
      to_indices(gpu.async(), mask, few);
      expand(gpu.async(), mask, few, all);
      compact(gpu.async(), mask, mask, bit_span{bits});
      for (int64_t const n : {3, 40}) segmented_count(gpu, mask, offsets.view().first(n + 1), few.view().first(n));
      job.enqueue(gpu);
      REQUIRE(job.is_right(gpu.stream()));
      check_cuda(cudaStreamSynchronize(writer.get()));
    };
    both(words, ~0U);
    both(offsets, size - 1);
  }
}

}  // namespace test
