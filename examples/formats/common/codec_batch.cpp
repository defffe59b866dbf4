// SPDX-License-Identifier: Apache-2.0
#include "common/codec_batch.hpp"

#include "common/copy_bytes.hpp"
#include "common/nvcomp_codecs.hpp"
#include "common/snappy.hpp"
#include "common/threads.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>

namespace formats::inline SIDE {
namespace {

using codec_function = int64_t (*)(codec, bytes_view, span<uint8_t>);

std::vector<int64_t> run_in_place(std::vector<codec_job> const& jobs, codec_function run) {
  std::vector<int64_t> sizes(jobs.size());
  parallel_for(std::ssize(jobs), [&](int64_t i) { sizes[i] = run(jobs[i].kind, jobs[i].in, jobs[i].out); });
  return sizes;
}

/// Some jobs of a GPU, whose blocks are packed together and cross the bus once each way. The host's cores work on them
/// from when this is made until `deliver`.
class wave {
 public:
  wave(context& ctx, span<codec_job const> jobs, span<uint8_t> stage, span<int64_t> sizes, codec_function run)
      : jobs_{jobs}, sizes_{sizes} {
    std::vector<bytes_view> inputs;
    for (codec_job const& job : jobs) inputs.push_back(job.in);
    auto const packed = join(ctx, inputs);
    ctx.space.copy(packed.view(), stage.first(packed.size()));
    results_ = stage.subspan(packed.size());

    std::vector<codec_job> staged;
    span<uint8_t> room = results_;
    for (codec_job const& job : jobs) {
      staged.push_back({job.kind, stage.first(job.in.size()), room.first(job.out.size())});
      stage = stage.subspan(job.in.size());
      room = room.subspan(job.out.size());
    }
    results_ = results_.first(results_.size() - room.size());
    work_ = std::make_unique<background_loop>(jobs.ssize(), [sizes, run, staged = std::move(staged)](int64_t i) {
      sizes[i] = run(staged[i].kind, staged[i].in, staged[i].out);
    });
  }

  /// Unless it `is_last`, the GPU may still be reading the stage afterwards.
  void deliver(context& ctx, bool is_last) const {
    work_->finish();
    auto const results = ctx.space.allocate<uint8_t>(results_.ssize());
    is_last ? ctx.space.copy(results_, results.view()) : ctx.space.send(results_, results.view());
    std::vector<byte_copy> copies;
    for (int64_t i = 0, at = 0; i < jobs_.ssize(); at += jobs_[i++].out.ssize()) {
      if (sizes_[i] > 0) copies.push_back({results.view().subspan(at, sizes_[i]), jobs_[i].out.first(sizes_[i])});
    }
    copy_all(ctx, copies);
  }

 private:
  span<codec_job const> jobs_;
  span<int64_t> sizes_;
  span<uint8_t> results_;
  std::unique_ptr<background_loop> work_;
};

/// Several waves share the staging memory, so that the cores work on some while others cross the bus.
std::vector<int64_t> run_in_waves(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  constexpr int64_t usual_wave = memory::usual_staging / 4;
  std::vector<int64_t> firsts;
  int64_t largest = 1;
  for (int64_t i = 0, bytes = 0; i < std::ssize(jobs); ++i) {
    int64_t const more = jobs[i].in.ssize() + jobs[i].out.ssize();
    if (i == 0 || bytes + more > usual_wave) {
      firsts.push_back(i);
      bytes = 0;
    }
    largest = larger(largest, bytes += more);
  }
  int64_t const waves = std::ssize(firsts);
  int64_t const at_once = smaller(larger(memory::usual_staging / largest, 1), waves);
  firsts.push_back(std::ssize(jobs));
  auto const stage = ctx.space.staging(at_once * largest);
  std::vector<int64_t> sizes(jobs.size());
  std::deque<wave> under_way;
  for (int64_t i = 0; i < waves + at_once; ++i) {
    if (i >= at_once) {
      under_way.front().deliver(ctx, i + 1 == waves + at_once);
      under_way.pop_front();
    }
    if (i >= waves) continue;
    under_way.emplace_back(ctx, view_of(jobs).slice(firsts[i], firsts[i + 1]),
                           stage.subspan(i % at_once * largest, largest),
                           view_of(sizes).slice(firsts[i], firsts[i + 1]), run);
  }
  return sizes;
}

/// With the largest jobs first, none holds up the others of its wave, or runs on alone at the end.
template <class Run>
std::vector<int64_t> largest_first(std::vector<codec_job> const& jobs, Run const& run) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{std::countl_zero(jobs[i].out.size()), i}; });
  std::vector<codec_job> sorted(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) sorted[i] = jobs[order[i]];
  std::vector<int64_t> const written = run(sorted);
  std::vector<int64_t> sizes(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) sizes[order[i]] = written[i];
  return sizes;
}

std::vector<int64_t> run_through_host(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  return largest_first(jobs, [&](auto const& sorted) { return run_in_waves(ctx, sorted, run); });
}

std::vector<int64_t> decode_snappy(context& ctx, std::vector<codec_job> const& jobs) {
  auto const listed = ctx.space.upload(jobs);
  auto const written = ctx.space.allocate<int64_t>(listed.size());
  ctx.on.for_each_block<snappy_decoder>(listed.size(), [all = listed.const_view(), sizes = written.view()] KERNEL(
                                                           auto block, int64_t i, snappy_decoder& shared) {
    int64_t const size = shared.decode(block, all[i].in, all[i].out);
    if (block.rank() == 0) sizes[i] = size;
  });
  return written.download();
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
int64_t longest_for_gpu(std::vector<int64_t> sizes) {
  constexpr int64_t host_in_warps = 128;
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

#endif

/// Runs the jobs that are `chosen` as `one` batch, and the rest as the `other`.
template <class Chosen, class One, class Other>
std::vector<int64_t> split(std::vector<codec_job> const& jobs, Chosen const& chosen, One const& one,
                           Other const& other) {
  std::vector<codec_job> batches[2];
  for (codec_job const& job : jobs) batches[chosen(job) ? 0 : 1].push_back(job);
  if (batches[0].empty()) return other(jobs);
  std::vector<int64_t> const of_batches[] = {one(batches[0]), other(batches[1])};
  std::vector<int64_t> sizes;
  sizes.reserve(jobs.size());
  std::size_t firsts = 0;
  for (codec_job const& job : jobs)
    sizes.push_back(chosen(job) ? of_batches[0][firsts++] : of_batches[1][sizes.size() - firsts]);
  return sizes;
}

/// By the codecs' own libraries.
std::vector<int64_t> run_all(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  if (!side_is_device || jobs.empty()) return run_in_place(jobs, run);
#ifdef FORMATS_NVCOMP
  auto const plain_size = [&](codec_job const& job) { return run == compress ? job.in.ssize() : job.out.ssize(); };
  std::vector<int64_t> plain_sizes(jobs.size());
  std::ranges::transform(jobs, plain_sizes.begin(), plain_size);
  int64_t const longest = smaller(longest_for_gpu(plain_sizes), nvcomp::largest_block);
  // A writer's jobs have one codec, and of a reader's nvCOMP gets only ZSTD.
  auto const on_gpu = [&](codec_job const& job) {
    return nvcomp::has(job.kind) && !job.in.empty() && !job.out.empty() && plain_size(job) <= longest;
  };
  return split(
      jobs, on_gpu,
      [&](auto const& some) {
        return run == compress ? compress_on_gpu(ctx, some) : nvcomp::decompress(ctx.space, some);
      },
      [&](auto const& rest) { return run_through_host(ctx, rest, run); });
#else
  return run_through_host(ctx, jobs, run);
#endif
}

}  // namespace

std::vector<int64_t> decompress_all(context& ctx, std::vector<codec_job> const& jobs) {
  // One core of a CPU gains nothing from doubling links, so there the Snappy library is many times faster.
  return split(
      jobs, [](codec_job const& job) { return side_is_device && job.kind == codec::snappy; },
      [&](auto const& some) { return largest_first(some, std::bind_front(decode_snappy, std::ref(ctx))); },
      [&](auto const& rest) { return run_all(ctx, rest, decompress); });
}

std::vector<int64_t> compress_all(context& ctx, std::vector<codec_job> const& jobs) {
  auto sizes = run_all(ctx, jobs, compress);
  if (std::ranges::count(sizes, codec_failed) > 0) throw std::runtime_error{"compression failed"};
  return sizes;
}

}  // namespace formats::inline SIDE
