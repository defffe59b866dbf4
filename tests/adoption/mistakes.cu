// SPDX-License-Identifier: Apache-2.0
//
// The usual mistakes that must not compile (lint: skip). Each `MISTAKE == n` is one test, and the comment beside it
// is a pattern for the compiler's first error.
#include <bitspan/bitspan.cuh>
#include <vector>

using namespace bitspan;

struct only_on_host {
  bool operator()(int64_t i) const { return i > 0; }
};

struct fraction {
  __host__ __device__ double operator()(int64_t) const { return 0.5; }
};

struct on_bools {
  __host__ __device__ bool operator()(bool a) const { return !a; }
};

void use(device const& gpu, bit_span<uint32_t const> in, bit_span<uint32_t> out, device_span<int> on_gpu,
         std::vector<int>& on_host, int* result) {
#if MISTAKE == 1  // bitspan: host memory given to the device executor
  to_indices(gpu, in, on_host);
#elif MISTAKE == 2   // bitspan: the destination is a view of const words
  copy(gpu, out, in);
#elif MISTAKE == 3   // bitspan: the destination has const elements
  to_indices(gpu, in, device_span<int const>{on_gpu});
#elif MISTAKE == 4   // closure type for a lambda
  pack_if(gpu, out, [](int64_t i) { return i > 0; });
#elif MISTAKE == 5   // calling a __host__ function.*only_on_host
  pack_if(gpu, out, only_on_host{});
#elif MISTAKE == 6   // bitspan: expected a mask. view words as bit_span
  fill(gpu, out.words(), true);
#elif MISTAKE == 7   // bitspan: a word is an unsigned integer of 8, 32 or 64 bits
  bit_span const not_words{device_span<float>{}};
#elif MISTAKE == 8   // bitspan: bytes have no exact atomic
  bit_span<uint8_t>{}.test_and_set(0);
#elif MISTAKE == 9   // bitspan: the operator must take and return the destination's words
  transform(gpu, out, on_bools{}, in);
#elif MISTAKE == 10  // bitspan: async.result. must point to what the call returns
  fill(gpu.async(result), counted(out), true);
#elif MISTAKE == 11  // no operator .* matches these operands
  result[find_first(gpu, in)] = 0;
#elif MISTAKE == 12  // no suitable user-defined conversion
  device_span<int> const wrong_space = on_host;
#elif MISTAKE == 13  // no instance of constructor
  bit_span<uint32_t const> const dangling{std::vector<uint32_t>(4), 0, 100};
#elif MISTAKE == 14  // bitspan: the values and the destination have different element types
  compact(gpu, in, on_gpu, device_span<float>{});
#elif MISTAKE == 16  // bitspan: a __device__ lambda was given to the host executor
  pack_if(host, out, [] __device__(int64_t i) -> bool { return i > 0; });
#elif MISTAKE == 17  // bitspan: this call works on integers, but the callable returns a floating-point value
  gpu.sum(10, fraction{});
#elif MISTAKE == 18  // bitspan: this call works on integers
  host.reduce(10, 0, std::plus{}, fraction{});
#elif MISTAKE == 19  // bitspan: the mask is a temporary
  std::vector<uint64_t> storage(100);
  build_rank_index(host, host_mask<>{10}, storage);
#elif MISTAKE == 20  // bits.*deleted function
  auto const dangling = host_mask<>{10}.bits();
#elif MISTAKE == 21  // a_verb_takes_an_executor_first
  copy(in, out);
#elif MISTAKE == 24  // bitspan: the mask is a temporary, which its expression would outlive
  count(host, in & host_mask<>{10});
#elif MISTAKE == 25  // bitspan: the values are a temporary
  count(host, where(std::vector<int>(10), only_on_host{}));
#elif MISTAKE == 26  // calling a __host__ function.*only_on_host
  count(gpu, where(on_gpu, only_on_host{}));
#elif MISTAKE == 27  // bitspan: the identity is an integer
  reduce(gpu, in, device_span<float>{}, 0, bit_or{});
#elif MISTAKE == 28  // bitspan: an expression cannot be a destination
  fill(gpu, ~out, true);
#endif
}

__global__ void kernel(bit_span<uint32_t> out) {
#if MISTAKE == 15  // calling a __host__ function.*only_on_host
  pack_if(warp, out, only_on_host{});
#elif MISTAKE == 22  // calling a __host__ function.*only_on_host
  pack_if(thread, out, only_on_host{});
#elif MISTAKE == 23  // identifier .*host. is undefined in device code
  fill(host, out, true);
#endif
}
