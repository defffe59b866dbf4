// SPDX-License-Identifier: Apache-2.0
//
// The column type that a leaf of Parquet's schema is read as.
#pragma once

#include "common/metadata.hpp"
#include "parquet/read/footer.hpp"

namespace formats::parquet {

inline constexpr int32_t max_fixed_length = 1 << 24;

struct leaf_type {
  data_type type;
  physical_type physical = physical_type::int32;
  int32_t width = 0;    // Of a PLAIN value.
  std::string refusal;  // Why the leaf cannot be read. The file's other columns still can.
};

/// An annotation that is unknown, or that does not go with the physical type, does not change the type.
leaf_type type_of(schema_element const& leaf, physical_type physical, spark_keys const& spark);

/// What a writer needs to store the leaf as the same thing again.
field_notes leaf_notes(schema_element const& leaf, leaf_type const& stored, spark_keys const& spark);

}  // namespace formats::parquet
