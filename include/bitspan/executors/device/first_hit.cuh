// SPDX-License-Identifier: Apache-2.0
//
// A search that stops early.
#pragma once

#include "grid.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct search_workspace {
  block_sum reports;
  unsigned long long best;  // The complement of the lowest hit, so that zero means none.
};

/// What a block tells the last one. Each has a field of its own in the sum of the reports.
struct search_report {
  static constexpr int64_t posted_a_hit = 1;
  static constexpr int64_t left_it_to_the_first = int64_t{1} << 16;
  static constexpr int64_t gave_the_result = int64_t{1} << 32;
};

/// Blocks take the items in turn, and stop at their first hit or once another block has one in an earlier turn.
/// Every block reports, whatever it saw, so data that changes meanwhile cannot leave the workspace half way.
template <class Job, class Result>
__global__ void __launch_bounds__(block_threads, resident(blocks_per_multiprocessor::search))
    first_hit_kernel(int64_t n, Job const __grid_constant__ job, search_workspace* at, Result* result) {
  assume_block_shape();
  auto const lanes = grid_lanes();
  // A hit among the first block's first items needs no other block. Item 0 is left out, since an edge is slow.
  bool const leaves = blockIdx.x != 0 &&
                      block.any_lane(threadIdx.x < 32 && job.template probe<gpu_access>(1 + threadIdx.x) != no_limit);
  int64_t hit = no_limit;
  int64_t first = lanes.rank - static_cast<int>(threadIdx.x);
  for (; !leaves && first < n; first += lanes.size) {
    auto const best = threadIdx.x == 0 && first != 0 ? *static_cast<unsigned long long volatile*>(&at->best) : 0;
    if (first + threadIdx.x < n) hit = job.template probe<gpu_access>(first + threadIdx.x);
    if (block.any_lane(hit != no_limit || ~best < static_cast<uint64_t>(job.lowest_hit(first + lanes.size)))) break;
  }
  if (!leaves && first < n) hit = block.all_reduce(hit, minimum{});

  bool must_repeat = false;
  if (threadIdx.x == 0) {
    int64_t report = leaves ? search_report::left_it_to_the_first : 0;
    if (hit != no_limit && first == 0) {
      detail::deliver(result, job.result(hit));
      report = search_report::gave_the_result;
    } else if (hit != no_limit) {
      atomicMax(&at->best, ~static_cast<unsigned long long>(hit));
      __threadfence();
      report = search_report::posted_a_hit;
    }
    detail::arrive(&at->reports, gridDim.x, report, [&](int64_t all) {
      int64_t lowest = no_limit;
      if (all % search_report::left_it_to_the_first != 0) {
        __threadfence();
        lowest = static_cast<int64_t>(~atomicExch(&at->best, 0));
      }
      if (all < search_report::left_it_to_the_first) detail::deliver(result, job.result(lowest));
      must_repeat = all >= search_report::left_it_to_the_first && all < search_report::gave_the_result;
    });
  }
  // The data changed, and the first block missed the hit for which others left. The last block searches alone.
  if (block.any_lane(must_repeat)) {
    Result const value = block.first_hit(n, job);
    if (threadIdx.x == 0) detail::deliver(result, value);
  }
}

}  // namespace detail
BITSPAN_END_NAMESPACE
