// SPDX-License-Identifier: Apache-2.0
#include "orc/write/plan.hpp"

#include "orc/write/byte_rle.hpp"
#include "orc/write/integer_rle.hpp"

namespace formats::orc {
namespace {

void add_segment(encode_plan& plan, int64_t begin, int64_t end, int64_t count, int64_t values, int64_t room) {
  plan.segments.push_back(
      {std::ssize(plan.streams) - 1, begin, end, count, plan.scratch_values, plan.scratch_bytes, room});
  plan.scratch_values += values;
  plan.scratch_bytes += room;
  ++plan.streams.back().segments;
}

void add_stream(encode_plan& plan, stream_plan stream) {
  stream.first_segment = std::ssize(plan.segments);
  plan.streams.push_back(stream);
}

/// Bits run on from one row group to the next without padding. A byte that two groups share goes with the later one.
void add_mask_stream(encode_plan& plan, chunk_plan const& chunk, stream_layout layout) {
  bool const is_present = layout.kind == stream_kind::present;
  add_stream(plan, {layout, content::mask, chunk.rows, is_present ? chunk.rows.validity : chunk.rows.booleans,
                    is_present ? chunk.reached : chunk.rows.validity});
  for (int64_t i = 0, begin = 0; i < chunk.groups; ++i) {
    row_group_plan const& group = plan.groups[chunk.first_group + i];
    int64_t const end = begin + (is_present ? group.stored : group.values.valid);
    int64_t const bytes = (i + 1 == chunk.groups ? divide_up(end, 8) : end / 8) - begin / 8;
    add_segment(plan, begin, end, bytes, 0, byte_rle_room(bytes));
    begin = end;
  }
}

void add_value_segment(encode_plan& plan, row_range rows, row_group_plan const& group) {
  stream_plan const& stream = plan.streams.back();
  int64_t const valid = group.values.valid;
  int64_t const width = stream.rows.type.width();
  auto const add = [&](int64_t values, int64_t room) { add_segment(plan, rows.begin, rows.end, valid, values, room); };
  switch (stream.what) {
    case content::verbatim: {
      int64_t const scale = stream.rows.type.is_text() ? 1 : width;
      return add_segment(plan, group.inner_begin * scale, group.inner_end * scale, 0, 0, 0);
    }
    case content::characters: return add(rows.end - rows.begin, static_cast<int64_t>(group.values.sum));
    case content::reals: return add(0, valid * larger(width, 4));
    case content::decimals: return add(0, valid * varint_size(~uint128_t{0}));
    default: break;
  }
  bool const is_narrow = stream.layout.kind == stream_kind::data && width <= 4;
  add(valid, stream.layout.how == coding::bytes ? byte_rle_room(valid) : integer_rle_room(valid, is_narrow ? 5 : 8));
}

content content_of(encode_plan const& plan, chunk_plan const& chunk, stream_layout layout) {
  bool const is_data = layout.kind == stream_kind::data;
  data_type const type = chunk.rows.type;
  if (kind_of(type) == type_kind::decimal) return is_data ? content::decimals : content::scales;
  if (layout.kind == stream_kind::secondary) return content::nanos;
  if (type.id == type_id::timestamp || type.id == type_id::wide_timestamp) return content::seconds;
  if (layout.how != coding::raw) return chunk.distinct.built ? content::indices : content::integers;
  bool const all_valid = chunk.values.valid == chunk.rows.size;
  if (is_real(type)) return all_valid && type.id != type_id::float16 ? content::verbatim : content::reals;
  int64_t const spanned =
      plan.groups[chunk.first_group + chunk.groups - 1].inner_end - plan.groups[chunk.first_group].inner_begin;
  return (type.is_text() ? chunk.values.sum == spanned : all_valid) ? content::verbatim : content::characters;
}

void add_dictionary_streams(encode_plan& plan, column const& entries) {
  add_stream(plan, {.layout{stream_kind::dictionary_data, coding::raw},
                    .what = content::verbatim,
                    .rows = entries,
                    .indexed = false});
  add_segment(plan, 0, entries.data.ssize(), 0, 0, 0);
  add_stream(plan, {.layout{stream_kind::length, coding::unsigned_runs},
                    .what = content::integers,
                    .rows = entries,
                    .indexed = false});
  for (int64_t begin = 0; begin < entries.size; begin += index_stride) {
    int64_t const count = smaller(entries.size - begin, index_stride);
    add_segment(plan, begin, begin + count, count, count, integer_rle_room(count, 8));
  }
}

void plan_chunk(encode_plan& plan, chunk_plan const& chunk) {
  if (chunk.values.valid < chunk.stored) add_mask_stream(plan, chunk, present_layout);
  column rows = chunk.rows;
  if (chunk.distinct.built) {
    rows = {{type_id::int32}, rows.size, rows.null_count,
            rows.validity,    {},        view_as<uint8_t const>(chunk.distinct.indices)};
  }
  for (stream_layout const layout : value_streams(kind_of(chunk.rows.type), chunk.distinct.built)) {
    if (layout.how == coding::bits) {
      add_mask_stream(plan, chunk, layout);
      continue;
    }
    add_stream(plan, {layout, content_of(plan, chunk, layout), rows, {}, {}, chunk.entry_ranks});
    for (int64_t i = chunk.first_group; i < chunk.first_group + chunk.groups; ++i) {
      add_value_segment(plan, plan.ranges[i], plan.groups[i]);
    }
  }
  if (chunk.distinct.built) add_dictionary_streams(plan, chunk.distinct.entries);
}

}  // namespace

void plan_streams(encode_plan& plan) {
  plan.segments.reserve(2 * plan.groups.size());
  for (chunk_plan& chunk : plan.chunks) {
    chunk.first_stream = std::ssize(plan.streams);
    plan_chunk(plan, chunk);
    chunk.stream_end = std::ssize(plan.streams);
  }
}

}  // namespace formats::orc
