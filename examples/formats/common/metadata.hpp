// SPDX-License-Identifier: Apache-2.0
//
// Which of a file's key-value pairs stay true in a copy. A key that is not known here always does.
#pragma once

#include "common/schema.hpp"

namespace formats {

/// The attribute in which Iceberg keeps an ORC column's field id, and that in which Spark keeps its own type.
inline constexpr std::string_view id_attribute = "iceberg.id";
inline constexpr std::string_view spark_type_attribute = "spark.sql.catalyst.type";

/// What Spark's keys say of a Parquet file's dates and instants.
struct spark_keys {
  explicit spark_keys(key_values const& metadata);

  bool are_present = false;
  bool hybrid_dates = false;  // And instants in 64 bits.
  bool hybrid_int96 = false;
  std::string zone;  // In which it put instants on the hybrid calendar.
};

/// The column's own type, unless an ORC attribute makes times of its integers.
data_type meant_type(field const& column);

/// Each leaves out the keys that the selection makes untrue.
void note_column_selection(schema const& whole, projection& chosen);
void note_row_selection(table_notes& notes);

/// The notes for a file of each format.
table_notes notes_for_orc(schema const& fields);
table_notes notes_for_parquet(schema const& fields, bool has_int96);

}  // namespace formats
