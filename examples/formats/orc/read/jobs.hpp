// SPDX-License-Identifier: Apache-2.0
//
// The decoding stages, and what they are told about a unit. Each stage takes all units of a list of fields.
#pragma once

#include "orc/read/pass.hpp"

namespace formats::orc {

struct column_output {
  data_type type;
  int32_t parent;
  mutable_mask validity;  // Absent without nulls.
  mutable_mask booleans;
  span<uint8_t> data;
  span<int64_t> offsets;
};

/// Where a unit starts in its column and in the scratch.
struct unit_place {
  int64_t row = 0;
  int64_t inner = 0;
  int64_t word = 0;
  int64_t integer = 0;
};

/// The commonest types, whose runs hold their values as they are. They have a stage of their own.
BITSPAN_HOST_DEVICE constexpr bool is_plain_integer(data_type type) {
  return type.id == type_id::int32 || type.id == type_id::date || type.id == type_id::int64;
}

/// The words that hold a unit's PRESENT bits or its booleans, from any bit that the row index can name.
BITSPAN_HOST_DEVICE constexpr int64_t scratch_words(unit_size size) {
  return bitspan::num_bitmask_words(8 + size.stored);
}

/// A valid row needs an integer for each stream of runs, and one for where a string or a list starts. Plain integers
/// keep their width, and go straight to their column if there are no nulls to leave room for.
BITSPAN_HOST_DEVICE constexpr int64_t scratch_integers(data_type type, unit_size size) {
  if (is_plain_integer(type)) return size.valid == size.rows ? 0 : (size.valid * type.width() + 7) / 8;
  if (is_real(type) || type.id == type_id::boolean || type.id == type_id::structure) return 0;
  return type.id == type_id::int8 || type.id == type_id::int16 ? size.valid : 2 * size.valid;
}

struct unit_job {
  int64_t unit;
  unit_input const& input;
  chunk_input const& chunk;
  column_output const& out;
  unit_size size;
  unit_place place;
  bool is_last;

  /// The unit's part of a mask of its column, or of a struct above it.
  BITSPAN_HOST_DEVICE mutable_mask part_of(mutable_mask mask) const {
    return mask.slice(place.row, place.row + size.rows);
  }

  BITSPAN_HOST_DEVICE span<uint8_t> data() const {
    if (out.type.is_text()) return out.data.subspan(place.inner, size.inner);
    return out.data.subspan(place.row * out.type.width(), size.rows * out.type.width());
  }
};

struct decode_state {
  pass_view pass;
  int64_t first_slice;
  int64_t slices;
  span<column_output const> columns;
  span<unit_place const> places;  // Column by column.
  span<uint32_t> words;
  span<int64_t> integers;
  error_word<fault> errors;

  /// For `i` below `fields.size() * slices`.
  BITSPAN_HOST_DEVICE unit_job job(span<int32_t const> fields, int64_t i) const {
    int64_t const field = fields[i / slices];
    int64_t const slice = i % slices;
    int64_t const unit = pass.unit(field, first_slice + slice);
    return {unit,
            pass.units[unit],
            pass.chunks[pass.units[unit].chunk],
            columns[field],
            pass.sizes[unit],
            places[field * slices + slice],
            slice + 1 == slices};
  }

  BITSPAN_HOST_DEVICE span<int64_t> integers_of(unit_job const& job) const {
    return integers.subspan(job.place.integer, scratch_integers(job.out.type, job.size));
  }
};

enum class mask_kind : uint8_t { validity, booleans };

namespace SIDE {

/// A PRESENT stream under its parent's nulls, or booleans under their own. Those nulls must be decoded already.
void decode_masks(context& ctx, decode_state state, span<int32_t const> fields, mask_kind which);

/// From the runs to the column.
void decode_plain_integers(context& ctx, decode_state state, span<int32_t const> fields);

/// The other types take two stages: each stream to one integer a value, and those to the rows.
void decode_runs(context& ctx, decode_state state, span<int32_t const> fields);
void place_values(context& ctx, decode_state state, span<int32_t const> fields);

}  // namespace SIDE
}  // namespace formats::orc
