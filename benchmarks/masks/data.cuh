// SPDX-License-Identifier: Apache-2.0
//
// Inputs for the benchmarks, and the bit-by-bit kernel that checks results without the library.
#pragma once

#include <bitspan/bitspan.cuh>

#include "baselines.hpp"

namespace bench {

using bitspan::bit_span;
using bitspan::check_cuda;
using bitspan::counted;
using bitspan::span;

/// The source of every case starts here.
inline constexpr int64_t first_bit = 13;

__host__ __device__ inline uint64_t hash(uint64_t x) {
  for (int round = 0; round < 3; ++round) x = (x ^ x >> 31 ^ 0x5851F42D4C957F2DU) * 0x9E3779B97F4A7C15U;
  return x ^ x >> 29;
}

template <class Word>
__device__ bool bit(bit_span<Word> bits, int64_t position) {
  int64_t const at = bits.begin_bit() + position;
  return (reinterpret_cast<uint8_t const*>(bits.words())[at / 8] >> at % 8 & 1) != 0;
}

template <class F>
__global__ void tally_kernel(int64_t n, F f, unsigned long long* sum) {
  int64_t mine = 0;
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine += f(i);
  if (mine != 0) atomicAdd(sum, static_cast<unsigned long long>(mine));
}

/// The sum of `f(i)` for each `i` of [0, n).
template <class F>
int64_t tally(int64_t n, F const& f) {
  static auto const sum = allocate(sizeof(int64_t));
  check_cuda(cudaMemset(sum.get(), 0, sizeof(int64_t)));
  tally_kernel<<<1024, 256>>>(n, f, static_cast<unsigned long long*>(sum.get()));
  int64_t result = 0;
  check_cuda(cudaMemcpy(&result, sum.get(), sizeof result, cudaMemcpyDefault));
  return result;
}

template <class Word>
int64_t ones(bit_span<Word> bits) {
  return tally(bits.size(), [=] __device__(int64_t i) { return bit(bits, i); });
}

/// The bits of `out` that differ from `expected(i)`, and one more if `count` is given and wrong.
template <class Word, class Expected>
int64_t wrong_bits(bit_span<Word> out, Expected const& expected, int64_t count = -1) {
  return tally(out.size(), [=] __device__(int64_t i) { return bit(out, i) != expected(i); }) +
         (count >= 0 && count != ones(out));
}

template <class T>
class array {
 public:
  explicit array(int64_t size) : memory_{allocate(size * sizeof(T))}, size_{size} {}
  explicit array(std::vector<T> const& values) : array{static_cast<int64_t>(values.size())} {
    check_cuda(cudaMemcpy(memory_.get(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  }
  span<T> view() const { return {static_cast<T*>(memory_.get()), size_}; }

 private:
  std::shared_ptr<void> memory_;
  int64_t size_;
};

template <class T, class F>
array<T> tabulate(int64_t n, F const& f) {
  array<T> values{n};
  tally(n, [f, out = values.view()] __device__(int64_t i) { return out[i] = static_cast<T>(f(i)), 0; });
  return values;
}

/// Random masks of `n` bits and some padding, one for each turn. A bit is set with a chance of 2^-sparseness.
class masks {
 public:
  static constexpr int all_clear = -1;

  explicit masks(int64_t n, int sparseness = 1, int how_many = turns) : n_{n} {
    for (int k = 0; k < how_many; ++k) buffers_.push_back(random_words(n / 64 + 64, sparseness));
  }

  /// Byte masks start at an odd address.
  template <class Word = uint32_t>
  bit_span<Word> view(int turn, int64_t begin = first_bit) const {
    return {reinterpret_cast<Word*>(words(turn)) + (sizeof(Word) == 1), begin, begin + n_};
  }
  uint32_t* words(int turn) const {
    return reinterpret_cast<uint32_t*>(buffers_[turn % buffers_.size()].view().data());
  }
  baseline::mask plain(int turn, int64_t begin = first_bit) const { return {words(turn), begin}; }

  static array<uint64_t> random_words(int64_t words, int sparseness) {
    static uint64_t next_seed = 0;
    uint64_t const seed = ++next_seed << 44;
    return tabulate<uint64_t>(words, [=] __device__(int64_t i) {
      uint64_t word = sparseness == all_clear ? 0 : ~uint64_t{0};
      for (int k = 0; k < sparseness; ++k) word &= hash(seed + 8 * i + k);
      return word;
    });
  }

 private:
  int64_t n_;
  std::vector<array<uint64_t>> buffers_;
};

/// `n` bits from bit 0, each set with this chance in 1,000.
inline array<uint32_t> words_of_density(int64_t n, uint64_t per_mille) {
  return tabulate<uint32_t>((n + 31) / 32, [=] __device__(int64_t word) {
    uint32_t bits = 0;
    for (int i = 0; i < 32; ++i) bits |= uint32_t{hash(32 * word + i) % 1000 < per_mille} << i;
    return bits;
  });
}

inline array<int32_t> random_values(int64_t n) {
  return tabulate<int32_t>(n, [] __device__(int64_t i) { return hash(i); });
}

/// Offsets of ragged segments that cover [0, n): each inner one lies anywhere within half a step of its even place.
inline array<int32_t> ragged_offsets(int64_t n, int64_t segments) {
  return tabulate<int32_t>(segments + 1, [=] __device__(int64_t i) {
    int64_t const step = n / segments;
    return i == 0 ? 0 : i == segments ? n : i * step - step / 2 + static_cast<int64_t>(hash(i) % step);
  });
}

/// The positions of the set bits. They are right if there are as many as set bits, and each is set and above the last.
inline int64_t wrong_indices(bit_span<uint32_t> bits, span<int32_t> indices) {
  return (indices.ssize() != ones(bits)) + tally(indices.ssize(), [=] __device__(int64_t i) {
           return !bit(bits, indices[i]) || (i > 0 && indices[i] <= indices[i - 1]);
         });
}

/// Compares a sum in which each segment has a random weight.
inline int64_t wrong_counts(bit_span<uint32_t const> bits, span<int32_t> offsets, span<int32_t> counts) {
  auto const weight = [] __device__(int64_t segment) { return static_cast<int64_t>(hash(segment) >> 40); };
  return tally(counts.ssize(), [=] __device__(int64_t i) { return counts[i] * weight(i); }) -
         tally(bits.size(), [=]
               __device__(int64_t i) { return bit(bits, i) ? weight(bitspan::find_segment(offsets, i).value()) : 0; });
}

}  // namespace bench
