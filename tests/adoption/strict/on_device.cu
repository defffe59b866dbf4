// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.cuh>
#include <bitspan/testing/guarded_buffer.cuh>

#include "every_call.hpp"

struct per_group {
  template <class Group, class... State>
  __device__ void operator()(Group group, int64_t, State&...) const {
    group.sync();
  }
};

void on_device(bitspan::device const& gpu, strict::arguments<uint8_t, uint32_t> const& arguments) {
  strict::every_sweep(gpu, arguments);
  strict::every_selection(gpu, arguments);
  strict::every_job(gpu, arguments);
  strict::every_column(gpu, arguments);
  gpu.for_each_warp(1, per_group{});
  gpu.for_each_block<int>(1, per_group{});

  bitspan::device_mask<uint8_t> mask{gpu, arguments.numbers.size(), true};
  bitspan::testing::guarded_device_buffer<int64_t> const result{1};
  count(gpu.async(result.data()), mask);
  any(gpu.async(), mask);
}
