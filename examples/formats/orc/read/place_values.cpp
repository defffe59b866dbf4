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
    return {value / excess, value % excess == 0};
  }
  int128_t const limit = power_of_ten(38 - (scale - own));
  if (value <= -limit || value >= limit) return {0, false};
  return {value * power_of_ten(scale - own), true};
}

BITSPAN_HOST_DEVICE converted to_timestamp(unit_values const& values, int64_t rank, bool is_wide) {
  stored_time const stored{values.first[rank], values.second[rank]};
  if (!is_in_range(stored)) return {0, false};
  wide_time time = load_time(stored, values.chunk.clock.epoch);
  time.seconds += values.chunk.clock.zone.offset_at(time.seconds);
  if (is_wide) return {cuda::std::bit_cast<int128_t>(time), true};
  int128_t const nanos = int128_t{time.seconds} * nanos_per_second + time.nanos;
  return {nanos, nanos == static_cast<int64_t>(nanos)};
}

BITSPAN_HOST_DEVICE converted convert(unit_values const& values, int64_t rank, data_type type) {
  switch (type.id) {
    case type_id::float32: return {load_unaligned<uint32_t>(values.raw, 4 * rank), true};
    case type_id::float64: return {load_unaligned<uint64_t>(values.raw, 8 * rank), true};
    case type_id::decimal: return to_decimal(values, rank, type.scale);
    case type_id::timestamp:
    case type_id::wide_timestamp: return to_timestamp(values, rank, type.id == type_id::wide_timestamp);
    case type_id::int16:
      return {values.first[rank], values.first[rank] == static_cast<std::int16_t>(values.first[rank])};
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
BITSPAN_HOST_DEVICE void place_offsets(Group group, unit_values const& values, unit_job const& job) {
  span<int64_t const> const entries = values.chunk.dictionary_offsets;
  auto const starts = values.second;
  auto const length = [&](int64_t rank) {
    int64_t const value = values.first[rank];
    return entries.empty() ? value : entries[value + 1] - entries[value];
  };
  group.exclusive_scan(starts.ssize(), length, [&](int64_t rank, int64_t start, int64_t) { starts[rank] = start; });
  auto const offsets = job.out.offsets.subspan(job.place.row);
  bitspan::for_each_bit(group, job.part_of(job.out.validity), [&](int64_t row, int64_t rank, bool /*is_valid*/) {
    offsets[row] = job.place.inner + (rank < starts.ssize() ? starts[rank] : job.size.inner);
  });
  if (job.is_last && group.rank() == 0) offsets.back() = job.place.inner + job.size.inner;
  if (!job.out.type.is_text()) return;

  auto const characters = job.data();
  if (entries.empty()) return copy_bytes(group, values.raw.first(characters.size()), characters);
  copy_texts(group, starts.ssize(), [&, dictionary = values.chunk.dictionary_data](int64_t rank) {
    return byte_copy{dictionary.subspan(entries[values.first[rank]], length(rank)),
                     characters.subspan(starts[rank], length(rank))};
  });
}

}  // namespace

void place_values(context& ctx, decode_state state, span<int32_t const> fields) {
  ctx.on.for_each_block(fields.ssize() * state.slices, [=] KERNEL(auto block, int64_t i) {
    unit_job const job = state.job(fields, i);
    data_type const type = job.out.type;
    auto const integers = state.integers_of(job);
    int64_t const split = smaller(job.size.valid, integers.ssize());
    unit_values const values{job.chunk, job.input.first.bytes, integers.first(split), integers.subspan(split)};
    if (type.has_offsets()) return place_offsets(block, values, job);
    auto const data = job.data();
    if (is_real(type) && job.size.valid == job.size.rows) return copy_bytes(block, values.raw.first(data.size()), data);
    bitspan::for_each_bit(block, job.part_of(job.out.validity),
                          [&, width = type.width()](int64_t row, int64_t rank, bool is_valid) {
                            converted const value = is_valid ? convert(values, rank, type) : converted{0, true};
                            if (!value.fits)
                              state.errors.raise(type.id == type_id::decimal ? fault::decimal : fault::range, job.unit);
                            store_value(data, width, row, value.bits);
                          });
  });
}

}  // namespace formats::orc::SIDE
