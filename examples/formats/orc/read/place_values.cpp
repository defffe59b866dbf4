// SPDX-License-Identifier: Apache-2.0
//
// The streams hold the valid rows only. A row's rank among those says which value is its own; a null gets zeros.
#include "common/byte_cursor.hpp"
#include "common/copy_bytes.hpp"
#include "orc/read/jobs.hpp"

namespace formats::orc::SIDE {
namespace {

/// A unit's streams, decoded as far as one integer a value.
struct unit_values {
  chunk_input const& chunk;
  bytes_view raw;
  span<int64_t> first;
  span<int64_t> second;
};

/// `put(row, rank, is_valid)` for every row.
template <class Group, class Put>
BITSPAN_HOST_DEVICE void for_each_row(Group group, mask_view valid, Put const& put) {
  if (valid.is_absent()) return group.for_each(valid.size(), [&](int64_t row) { put(row, row, true); });
  group.exclusive_scan(
      valid.size(), [&](int64_t row) { return valid[row] ? 1 : 0; },
      [&](int64_t row, int64_t rank, int64_t is_valid) { put(row, rank, is_valid != 0); });
}

/// A value's bytes, in the low end of `bits`.
struct converted {
  int128_t bits;
  bool fits;
};

/// Each decimal has a scale of its own.
BITSPAN_HOST_DEVICE converted to_decimal(unit_values const& values, int64_t rank, int32_t scale) {
  byte_cursor in{values.raw.subspan(rank == 0 ? 0 : values.first[rank - 1])};
  auto const value = static_cast<int128_t>(zigzag_decode(in.varint<uint128_t>()));
  int64_t const own = values.second[rank];
  if (own == scale || value == 0) return {value, !in.failed()};  // A failed read gives 0.
  if (own < scale - 38 || own > scale + 38) return {0, false};
  if (own > scale) {
    int128_t const excess = power_of_ten(own - scale);
    return {value / excess, values.chunk.drops_digits || value % excess == 0};
  }
  int128_t const limit = power_of_ten(38 - (scale - own));
  if (value <= -limit || value >= limit) return {0, false};
  return {value * power_of_ten(scale - own), true};
}

BITSPAN_HOST_DEVICE converted to_timestamp(unit_values const& values, int64_t rank, bool is_wide) {
  stored_time const stored{values.first[rank], values.second[rank]};
  if (!is_in_range(stored)) return {0, false};
  wide_time time = load_time(stored, values.chunk.zone.epoch);
  time.seconds += values.chunk.zone.offset_at(time.seconds);
  if (is_wide) return {cuda::std::bit_cast<int128_t>(time), true};
  int128_t const nanos = int128_t{time.seconds} * nanos_per_second + time.nanos;
  return {nanos, nanos == static_cast<int64_t>(nanos)};
}

template <class T>
BITSPAN_HOST_DEVICE converted narrowed(int64_t value) {
  return {value, value == static_cast<T>(value)};
}

BITSPAN_HOST_DEVICE converted convert(unit_values const& values, int64_t rank, data_type type) {
  switch (type.id) {
    case type_id::float32: return {load_unaligned<uint32_t>(values.raw, 4 * rank), true};
    case type_id::float64: return {load_unaligned<uint64_t>(values.raw, 8 * rank), true};
    case type_id::decimal: return to_decimal(values, rank, type.scale);
    case type_id::timestamp:
    case type_id::wide_timestamp: return to_timestamp(values, rank, type.id == type_id::wide_timestamp);
    case type_id::int16: return narrowed<std::int16_t>(values.first[rank]);
    case type_id::int32:
    case type_id::date: return narrowed<int32_t>(values.first[rank]);
    default: return {values.first[rank], true};
  }
}

BITSPAN_HOST_DEVICE void store_value(span<uint8_t> data, int32_t width, int64_t row, int128_t bits) {
  if (width == 1) data[row] = static_cast<uint8_t>(bits);
  if (width == 2) view_as<std::uint16_t>(data)[row] = static_cast<std::uint16_t>(bits);
  if (width == 4) view_as<uint32_t>(data)[row] = static_cast<uint32_t>(bits);
  if (width == 8) view_as<uint64_t>(data)[row] = static_cast<uint64_t>(bits);
  if (width == 16) view_as<int128_t>(data)[row] = bits;
}

/// The sizing stage has checked these same lengths and indices.
template <class Group>
BITSPAN_HOST_DEVICE void place_offsets(Group group, unit_values const& values, place_job const& job, mask_view valid,
                                       column_output const& out) {
  span<int64_t const> const entries = values.chunk.dictionary_offsets;
  auto const starts = values.second;
  auto const length = [&](int64_t rank) {
    int64_t const value = values.first[rank];
    return entries.empty() ? value : entries[value + 1] - entries[value];
  };
  group.exclusive_scan(starts.ssize(), length, [&](int64_t rank, int64_t start, int64_t) { starts[rank] = start; });
  for_each_row(group, valid, [&](int64_t row, int64_t rank, bool /*is_valid*/) {
    out.offsets[job.first_row + row] = job.first_inner + (rank < starts.ssize() ? starts[rank] : job.size.inner);
  });
  if (job.is_last && group.rank() == 0) out.offsets.back() = job.first_inner + job.size.inner;
  if (!out.type.is_text()) return;

  auto const characters = out.data.subspan(job.first_inner, job.size.inner);
  bool const is_direct = entries.empty();
  copy_texts(group, is_direct ? 1 : starts.ssize(), characters.ssize(), [&](int64_t rank) {
    if (is_direct) return byte_copy{values.raw.first(characters.size()), characters};
    return byte_copy{values.chunk.dictionary_data.subspan(entries[values.first[rank]], length(rank)),
                     characters.subspan(starts[rank], length(rank))};
  });
}

}  // namespace

void place_values(context& ctx, pass const& loaded, span<place_job const> jobs, span<column_output const> columns,
                  span<int64_t> scratch, error_word<fault> errors) {
  auto const chunks = loaded.kernel_chunks;
  auto const units = loaded.kernel_units;
  ctx.on.for_each_block(jobs.ssize(), [=] KERNEL(auto block, int64_t i) {
    place_job const job = jobs[i];
    column_output const out = columns[job.field];
    int const arrays = scratch_arrays(out.type);
    auto const integers = scratch.subspan(job.scratch_at, arrays * job.size.valid);
    unit_values const values{chunks[units[job.unit].chunk], units[job.unit].first.bytes,
                             integers.first(arrays > 0 ? job.size.valid : 0),
                             integers.last(arrays > 1 ? job.size.valid : 0)};
    mask_view const valid = out.validity.slice(job.first_row, job.first_row + job.size.rows);
    if (out.type.has_offsets()) return place_offsets(block, values, job, valid, out);
    int32_t const width = out.type.width();
    for_each_row(block, valid, [&](int64_t row, int64_t rank, bool is_valid) {
      converted const value = is_valid ? convert(values, rank, out.type) : converted{0, true};
      if (!value.fits) errors.raise(out.type.id == type_id::decimal ? fault::decimal : fault::range, job.unit);
      store_value(out.data, width, job.first_row + row, value.bits);
    });
  });
}

}  // namespace formats::orc::SIDE
