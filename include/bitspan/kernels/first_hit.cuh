// SPDX-License-Identifier: Apache-2.0
//
// A search that stops early.
#pragma once

#include "meeting.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Blocks take the items in turn, and stop at their first hit or once another block has one in an earlier turn.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads)
    first_hit_kernel(int64_t n, Job const job, meeting* at, Result* result) {
  // With a hit just after the first item, which as an edge is slow, the first block needs no others.
  bool const is_early = gridDim.x == 1 || warp.any_lane(job.probe(1 + warp.rank()) != no_limit);
  if (is_early && blockIdx.x != 0) return;
  auto const lanes = grid_lanes();
  int64_t hit = no_limit;
  for (int64_t first = lanes.rank - static_cast<int>(threadIdx.x); first < n; first += lanes.size) {
    auto const best = threadIdx.x == 0 ? *static_cast<unsigned long long volatile*>(&at->counters.best) : 0;
    if (first + threadIdx.x < n) hit = job.probe(first + threadIdx.x);
    if (block.any_lane(hit != no_limit || ~best < static_cast<uint64_t>(job.lowest_hit(first + lanes.size)))) break;
  }
  hit = block.all_reduce(hit, minimum{});
  if (threadIdx.x != 0) return;
  if (is_early) {
    *result = job.result(hit);
    return;
  }
  if (hit != no_limit) {
    atomicMax(&at->counters.best, ~static_cast<unsigned long long>(hit));
    __threadfence();
  }
  detail::arrive(at, hit != no_limit, [&](int64_t hits) {
    if (hits != 0) __threadfence();
    *result = job.result(hits == 0 ? no_limit : static_cast<int64_t>(~atomicExch(&at->counters.best, 0)));
  });
}

}  // namespace detail
BITSPAN_END_NAMESPACE
