// SPDX-License-Identifier: Apache-2.0
// lint: skip, as only a build with BITSPAN_NVCOMP has the headers.
#include "common/nvcomp_codecs.hpp"

#include "common/table.hpp"

#include <nvcomp/snappy.h>
#include <nvcomp/zstd.h>

#include <stdexcept>
#include <string>

namespace formats::nvcomp {
namespace {

void check(nvcompStatus_t status) {
  if (status != nvcompSuccess) throw std::runtime_error{"nvCOMP failed with status " + std::to_string(status)};
}

/// The jobs as nvCOMP takes them: one array on the GPU for each member.
struct job_arrays {
  job_arrays(memory& space, std::vector<codec_job> const& jobs, bytes_view (*plain_of)(codec_job const&))
      : count{jobs.size()},
        written{space.allocate<std::size_t>(std::ssize(jobs))},
        statuses{space.zeros<nvcompStatus_t>(std::ssize(jobs))} {
    auto const list = [&](auto const& member_of) {
      std::vector<decltype(member_of(jobs.front()))> members;
      members.reserve(count);
      for (codec_job const& job : jobs) members.push_back(member_of(job));
      return storage.keep(space.upload(members)).data();
    };
    inputs = list([](codec_job const& job) -> void const* { return job.in.data(); });
    input_sizes = list([](codec_job const& job) { return job.in.size(); });
    outputs = list([](codec_job const& job) -> void* { return job.out.data(); });
    output_sizes = list([](codec_job const& job) { return job.out.size(); });
    for (codec_job const& job : jobs) {
      largest = larger(largest, plain_of(job).size());
      total += plain_of(job).size();
    }
  }

  std::vector<int64_t> results() const {
    auto const sizes = written.download();
    auto const status = statuses.download();
    std::vector<int64_t> out(count);
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = status[i] == nvcompSuccess ? static_cast<int64_t>(sizes[i]) : codec_failed;
    }
    return out;
  }

  std::size_t count;
  buffer<std::size_t> written;
  buffer<nvcompStatus_t> statuses;
  table storage;
  void const** inputs = nullptr;
  std::size_t* input_sizes = nullptr;
  void** outputs = nullptr;
  std::size_t* output_sizes = nullptr;
  std::size_t largest = 0;  // Of the blocks when they are not compressed.
  std::size_t total = 0;
};

template <class SizeOfScratch>
buffer<uint8_t> scratch_for(memory& space, job_arrays const& jobs, SizeOfScratch const& size_of_scratch) {
  std::size_t size = 0;
  check(size_of_scratch(jobs.count, jobs.largest, {}, &size, jobs.total));
  return space.allocate<uint8_t>(static_cast<int64_t>(size));
}

}  // namespace

std::vector<int64_t> compress(memory& space, std::vector<codec_job> const& jobs) {
  job_arrays const all{space, jobs, [](codec_job const& job) { return job.in; }};
  auto const run = [&](auto const& size_of_scratch, auto const& launch) {
    auto const scratch = scratch_for(space, all, size_of_scratch);
    check(launch(all.inputs, all.input_sizes, all.largest, all.count, scratch.view().data(), scratch.view().size(),
                 all.outputs, all.written.view().data(), {}, all.statuses.view().data(), space.stream()));
    return all.results();
  };
  return jobs.front().kind == codec::zstd
             ? run(nvcompBatchedZstdCompressGetTempSizeAsync, nvcompBatchedZstdCompressAsync)
             : run(nvcompBatchedSnappyCompressGetTempSizeAsync, nvcompBatchedSnappyCompressAsync);
}

std::vector<int64_t> decompress(memory& space, std::vector<codec_job> const& jobs) {
  job_arrays const all{space, jobs, [](codec_job const& job) -> bytes_view { return job.out; }};
  auto const scratch = scratch_for(space, all, nvcompBatchedZstdDecompressGetTempSizeAsync);
  check(nvcompBatchedZstdDecompressAsync(all.inputs, all.input_sizes, all.output_sizes, all.written.view().data(),
                                         all.count, scratch.view().data(), scratch.view().size(), all.outputs, {},
                                         all.statuses.view().data(), space.stream()));
  return all.results();
}

}  // namespace formats::nvcomp
