// SPDX-License-Identifier: Apache-2.0
#include "common/copy_bytes.hpp"
#include "orc/write/byte_rle.hpp"
#include "orc/write/integer_rle.hpp"
#include "orc/write/stages.hpp"

namespace formats::orc::SIDE {
namespace {

struct mask_compaction {
  mask_view kept;
  mask_view bits;
  mutable_mask out;
};

/// A PRESENT stream has no bit for a row under a null, and a boolean column none for a null.
table drop_unstored_bits(context& ctx, encode_plan& plan) {
  table storage;
  std::vector<mask_compaction> compactions;
  for (stream_plan& stream : plan.streams) {
    if (stream.what != content::mask) continue;
    int64_t const stored = plan.segments[stream.first_segment + stream.segments - 1].end;
    if (stored == stream.bits.size() && !stream.bits.is_absent()) continue;
    compactions.push_back({stream.kept, stream.bits, storage.keep_mask(ctx.space, stored)});
    stream.bits = compactions.back().out;
  }
  auto const uploaded = ctx.space.upload(compactions);
  ctx.on.for_each_block(uploaded.size(), [jobs = uploaded.const_view()] KERNEL(auto block, int64_t i) {
    bitspan::compact(block, jobs[i].kept, jobs[i].bits, jobs[i].out);
  });
  return storage;
}

void encode_byte_segments(context& ctx, encode_state state, span<int64_t const> chosen) {
  ctx.on.for_each_warp<run_window>(chosen.ssize(), [=] KERNEL(auto warp, int64_t i, run_window& window) {
    segment const part = state.segments[chosen[i]];
    bool const is_mask = state.streams[part.stream].what == content::mask;
    mask_view const mask = state.streams[part.stream].bits;
    auto const byte_at = [&](int64_t at) {
      return is_mask ? stream_byte(mask, part.begin / 8 + at) : state.values[part.values_at + at];
    };
    run_output<decltype(warp)> out{warp, state.bytes.subspan(part.bytes_at, part.room)};
    byte_encoder<decltype(warp)> encoder{out};
    encode_runs(warp, window, part.count, byte_at, encoder);
    if (warp.rank() == 0) state.sizes[chosen[i]] = out.size;
  });
}

void encode_integer_segments(context& ctx, encode_state state, span<int64_t const> chosen, bool whole_bytes) {
  ctx.on.for_each_warp<run_window>(chosen.ssize(), [=] KERNEL(auto warp, int64_t i, run_window& window) {
    segment const part = state.segments[chosen[i]];
    auto const values = state.values.subspan(part.values_at, part.count);
    bool const is_signed = state.streams[part.stream].layout.how == coding::signed_runs;
    run_output<decltype(warp)> out{warp, state.bytes.subspan(part.bytes_at, part.room)};
    integer_encoder<decltype(warp)> encoder{out, window, is_signed, whole_bytes};
    encode_runs(warp, window, part.count, [&](int64_t at) { return values[at]; }, encoder);
    if (warp.rank() == 0) state.sizes[chosen[i]] = out.size;
  });
}

buffer<int64_t> segments_coded_as(context& ctx, encode_plan const& plan, coding one, coding other) {
  std::vector<int64_t> chosen;
  for (stream_plan const& stream : plan.streams) {
    if (stream.layout.how != one && stream.layout.how != other) continue;
    for (int64_t i = 0; i < stream.segments; ++i) chosen.push_back(stream.first_segment + i);
  }
  return ctx.space.upload(chosen);
}

encoded_streams join_segments(context& ctx, encode_plan const& plan, encode_state state) {
  auto const sizes = ctx.space.download(state.sizes);
  encoded_streams out{.stream_starts{0}};
  out.segment_starts.reserve(sizes.size());
  std::vector<bytes_view> pieces;
  pieces.reserve(sizes.size());
  for (stream_plan const& stream : plan.streams) {
    int64_t size = 0;
    for (int64_t i = stream.first_segment; i < stream.first_segment + stream.segments; ++i) {
      segment const& part = plan.segments[i];
      pieces.push_back(stream.what == content::verbatim ? stream.rows.data.slice(part.begin, part.end)
                                                        : bytes_view{state.bytes.subspan(part.bytes_at, sizes[i])});
      out.segment_starts.push_back(size);
      size += pieces.back().ssize();
    }
    out.plain_sizes.push_back(size);
    out.stream_starts.push_back(out.stream_starts.back() + size);
  }
  out.bytes = join(ctx, pieces);
  return out;
}

}  // namespace

encoded_streams encode_streams(context& ctx, encode_plan& plan, codec compression) {
  table storage = drop_unstored_bits(ctx, plan);
  encode_state const state{storage.keep(ctx.space.upload(plan.streams)), storage.keep(ctx.space.upload(plan.segments)),
                           storage.keep(ctx.space.allocate<int64_t>(plan.scratch_values)),
                           storage.keep(ctx.space.allocate<uint8_t>(plan.scratch_bytes)),
                           storage.keep(ctx.space.allocate<int64_t>(std::ssize(plan.segments)))};
  auto const bytes = segments_coded_as(ctx, plan, coding::bits, coding::bytes);
  auto const integers = segments_coded_as(ctx, plan, coding::signed_runs, coding::unsigned_runs);
  gather_values(ctx, state);
  encode_byte_segments(ctx, state, bytes.view());
  encode_integer_segments(ctx, state, integers.view(), compression != codec::none);
  return join_segments(ctx, plan, state);
}

}  // namespace formats::orc::SIDE
