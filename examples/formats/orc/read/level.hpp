// SPDX-License-Identifier: Apache-2.0
//
// The fields at one depth of the schema. A column's rows depend on its parent's nulls and lengths, so the sizing
// stage takes one level at a time.
#pragma once

#include "orc/read/pass.hpp"

namespace formats::orc {

struct level_field {
  int64_t index;
  int64_t parent;
  bool parent_is_repeated;

  /// The `rows` and `stored` of one of its units.
  BITSPAN_HOST_DEVICE unit_size rows_in(pass_view const& pass, int64_t slice) const {
    unit_size const above = pass.sizes[pass.unit(parent, slice)];
    return parent_is_repeated ? unit_size{above.inner, above.inner} : unit_size{above.rows, above.valid};
  }
};

struct level {
  pass_view pass;
  span<level_field const> fields;
  span<cut_group const> cuts;
  error_word<fault> errors;
};

/// Streams, by what must be counted first: the stored rows, the valid rows, or the characters.
enum class seek_step : uint8_t { present, values, characters };

namespace SIDE {

/// Moves some streams of each cut row group's slices to where those start.
void seek_slices(context& ctx, level at, seek_step step);

}  // namespace SIDE
}  // namespace formats::orc
