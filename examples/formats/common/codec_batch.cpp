#include "common/codec_batch.hpp"

#include "common/copy_bytes.hpp"
#include "common/threads.hpp"

namespace formats::inline SIDE {
namespace {

using codec_function = int64_t (*)(codec, bytes_view, span<uint8_t>);

std::vector<int64_t> run_in_place(std::vector<codec_job> const& jobs, codec_function run) {
  std::vector<int64_t> sizes(jobs.size());
  parallel_for(std::ssize(jobs), [&](int64_t i) { sizes[i] = run(jobs[i].kind, jobs[i].in, jobs[i].out); });
  return sizes;
}

/// The codecs run on the host, so a GPU's blocks are packed together and cross the bus once each way.
std::vector<int64_t> run_through_host(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  std::vector<bytes_view> inputs;
  int64_t room = 0;
  for (codec_job const& job : jobs) {
    inputs.push_back(job.in);
    room += job.out.ssize();
  }
  host_memory host;
  auto const packed = join(ctx, inputs);
  auto const host_in = host.allocate<uint8_t>(packed.size());
  auto const host_out = host.allocate<uint8_t>(room);
  ctx.space.copy(packed.view(), host_in.view());

  std::vector<codec_job> host_jobs;
  int64_t in_at = 0;
  int64_t out_at = 0;
  for (codec_job const& job : jobs) {
    host_jobs.push_back(
        {job.kind, host_in.view().subspan(in_at, job.in.size()), host_out.view().subspan(out_at, job.out.size())});
    in_at += job.in.ssize();
    out_at += job.out.ssize();
  }
  auto sizes = run_in_place(host_jobs, run);

  auto const results = ctx.space.upload(host_out.view());
  std::vector<byte_copy> copies;
  out_at = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (sizes[i] > 0) copies.push_back({results.view().subspan(out_at, sizes[i]), jobs[i].out.first(sizes[i])});
    out_at += jobs[i].out.ssize();
  }
  copy_all(ctx, copies);
  return sizes;
}

std::vector<int64_t> run_all(context& ctx, std::vector<codec_job> const& jobs, codec_function run) {
  return side_is_device ? run_through_host(ctx, jobs, run) : run_in_place(jobs, run);
}

}  // namespace

std::vector<int64_t> decompress_all(context& ctx, std::vector<codec_job> const& jobs) {
  return run_all(ctx, jobs, decompress);
}

std::vector<int64_t> compress_all(context& ctx, std::vector<codec_job> const& jobs) {
  return run_all(ctx, jobs, compress);
}

}  // namespace formats::inline SIDE
