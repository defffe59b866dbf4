// SPDX-License-Identifier: Apache-2.0
#include "orc/read/integer_rle.hpp"
#include "orc/read/jobs.hpp"

namespace formats::orc::SIDE {
namespace {

/// A varint ends at each byte whose top bit is clear, so a scan finds them all at once.
template <class Group>
BITSPAN_HOST_DEVICE bool find_varint_ends(Group group, bytes_view bytes, span<int64_t> ends) {
  constexpr int64_t tile = 1024;
  int64_t found = 0;
  for (int64_t at = 0; found < ends.ssize() && at < bytes.ssize(); at += tile) {
    found += group.exclusive_scan(
        smaller(bytes.ssize() - at, tile), [&](int64_t i) { return bytes[at + i] < 0x80 ? 1 : 0; },
        [&](int64_t i, int64_t before, int64_t is_end) {
          if (is_end != 0 && found + before < ends.ssize()) ends[found + before] = at + i + 1;
        });
  }
  return found >= ends.ssize();
}

}  // namespace

void decode_bits(context& ctx, span<bits_job const> jobs, span<uint32_t> scratch, error_word<fault> errors) {
  ctx.on.for_each_warp(jobs.ssize(), [=] KERNEL(auto warp, int64_t i) {
    bits_job const job = jobs[i];
    mask_view stored = mask_view::absent(job.count);
    if (job.has_stream && job.count > 0) {
      auto const words = scratch.subspan(job.scratch_at, bitspan::num_bitmask_words(job.input.bit + job.count));
      auto const bytes = view_as<uint8_t>(words);
      bool const whole = decode_bytes(
          warp, job.input, bytes_for_bits(job.input, job.count),
          [&](int64_t at, int64_t byte) { bytes[at] = bitspan::flip_bit_order(static_cast<uint8_t>(byte)); });
      if (!whole) return errors.raise(fault::runs, job.unit);
      warp.sync();
      stored = {words, job.input.bit, job.input.bit + job.count};
    }
    bitspan::expand(warp, job.rows, stored, job.out);
  });
}

void decode_runs(context& ctx, span<runs_job const> jobs, span<int64_t> scratch, error_word<fault> errors) {
  ctx.on.for_each_warp(jobs.ssize(), [=] KERNEL(auto warp, int64_t i) {
    runs_job const job = jobs[i];
    auto const out = scratch.subspan(job.scratch_at, job.count);
    bool whole = false;
    if (job.how == coding::raw) {
      whole = find_varint_ends(warp, job.input.bytes, out);
    } else if (job.how == coding::bytes) {
      whole =
          decode_bytes(warp, job.input, job.count, [&](int64_t at, int64_t byte) { out[at] = (byte ^ 0x80) - 0x80; });
    } else {
      whole = decode_integers(warp, job.input, {job.is_version_2, job.how == coding::signed_runs}, job.count,
                              [&](int64_t at, int64_t value) { out[at] = value; });
    }
    if (whole) return;
    errors.raise(fault::runs, job.unit);
    warp.sync();
    warp.for_each(job.count, [&](int64_t at) { out[at] = 0; });  // The next stage runs all the same.
  });
}

}  // namespace formats::orc::SIDE
