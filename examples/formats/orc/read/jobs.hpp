// SPDX-License-Identifier: Apache-2.0
//
// The three decoding stages, and what each is told about a unit. Their outputs are already cut to the unit's size.
#pragma once

#include "orc/read/pass.hpp"

namespace formats::orc {

/// A PRESENT stream under its parent's nulls, or booleans under their own.
struct bits_job {
  int64_t unit;
  bool has_stream;  // Without one, every bit is set.
  run_input input;
  int64_t count;
  int64_t scratch_at;
  mask_view rows;  // Those that have a bit in the stream.
  mutable_mask out;
};

/// A stream of integers or bytes, to one integer each. For decimals, where each varint ends.
struct runs_job {
  int64_t unit;
  coding how;
  bool is_version_2;
  run_input input;
  int64_t count;
  int64_t scratch_at;
};

struct column_output {
  data_type type;
  mutable_mask validity;  // Absent without nulls.
  mutable_mask booleans;
  span<uint8_t> data;
  span<int64_t> offsets;
};

/// How many integers a valid row needs in the scratch: one for each stream of runs, and one for where a string starts.
BITSPAN_HOST_DEVICE constexpr int scratch_arrays(data_type type) {
  if (is_real(type)) return 0;
  bool const has_two =
      type.id == type_id::decimal || type.id == type_id::timestamp || type.id == type_id::wide_timestamp;
  return has_two || type.has_offsets() ? 2 : 1;
}

/// The values of the valid rows, to their rows.
struct place_job {
  int64_t unit;
  int64_t field;
  unit_size size;
  int64_t first_row;
  int64_t first_inner;
  int64_t scratch_at;
  bool is_last;
};

namespace SIDE {

void decode_bits(context& ctx, span<bits_job const> jobs, span<uint32_t> scratch, error_word<fault> errors);
void decode_runs(context& ctx, span<runs_job const> jobs, span<int64_t> scratch, error_word<fault> errors);
void place_values(context& ctx, pass const& loaded, span<place_job const> jobs, span<column_output const> columns,
                  span<int64_t> scratch, error_word<fault> errors);

}  // namespace SIDE
}  // namespace formats::orc
