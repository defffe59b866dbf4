// SPDX-License-Identifier: Apache-2.0
#include "common/codec_batch.hpp"

#include "common/copy_bytes.hpp"
#include "common/nvcomp_codecs.hpp"
#include "common/threads.hpp"

#include <algorithm>

namespace formats::inline SIDE {
namespace {

using codec_function = int64_t (*)(codec, bytes_view, span<uint8_t>);

std::vector<int64_t> run_in_place(std::vector<codec_job> const& jobs, codec_function run) {
  std::vector<int64_t> sizes(jobs.size());
  parallel_for(std::ssize(jobs), [&](int64_t i) { sizes[i] = run(jobs[i].kind, jobs[i].in, jobs[i].out); });
  return sizes;
}

/// The codecs run on the host, so a GPU's blocks are packed together and cross the bus once each way.
std::vector<int64_t> run_wave(context& ctx, span<codec_job const> jobs, codec_function run) {
  std::vector<bytes_view> inputs;
  int64_t room = 0;
  for (codec_job const& job : jobs) {
    inputs.push_back(job.in);
    room += job.out.ssize();
  }
  auto const packed = join(ctx, inputs);
  auto const stage = ctx.space.staging(packed.size() + room);
  ctx.space.copy(packed.view(), stage.first(packed.size()));

  std::vector<codec_job> host_jobs;
  int64_t in_at = 0;
  int64_t out_at = packed.size();
  for (codec_job const& job : jobs) {
    host_jobs.push_back({job.kind, stage.subspan(in_at, job.in.size()), stage.subspan(out_at, job.out.size())});
    in_at += job.in.ssize();
    out_at += job.out.ssize();
  }
  auto sizes = run_in_place(host_jobs, run);

  auto const results = ctx.space.allocate<uint8_t>(room);
  ctx.space.copy(stage.last(room), results.view());
  std::vector<byte_copy> copies;
  out_at = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (sizes[i] > 0) copies.push_back({results.view().subspan(out_at, sizes[i]), jobs[i].out.first(sizes[i])});
    out_at += jobs[i].out.ssize();
  }
  copy_all(ctx, copies);
  return sizes;
}

std::vector<int64_t> run_through_host(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  std::vector<int64_t> sizes;
  for (span<codec_job const> rest = view_of(jobs); !rest.empty();) {
    int64_t count = 0;
    for (int64_t room = memory::usual_staging; count < rest.ssize(); ++count) {
      room -= rest[count].in.ssize() + rest[count].out.ssize();
      if (room < 0 && count > 0) break;
    }
    auto const written = run_wave(ctx, rest.first(count), run);
    sizes.insert(sizes.end(), written.begin(), written.end());
    rest = rest.subspan(count);
  }
  return sizes;
}

#ifdef FORMATS_NVCOMP
std::vector<int64_t> compress_on_gpu(context& ctx, std::vector<codec_job> jobs) {
  auto const is_aligned = [](bytes_view in) {
    return reinterpret_cast<std::uintptr_t>(in.data()) % nvcomp::input_alignment == 0;
  };
  int64_t size = 0;
  for (codec_job const& job : jobs) size += is_aligned(job.in) ? 0 : round_up(job.in.ssize(), nvcomp::input_alignment);
  auto const aligned = ctx.space.allocate<uint8_t>(size);
  std::vector<byte_copy> copies;
  size = 0;
  for (codec_job& job : jobs) {
    if (is_aligned(job.in)) continue;
    copies.push_back({job.in, aligned.view().subspan(size, job.in.size())});
    job.in = copies.back().to;
    size += round_up(job.in.ssize(), nvcomp::input_alignment);
  }
  copy_all(ctx, copies);
  return nvcomp::compress(ctx.space, jobs);
}

/// nvCOMP gives each block to one warp, and so takes as long as the longest. The host's cores are far quicker than a
/// warp, so they get the few longest blocks, or all of a small batch. Returns the size that the GPU's do not exceed.
int64_t longest_for_gpu(std::vector<int64_t> sizes, int64_t host_in_warps) {
  sizes.push_back(0);
  std::ranges::sort(sizes, std::greater{});
  std::pair<int64_t, int64_t> best{unlimited, 0};
  int64_t on_host = 0;
  for (int64_t const size : sizes) {
    best = std::min(best, {on_host + host_in_warps * size, size});
    on_host += size;
  }
  return best.second;
}

/// One batch for each codec that nvCOMP has, and one on the host for the jobs that are left.
std::vector<int64_t> run_all(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  auto const plain_size = [&](codec_job const& job) { return run == compress ? job.in.ssize() : job.out.ssize(); };
  std::vector<int64_t> plain_sizes(jobs.size());
  std::ranges::transform(jobs, plain_sizes.begin(), plain_size);
  bool const warp_is_quick = run == decompress && !jobs.empty() && jobs.front().kind == codec::snappy;
  int64_t const longest = smaller(longest_for_gpu(plain_sizes, warp_is_quick ? 32 : 128), nvcomp::largest_block);
  auto const on_gpu = [&](codec_job const& job) {
    return nvcomp::has(job.kind) && !job.in.empty() && !job.out.empty() && plain_size(job) <= longest;
  };
  std::vector<int64_t> sizes(jobs.size());
  for (codec const kind : {codec::snappy, codec::zstd, codec::none}) {
    std::vector<codec_job> batch;
    std::vector<int64_t*> homes;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if ((on_gpu(jobs[i]) ? jobs[i].kind : codec::none) != kind) continue;
      batch.push_back(jobs[i]);
      homes.push_back(&sizes[i]);
    }
    if (batch.empty()) continue;
    auto const written = kind == codec::none ? run_through_host(ctx, batch, run)
                         : run == compress   ? compress_on_gpu(ctx, batch)
                                             : nvcomp::decompress(ctx.space, batch);
    for (std::size_t i = 0; i < batch.size(); ++i) *homes[i] = written[i];
  }
  return sizes;
}
#else
std::vector<int64_t> run_all(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  return side_is_device ? run_through_host(ctx, jobs, run) : run_in_place(jobs, run);
}
#endif

}  // namespace

std::vector<int64_t> decompress_all(context& ctx, std::vector<codec_job> const& jobs) {
  return run_all(ctx, jobs, decompress);
}

std::vector<int64_t> compress_all(context& ctx, std::vector<codec_job> const& jobs) {
  auto sizes = run_all(ctx, jobs, compress);
  if (std::ranges::count(sizes, codec_failed) > 0) throw std::runtime_error{"compression failed"};
  return sizes;
}

}  // namespace formats::inline SIDE
