// SPDX-License-Identifier: Apache-2.0
//
// A pass is the row groups whose encoded bytes are in memory together. A unit is one column of one of its groups.
#pragma once

#include "common/context.hpp"
#include "common/error_word.hpp"
#include "orc/read/byte_rle.hpp"
#include "orc/read/stripe.hpp"
#include "orc/read/time_zone.hpp"

#include <optional>

namespace formats::orc {

/// The row groups [begin, end) of a stripe.
struct stripe_part {
  std::shared_ptr<stripe_layout const> stripe;
  int64_t begin;
  int64_t end;
};

/// What the units of one column of one stripe share.
struct chunk_input {
  type_kind kind;
  bool drops_digits;
  bool has_present;
  bool is_version_2;
  bool has_dictionary;
  int64_t first_unit;
  bytes_view dictionary_data;
  bytes_view dictionary_lengths;
  span<int64_t> dictionary_offsets;
  zone_view zone;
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

struct group_origin {
  int64_t stripe;
  int64_t group;
  int64_t rows;
};

enum class fault : uint8_t { present, runs, too_few_values, length, dictionary, index, range, decimal };

struct pass {
  std::vector<group_origin> groups;
  std::vector<chunk_input> chunks;
  std::vector<unit_input> units;  // Column by column.
  span<chunk_input const> kernel_chunks;
  span<unit_input const> kernel_units;
  table storage;
  int64_t stored_bytes = 0;
  int64_t plain_bytes = 0;  // After decompression, if there is any.

  int64_t unit(int64_t field, int64_t group) const { return field * std::ssize(groups) + group; }
};

namespace SIDE {

/// Loads and decompresses the streams. Gives up if that takes over `limit` bytes, unless it is for one row group.
std::optional<pass> load_pass(context& ctx, source const& file, file_tail const& tail,
                              std::vector<stripe_part> const& parts, int64_t limit);

/// The sizing stage: decodes the dictionaries' lengths, and counts what each unit holds. It is given no output.
std::vector<unit_size> measure_units(context& ctx, schema const& fields, pass const& loaded);

/// Decodes the row groups [begin, end) of a pass into a new table.
table decode_groups(context& ctx, schema const& fields, pass const& loaded, std::vector<unit_size> const& sizes,
                    int64_t begin, int64_t end);

/// Waits for the kernels, and throws a format_error if one raised a fault for a unit.
void throw_if_raised(error_flag<fault> const& errors, schema const& fields, pass const& loaded);

}  // namespace SIDE
}  // namespace formats::orc
