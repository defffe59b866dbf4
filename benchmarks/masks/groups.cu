// SPDX-License-Identifier: Apache-2.0
//
// A user's kernel written with the library, beside the same kernel written with intrinsics and pointers.
#include "data.cuh"

namespace bench {

constexpr int threads = 256;

__device__ int64_t thread_index() { return int64_t{blockIdx.x} * threads + threadIdx.x; }

/// Each group counts one row of the mask.
template <class Group, int Lanes>
__global__ void count_rows(bit_span<uint32_t> bits, int64_t row_bits, span<int32_t> counts) {
  int64_t const row = thread_index() / Lanes;
  if (row >= counts.ssize()) return;
  int64_t const count = bitspan::count(Group{}, bits.slice(row * row_bits, (row + 1) * row_bits));
  if (Group::rank() == 0) counts[row] = static_cast<int32_t>(count);
}

template <int Lanes>
__global__ void count_rows_raw(uint32_t const* words, int64_t row_bits, int32_t* counts, int64_t rows) {
  int64_t const row = thread_index() / Lanes;
  if (row >= rows) return;
  int64_t const begin = first_bit + row * row_bits;
  int64_t const last = begin + row_bits - 1;
  int count = 0;
  for (int64_t i = begin / 32 + threadIdx.x % Lanes; i <= last / 32; i += Lanes) {
    count += __popc(words[i] & (i == begin / 32 ? ~0U << begin % 32 : ~0U) &
                    (i == last / 32 ? ~0U >> (31 - last % 32) : ~0U));
  }
  for (int step = 16; step > 0; step /= 2) count += __shfl_xor_sync(~0U, count, step);
  if constexpr (Lanes > 32) {
    __shared__ int sums[Lanes / 32];
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = count;
    __syncthreads();
    for (int w = 1; threadIdx.x == 0 && w < Lanes / 32; ++w) count += sums[w];
  }
  if (threadIdx.x % Lanes == 0) counts[row] = count;
}

__global__ void vote(span<int32_t> values, bit_span<uint32_t> out) {
  int64_t const i = thread_index();
  bitspan::store_ballot(bitspan::warp, out, i - threadIdx.x % 32, i < values.ssize() && values[i] > 0);
}

__global__ void vote_raw(int32_t const* values, int64_t n, uint32_t* out) {
  int64_t const i = thread_index();
  uint32_t const votes = __ballot_sync(~0U, i < n && values[i] > 0);
  if (threadIdx.x % 32 == 0 && i < n) out[i / 32] = votes;
}

/// The same from `first_bit` on, where each word has two writers.
__global__ void vote_raw_at_offset(int32_t const* values, int64_t n, uint32_t* out) {
  int64_t const i = thread_index();
  uint32_t const votes = __ballot_sync(~0U, i < n && values[i] > 0);
  if (threadIdx.x % 32 != 0 || i >= n) return;
  uint64_t const mask = (n - i >= 32 ? 0xFFFFFFFF : (uint64_t{1} << (n - i)) - 1) << first_bit;
  uint64_t const bits = uint64_t{votes} << first_bit;
  for (int k = 0; k < 2 && mask >> 32 * k != 0; ++k) {
    atomicAnd(out + i / 32 + k, static_cast<uint32_t>((bits | ~mask) >> 32 * k));
    atomicOr(out + i / 32 + k, static_cast<uint32_t>(bits >> 32 * k));
  }
}

template <class Values>
__global__ void invert(Values in, Values out, int64_t n) {
  if (int64_t const i = thread_index(); i < n) out[i] = ~in[i];
}

unsigned blocks_for(int64_t lanes) { return static_cast<unsigned>((lanes + threads - 1) / threads); }

template <class Group, int Lanes>
void counting_rows(harness const& timer, masks const& in, std::string const& name, int64_t row_bits) {
  auto const first = in.view(0);
  int64_t const rows = first.size() / row_bits;
  array<int32_t> const counts{rows};
  auto const out = counts.view();
  auto const is_wrong = [=] __device__(int64_t row) {
    int count = 0;
    for (int64_t i = 0; i < row_bits; ++i) count += bit(first, row * row_bits + i);
    return count != out[row];
  };
  unsigned const blocks = blocks_for(rows * Lanes);
  cudaStream_t stream = timer.stream();
  timer.run(first.size(),
            {name, first.size() / 8, 4 * rows,
             [&](int turn) { count_rows<Group, Lanes><<<blocks, threads, 0, stream>>>(in.view(turn), row_bits, out); },
             [&] { return tally(rows, is_wrong); },
             [&](int turn) {
               count_rows_raw<Lanes><<<blocks, threads, 0, stream>>>(in.words(turn), row_bits, out.data(), rows);
             }});
}

void groups(harness const& timer, int64_t n) {
  if (!timer.wants("kernel")) return;
  masks const in{n};
  counting_rows<bitspan::warp_executor, 32>(timer, in, "kernel_warp_count_1000", 1000);
  counting_rows<bitspan::warp_executor, 32>(timer, in, "kernel_warp_count_10000", 10'000);
  counting_rows<bitspan::block_executor, threads>(timer, in, "kernel_block_count_100000", 100'000);

  cudaStream_t stream = timer.stream();
  unsigned const blocks = blocks_for(n);
  auto const random = random_values(n);
  auto const values = random.view();
  auto const positive = [=] __device__(int64_t i) { return values[i] > 0; };
  for (int64_t const begin : {int64_t{0}, first_bit}) {
    auto const votes = in.view(0, begin);
    auto const raw = begin == 0 ? vote_raw : vote_raw_at_offset;
    timer.run(n, {begin == 0 ? "kernel_store_ballot" : "kernel_store_ballot/offset", 4 * n, n / 8,
                  [&](int) { vote<<<blocks, threads, 0, stream>>>(values, votes); },
                  [&] { return wrong_bits(votes, positive); },
                  [&](int) { raw<<<blocks, threads, 0, stream>>>(values.data(), n, votes.words()); }});
  }

  array<int32_t> const results{n};
  auto const out = results.view();
  auto const is_wrong = [=] __device__(int64_t i) { return out[i] != ~values[i]; };
  timer.run(n,
            {"kernel_span_access", 4 * n, 4 * n, [&](int) { invert<<<blocks, threads, 0, stream>>>(values, out, n); },
             [&] { return tally(n, is_wrong); },
             [&](int) { invert<<<blocks, threads, 0, stream>>>(values.data(), out.data(), n); }});
}

}  // namespace bench
