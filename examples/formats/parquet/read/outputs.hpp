// SPDX-License-Identifier: Apache-2.0
//
// The buffers of one chunk, as the decode stage sees them. They live no longer than the call that decodes it.
#pragma once

#include "common/table.hpp"
#include "parquet/read/bounds.hpp"

namespace formats::parquet {

struct field_output {
  path_step tests;
  mutable_mask validity;  // Empty without nulls.
  span<int64_t> offsets;  // Of a list or a map.
};

struct leaf_output {
  type_id type{};
  int32_t width = 0;
  int32_t entries = 0;  // The test.
  int32_t first_field = 0;
  int32_t fields = 0;  // Those that it owns.
  span<uint8_t> data;
  span<int64_t> offsets;
  mutable_mask booleans;
};

struct chunk_outputs {
  table rows;
  std::vector<leaf_output> leaves;
  std::vector<field_output> fields;
};

inline namespace SIDE {

/// Stage 5: buffers of exactly the size that the bounds give.
chunk_outputs allocate_outputs(context& ctx, pass const& pages, row_bounds const& begin, row_bounds const& end);

/// Stage 6: rows [begin, end) of the pass.
table decode_chunk(context& ctx, pass& pages, row_bounds const& begin, row_bounds const& end);

}  // namespace SIDE
}  // namespace formats::parquet
