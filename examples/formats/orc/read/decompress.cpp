// SPDX-License-Identifier: Apache-2.0
#include "orc/read/decompress.hpp"

#include "common/codec_batch.hpp"
#include "common/copy_bytes.hpp"

#include <numeric>

namespace formats::orc::SIDE {
namespace {

struct block_list {
  std::vector<stored_block> blocks;
  std::vector<int64_t> starts;  // Of each stream's blocks, and then their end.

  span<stored_block const> of(int64_t stream) const {
    return view_of(blocks).slice(starts[stream], starts[stream + 1]);
  }
};

/// A thread follows the headers of each stream. It writes the blocks that fit in its part of `blocks`.
void walk_blocks(context& ctx, span<bytes_view const> streams, span<int64_t const> starts, span<stored_block> blocks,
                 span<int64_t> counts) {
  ctx.on.for_each(streams.ssize(), [=] KERNEL(int64_t i) {
    byte_cursor stream{streams[i]};
    int64_t count = 0;
    for (stored_block block = next_block(stream); !stream.failed(); block = next_block(stream), ++count) {
      if (!blocks.empty()) blocks[starts[i] + count] = block;
    }
    counts[i] = count;
  });
}

block_list list_blocks(context& ctx, std::vector<bytes_view> const& stored) {
  auto const streams = ctx.space.upload(stored);
  auto const counts = ctx.space.allocate<int64_t>(streams.size());
  walk_blocks(ctx, streams.view(), {}, {}, counts.view());
  block_list list{{}, counts.download()};
  list.starts.push_back(0);
  std::exclusive_scan(list.starts.begin(), list.starts.end(), list.starts.begin(), int64_t{0});
  auto const blocks = ctx.space.zeros<stored_block>(list.starts.back());  // Their padding is downloaded too.
  walk_blocks(ctx, streams.view(), ctx.space.upload(list.starts).view(), blocks.view(), counts.view());
  list.blocks = blocks.download();
  return list;
}

/// Decompresses each block of the streams [begin, end) into room of its own, and then closes the gaps.
void decompress_wave(context& ctx, block_codec compression, block_list const& list, int64_t begin, int64_t end,
                     int64_t room, plain_streams& out) {
  auto const scratch = ctx.space.allocate<uint8_t>(room);
  auto unused = scratch.view();
  std::vector<codec_job> jobs;
  for (stored_block const block : view_of(list.blocks).slice(list.starts[begin], list.starts[end])) {
    if (!block.is_compressed) continue;
    jobs.push_back({compression.kind, block.body, unused.first(compression.room_for(block))});
    unused = unused.subspan(jobs.back().out.size());
  }
  auto const sizes = decompress_all(ctx, jobs);

  std::vector<bytes_view> pieces;
  for (int64_t i = begin, job = 0; i < end; ++i) {
    plain_stream& stream = out.streams.emplace_back(plain_stream{{}, false, {0}, {0}});
    for (stored_block const block : list.of(i)) {
      pieces.push_back(block.body);
      if (block.is_compressed) {
        stream.is_damaged = stream.is_damaged || sizes[job] == codec_failed;
        pieces.back() = jobs[job].out.first(larger(sizes[job], 0));
        ++job;
      }
      stream.stored_starts.push_back(stream.stored_starts.back() + block_header_size + block.body.ssize());
      stream.plain_starts.push_back(stream.plain_starts.back() + pieces.back().ssize());
    }
  }
  bytes_view joined = out.storage.keep(join(ctx, pieces));
  out.size += joined.ssize();
  for (plain_stream& stream : view_of(out.streams).slice(begin, end)) {
    stream.bytes = joined.first(stream.plain_starts.back());
    joined = joined.subspan(stream.bytes.size());
  }
}

}  // namespace

plain_streams decompress_streams(context& ctx, block_codec compression, std::vector<bytes_view> const& stored,
                                 int64_t scratch, int64_t limit) {
  block_list const list = list_blocks(ctx, stored);
  plain_streams out;
  for (int64_t begin = 0, end = 0; begin < std::ssize(stored) && out.size <= limit; begin = end) {
    int64_t room = 0;
    for (; end < std::ssize(stored); ++end) {
      int64_t more = 0;
      for (stored_block const block : list.of(end)) more += block.is_compressed ? compression.room_for(block) : 0;
      if (room > 0 && more > 0 && room + more > scratch) break;
      room += more;
    }
    decompress_wave(ctx, compression, list, begin, end, room, out);
  }
  return out;
}

}  // namespace formats::orc::SIDE
