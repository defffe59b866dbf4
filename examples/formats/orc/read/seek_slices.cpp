// SPDX-License-Identifier: Apache-2.0
//
// The row index says where a row group starts in each stream. Where its slices do is found by skipping, one after
// the other, the values that each holds. That is far quicker than decoding them.
#include "orc/read/level.hpp"
#include "orc/read/skip.hpp"

namespace formats::orc::SIDE {
namespace {

template <class Group>
BITSPAN_HOST_DEVICE run_input skip_values(Group group, chunk_input const& chunk, coding how, run_input input,
                                          int64_t count) {
  if (how != coding::raw) return skip_runs(group, input, how, chunk.is_version_2, count);
  if (chunk.kind == type_kind::decimal) return skip_varints(group, input, count);
  return skip_bytes(input, count * (chunk.kind == type_kind::float32 ? 4 : chunk.kind == type_kind::float64 ? 8 : 1));
}

template <class Group>
BITSPAN_HOST_DEVICE void seek_stream(Group group, level const& at, level_field field, cut_group cut, seek_step step,
                                     bool is_second) {
  auto const units = at.pass.units.subspan(at.pass.unit(field.index, 0), at.pass.slices);
  auto const sizes = at.pass.sizes.subspan(at.pass.unit(field.index, 0), at.pass.slices);
  chunk_input const& chunk = at.pass.chunks[units[cut.begin].chunk];
  stream_list const streams = value_streams(chunk.kind, chunk.has_dictionary);
  bool const is_present = step == seek_step::present;
  bool const is_characters = chunk.is_direct_text() && !is_second;
  if (is_present ? is_second || !chunk.has_present
                 : streams.size < (is_second ? 2 : 1) || is_characters != (step == seek_step::characters)) {
    return;
  }
  auto const stream_of = [&](int64_t slice) -> run_input& {
    return is_present ? units[slice].present : is_second ? units[slice].second : units[slice].first;
  };
  run_input input = stream_of(cut.begin);
  for (int64_t slice = cut.begin + 1; slice < cut.end; ++slice) {
    if (is_present) {
      input = skip_runs(group, input, coding::bits, false, field.rows_in(at.pass, slice - 1).stored);
    } else {
      int64_t const count = is_characters ? sizes[slice - 1].inner : sizes[slice - 1].valid;
      input = skip_values(group, chunk, streams.items[is_second ? 1 : 0].how, input, count);
    }
    if (group.rank() != 0) continue;
    stream_of(slice) = input;
    if (!is_present && is_characters && sizes[slice].inner > input.bytes.ssize()) {
      at.errors.raise(fault::too_few_values, at.pass.unit(field.index, slice));
    }
  }
}

}  // namespace

void seek_slices(context& ctx, level at, seek_step step) {
  ctx.on.for_each_block(2 * at.fields.ssize() * at.cuts.ssize(), [=] KERNEL(auto block, int64_t i) {
    seek_stream(block, at, at.fields[i / 2 / at.cuts.ssize()], at.cuts[i / 2 % at.cuts.ssize()], step, i % 2 == 1);
  });
}

}  // namespace formats::orc::SIDE
