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

/// A stream of integers or bytes, to one integer each. For decimals, where each varint ends.
template <class Group>
BITSPAN_HOST_DEVICE bool decode_stream(Group group, run_input input, coding how, bool is_version_2, span<int64_t> out) {
  if (how == coding::raw) return find_varint_ends(group, input.bytes, out);
  if (how == coding::bytes) {
    return decode_bytes(group, input, out.ssize(), [&](int64_t at, int64_t byte) { out[at] = (byte ^ 0x80) - 0x80; });
  }
  return decode_integers(group, input, {is_version_2, how == coding::signed_runs}, out.ssize(),
                         [&](int64_t at, int64_t value) { out[at] = value; });
}

template <class T, class Group>
BITSPAN_HOST_DEVICE void decode_into_column(Group group, decode_state const& state, unit_job const& job) {
  auto const rows = view_as<T>(job.data());
  bool const has_nulls = job.size.valid < job.size.rows;
  auto const values = has_nulls ? view_as<T>(state.integers_of(job)).first(job.size.valid) : rows;
  bool fits = true;
  bool const whole = decode_integers(group, job.input.first, {job.chunk.is_version_2, true}, values.ssize(),
                                     [&](int64_t at, int64_t value) {
                                       values[at] = static_cast<T>(value);
                                       fits &= value == static_cast<T>(value);
                                     });
  if (!whole) return state.errors.raise(fault::runs, job.unit);
  if (!fits) state.errors.raise(fault::range, job.unit);
  group.sync();
  if (has_nulls) bitspan::expand(group, job.part_of(job.out.validity), values, rows);
}

}  // namespace

void decode_masks(context& ctx, decode_state state, span<int32_t const> fields, mask_kind which) {
  ctx.on.for_each_warp(fields.ssize() * state.slices, [=] KERNEL(auto warp, int64_t i) {
    unit_job const job = state.job(fields, i);
    bool const is_validity = which == mask_kind::validity;
    int64_t const count = is_validity ? job.size.stored : job.size.valid;
    mask_view stored = mask_view::absent(count);
    if (is_validity ? job.size.valid < count : count > 0) {
      run_input const input = is_validity ? job.input.present : job.input.first;
      auto const words = state.words.subspan(job.place.word, scratch_words(job.size));
      auto const bytes = view_as<uint8_t>(words);
      bool const whole = decode_bytes(warp, input, bytes_for_bits(input, count), [&](int64_t at, int64_t byte) {
        bytes[at] = bitspan::flip_bit_order(static_cast<uint8_t>(byte));
      });
      if (!whole) return state.errors.raise(fault::runs, job.unit);
      warp.sync();
      stored = {words, input.bit, input.bit + count};
    }
    mask_view rows = mask_view::absent(job.size.rows);  // Those that have a bit in the stream.
    if (count < job.size.rows)
      rows = job.part_of(is_validity ? state.columns[job.out.parent].validity : job.out.validity);
    bitspan::expand(warp, rows, stored, job.part_of(is_validity ? job.out.validity : job.out.booleans));
  });
}

void decode_plain_integers(context& ctx, decode_state state, span<int32_t const> fields) {
  ctx.on.for_each_warp(fields.ssize() * state.slices, [=] KERNEL(auto warp, int64_t i) {
    unit_job const job = state.job(fields, i);
    if (job.out.type.id == type_id::int64) return decode_into_column<int64_t>(warp, state, job);
    decode_into_column<int32_t>(warp, state, job);
  });
}

void decode_runs(context& ctx, decode_state state, span<int32_t const> fields) {
  ctx.on.for_each_warp(fields.ssize() * state.slices, [=] KERNEL(auto warp, int64_t i) {
    unit_job const job = state.job(fields, i);
    stream_list const streams = value_streams(job.chunk.kind, job.chunk.has_dictionary);
    auto unused = state.integers_of(job);
    for (int nth = 0; nth < streams.size; ++nth) {
      coding const how = streams.items[nth].how;
      if (how == coding::raw && job.chunk.kind != type_kind::decimal) continue;
      auto const out = unused.first(job.size.valid);
      unused = unused.subspan(out.size());
      if (decode_stream(warp, nth == 0 ? job.input.first : job.input.second, how, job.chunk.is_version_2, out))
        continue;
      state.errors.raise(fault::runs, job.unit);
      warp.sync();
      warp.for_each(out.ssize(), [&](int64_t at) { out[at] = 0; });  // The next stage runs all the same.
    }
  });
}

}  // namespace formats::orc::SIDE
