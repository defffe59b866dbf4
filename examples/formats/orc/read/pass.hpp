// SPDX-License-Identifier: Apache-2.0
//
// A pass is the row groups whose encoded bytes are in memory together. A slice is one of them, or a part of a long
// one, and a unit is one column of a slice.
#pragma once

#include "common/context.hpp"
#include "common/error_word.hpp"
#include "common/time_zone.hpp"
#include "orc/read/byte_rle.hpp"
#include "orc/read/stripe.hpp"
#include "orc/timestamp.hpp"

#include <optional>

namespace formats::orc {

/// The row groups [begin, end) of a stripe.
struct stripe_part {
  std::shared_ptr<stripe_layout const> stripe;
  int64_t begin;
  int64_t end;
};

/// A timestamp without a zone is stored as an instant in the writer's zone, which turns it back into the wall clock.
struct writer_clock {
  int64_t epoch = start_of_2015;  // The instant at which that year began there.
  zone_view zone;
};

/// What the units of one column of one stripe share.
struct chunk_input {
  type_kind kind;
  bool has_present;
  bool is_version_2;
  bool has_dictionary;
  int64_t first_unit;
  bytes_view dictionary_data;
  bytes_view dictionary_lengths;
  span<int64_t> dictionary_offsets;
  writer_clock clock;

  BITSPAN_HOST_DEVICE bool is_text() const { return kind == type_kind::string || kind == type_kind::binary; }
  BITSPAN_HOST_DEVICE bool is_direct_text() const { return is_text() && !has_dictionary; }
};

struct unit_input {
  int64_t chunk;
  run_input present;
  run_input first;  // The streams that `value_streams` lists.
  run_input second;
};

struct unit_size {
  int64_t rows = 0;    // In Arrow's layout, where a null struct has a row in each child.
  int64_t stored = 0;  // In ORC's, where it has none: the bits of the PRESENT stream.
  int64_t valid = 0;
  int64_t inner = 0;  // Characters, or elements of a list or a map.
};

struct slice_origin {
  int64_t stripe;
  int64_t group;
  int64_t first_row;  // In the file.
  int64_t rows;
};

/// The slices [begin, end) of one long row group. Until they are measured, all point to where the group starts.
struct cut_group {
  int64_t begin;
  int64_t end;
};

enum class fault : uint8_t { present, runs, too_few_values, length, dictionary, index, range, decimal };

/// What the kernels see of a pass. Units are listed column by column.
struct pass_view {
  int64_t slices = 0;
  span<chunk_input const> chunks;
  span<unit_input> units;
  span<unit_size> sizes;

  BITSPAN_HOST_DEVICE int64_t unit(int64_t field, int64_t slice) const { return field * slices + slice; }
};

struct pass {
  std::vector<slice_origin> slices;
  std::vector<cut_group> cuts;
  std::vector<unit_size> sizes;  // The host's copy, once measured.
  pass_view view;
  table storage;
  int64_t stored_bytes = 0;
  int64_t plain_bytes = 0;  // After decompression, if there is any.
};

namespace SIDE {

/// Loads and decompresses the streams. Gives up if that takes over `limit` bytes, unless it is for one row group.
std::optional<pass> load_pass(context& ctx, source const& file, file_tail const& tail,
                              std::vector<stripe_part> const& parts, int64_t limit);

/// The sizing stage: decodes the dictionaries' lengths, and counts what each unit holds. It is given no output.
void measure_units(context& ctx, schema const& fields, pass& loaded);

/// Decodes the slices [begin, end) of a measured pass into a new table.
table decode_slices(context& ctx, schema const& fields, pass const& loaded, int64_t begin, int64_t end);

/// Waits for the kernels, and throws a format_error if one raised a fault for a unit.
void throw_if_raised(error_flag<fault> const& errors, schema const& fields, pass const& loaded);

}  // namespace SIDE
}  // namespace formats::orc
