// SPDX-License-Identifier: Apache-2.0
//
// The views with Thrust and CUB.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>

#include <cub/device/device_select.cuh>

#include "../support/gpu_sides.cuh"

namespace test {

static_assert(std::is_convertible_v<thrust::device_vector<int>&, bitspan::device_span<int>>);
static_assert(!std::is_constructible_v<bitspan::host_span<int>, thrust::device_vector<int>&>);
static_assert(!std::is_constructible_v<bitspan::device_span<int>, thrust::host_vector<int>&>);

TEST_CASE("Thrust and CUB read a view's bits", "[interop]") {
  skip_without_gpu();
  auto const words = dice{}.values<uint32_t>(400);
  auto const expected = positions_of(part(bits_of(words), 13, 12'800));
  thrust::device_vector<uint32_t> const on_gpu{words.begin(), words.end()};
  bitspan::bit_span const bits{on_gpu, 13, 12'800};
  REQUIRE(thrust::count(thrust::device, bits.begin(), bits.end(), true) == length(expected));

  thrust::device_vector<int64_t> kept(expected.size());
  thrust::device_vector<int64_t> count(1);
  thrust::device_vector<uint8_t> scratch(1 << 20);
  size_t bytes = scratch.size();
  check_cuda(cub::DeviceSelect::Flagged(scratch.data().get(), bytes, thrust::counting_iterator<int64_t>{0},
                                        bits.begin(), kept.begin(), count.begin(), bits.size()));
  thrust::host_vector<int64_t> const found = kept;
  REQUIRE(std::vector(found.begin(), found.end()) == expected);
}

}  // namespace test
