// SPDX-License-Identifier: Apache-2.0
#include "common/codec_batch.hpp"
#include "common/copy_bytes.hpp"
#include "orc/write/blocks.hpp"
#include "orc/write/stages.hpp"

namespace formats::orc::SIDE {

void compress_streams(context& ctx, encoded_streams& streams, codec compression) {
  if (compression == codec::none) return;
  std::vector<int64_t> const plain = streams.stream_starts;
  std::vector<codec_job> jobs;
  int64_t room = 0;
  for (std::size_t i = 0; i + 1 < plain.size(); ++i) {
    for (int64_t at = plain[i]; at < plain[i + 1]; at += written_block_size) {
      jobs.push_back({compression, streams.bytes.view().slice(at, smaller(at + written_block_size, plain[i + 1]))});
      room += max_compressed_size(jobs.back().in.ssize());
    }
  }
  auto const scratch = ctx.space.allocate<uint8_t>(room);
  auto unused = scratch.view();
  for (codec_job& job : jobs) {
    job.out = unused.first(max_compressed_size(job.in.ssize()));
    unused = unused.subspan(job.out.size());
  }
  auto const sizes = compress_all(ctx, jobs);

  auto const headers = ctx.space.allocate<uint8_t>(std::ssize(jobs) * block_header_size);
  std::vector<uint8_t> header_bytes;
  std::vector<bytes_view> pieces;
  for (std::size_t i = 0, next = 0; i + 1 < plain.size(); ++i) {
    std::vector<int64_t> starts{0};
    for (int64_t at = plain[i]; at < plain[i + 1]; at += written_block_size, ++next) {
      written_block const block = smaller_block(jobs[next].in, jobs[next].out.first(sizes[next]));
      pieces.insert(pieces.end(), {headers.view().subspan(header_bytes.size(), block_header_size), block.body});
      header_bytes.insert(header_bytes.end(), block.header.begin(), block.header.end());
      starts.push_back(starts.back() + block_header_size + block.body.ssize());
    }
    streams.stream_starts[i + 1] = streams.stream_starts[i] + starts.back();
    streams.block_starts.push_back(std::move(starts));
  }
  ctx.space.copy(view_of(header_bytes), headers.view());
  streams.bytes = join(ctx, pieces);
}

}  // namespace formats::orc::SIDE
