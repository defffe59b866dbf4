// SPDX-License-Identifier: Apache-2.0
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <bitspan/executors/device/runtime.hpp>
#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "baselines.hpp"

namespace bench::baseline {
namespace {

using bitspan::check_cuda;

__global__ void empty_kernel() {}

__device__ bool bit(mask in, int64_t i) { return (in.words[(in.begin + i) / 32] >> (in.begin + i) % 32 & 1) != 0; }

__device__ uint32_t word(mask in, int64_t i) {
  i += in.begin / 32;
  return __funnelshift_r(in.words[i], in.words[i + 1], in.begin % 32);
}

template <class F>
__device__ uint32_t word_of(int64_t i, F const& f) {
  uint32_t bits = 0;
  for (int k = 0; k < 32; ++k) bits |= uint32_t{f(32 * i + k)} << k;
  return bits;
}

template <class F>
auto values_of(F const& f) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>{0}, f);
}

struct bit_of {
  mask in;
  __device__ int32_t operator()(int64_t i) const { return bit(in, i) ? 1 : 0; }
};

struct first_bit_of {
  uint32_t const* words;
  __device__ int64_t operator()(int64_t i) const {
    return words[i] == 0 ? INT64_MAX : 32 * i + __ffs(static_cast<int>(words[i])) - 1;
  }
};

/// Calls CUB with scratch that exists already. Its result is in the scratch's first word.
template <class Call>
int64_t* with_scratch(Call const& call) {
  constexpr size_t capacity = size_t{1} << 28;
  static auto const scratch = allocate(capacity + 256);
  size_t bytes = capacity;
  auto* const result = static_cast<int64_t*>(scratch.get());
  check_cuda(call(result + 32, bytes, result));
  return result;
}

int64_t fetch(cudaStream_t stream, int64_t const* result) {
  int64_t value = 0;
  check_cuda(cudaMemcpyAsync(&value, result, sizeof value, cudaMemcpyDefault, stream));
  check_cuda(cudaStreamSynchronize(stream));
  return value;
}

template <class F>
struct popcount_of {
  F f;
  uint32_t* out;
  __device__ int64_t operator()(int64_t i) const {
    uint32_t const bits = f(i);
    if (out != nullptr) out[i] = bits;
    return __popc(bits);
  }
};

/// Counts the words `f(i)` that make `n` bits, and stores them unless `out` is null.
template <class F>
int64_t count_words(cudaStream_t stream, uint32_t* out, int64_t n, F const& f) {
  return fetch(stream, with_scratch([&](void* scratch, size_t& bytes, int64_t* sum) {
                 return cub::DeviceReduce::Sum(scratch, bytes, values_of(popcount_of<F>{f, out}), sum, n / 32, stream);
               }));
}

template <class Values>
int64_t keep(cudaStream_t stream, mask in, Values values, int32_t* out, int64_t n) {
  return fetch(stream, with_scratch([&](void* scratch, size_t& bytes, int64_t* kept) {
                 return cub::DeviceSelect::Flagged(scratch, bytes, values, values_of(bit_of{in}), out, kept, n, stream);
               }));
}

/// A list small enough to be a kernel's argument.
template <int Capacity>
struct masks {
  mask items[Capacity]{};
  int size;
  explicit masks(std::vector<mask> const& list) : size{static_cast<int>(list.size())} {
    std::copy(list.begin(), list.end(), items);
  }
};

}  // namespace

void empty_launch(cudaStream_t stream) { empty_kernel<<<1, 1, 0, stream>>>(); }

int64_t count(cudaStream_t stream, mask in, int64_t n) {
  return count_words(stream, nullptr, n, [=] __device__(int64_t i) { return in.words[i]; });
}

void fill(cudaStream_t stream, uint32_t* out, int64_t n) {
  check_cuda(cub::DeviceFor::Bulk(n / 32, [=] __device__(int64_t i) { out[i] = ~0U; }, stream));
}

void copy(cudaStream_t stream, mask in, uint32_t* out, int64_t n) {
  check_cuda(cub::DeviceFor::Bulk(n / 32, [=] __device__(int64_t i) { out[i] = word(in, i); }, stream));
}

int64_t and_count(cudaStream_t stream, std::vector<mask> const& in, uint32_t* out, int64_t n) {
  return count_words(stream, out, n, [list = masks<8>{in}] __device__(int64_t i) {
    uint32_t bits = ~0U;
#pragma unroll
    for (int k = 0; k < 8; ++k) bits &= k < list.size ? word(list.items[k], i) : ~0U;
    return bits;
  });
}

int64_t pack_positive(cudaStream_t stream, int32_t const* values, uint32_t* out, int64_t n) {
  return count_words(stream, out, n,
                     [=] __device__(int64_t i) { return word_of(i, [&](int64_t k) { return values[k] > 0; }); });
}

int64_t pack(cudaStream_t stream, uint8_t const* bools, uint32_t* out, int64_t n) {
  return count_words(stream, out, n,
                     [=] __device__(int64_t i) { return word_of(i, [&](int64_t k) { return bools[k] != 0; }); });
}

void unpack(cudaStream_t stream, mask in, uint8_t* bools, int64_t n) {
  check_cuda(cub::DeviceFor::Bulk(n, [=] __device__(int64_t i) { bools[i] = bit(in, i); }, stream));
}

int64_t concatenate(cudaStream_t stream, std::vector<mask> const& pieces, int64_t piece_size, uint32_t* out) {
  static auto const memory = allocate(64 * sizeof(mask));
  auto* const list = static_cast<mask*>(memory.get());
  check_cuda(cudaMemcpyAsync(list, pieces.data(), pieces.size() * sizeof(mask), cudaMemcpyDefault, stream));
  return count_words(stream, out, piece_size * std::ssize(pieces), [=] __device__(int64_t i) {
    int64_t const piece = 32 * i / piece_size;
    int64_t const at = 32 * i - piece * piece_size;
    uint32_t const bits = word({list[piece].words, list[piece].begin + at}, 0);
    int64_t const left = piece_size - at;
    return left >= 32 ? bits : (bits & ((1U << left) - 1)) | word(list[piece + 1], 0) << left;
  });
}

void segmented_count(cudaStream_t stream, mask in, int32_t const* offsets, int32_t* counts, int64_t segments) {
  with_scratch([&](void* scratch, size_t& bytes, int64_t*) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values_of(bit_of{in}), counts, static_cast<int>(segments),
                                           offsets, offsets + 1, stream);
  });
}

int64_t find_first(cudaStream_t stream, mask in, int64_t n) {
  return fetch(stream, with_scratch([&](void* scratch, size_t& bytes, int64_t* first) {
                 return cub::DeviceReduce::Min(scratch, bytes, values_of(first_bit_of{in.words}), first, n / 32,
                                               stream);
               }));
}

void gather(cudaStream_t stream, mask in, int32_t const* indices, uint32_t* out, int64_t n) {
  auto const write = [=] __device__(int64_t i) { out[i] = word_of(i, [&](int64_t k) { return bit(in, indices[k]); }); };
  check_cuda(cub::DeviceFor::Bulk(n / 32, write, stream));
}

int64_t indices(cudaStream_t stream, mask in, int32_t* out, int64_t n) {
  return keep(stream, in, thrust::counting_iterator<int32_t>{0}, out, n);
}

int64_t compact(cudaStream_t stream, mask in, int32_t const* values, int32_t* out, int64_t n) {
  return keep(stream, in, values, out, n);
}

}  // namespace bench::baseline
