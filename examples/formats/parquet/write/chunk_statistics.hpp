// SPDX-License-Identifier: Apache-2.0
//
// The statistics of column chunks, which also show whether their storage holds their values.
#pragma once

#include "parquet/write/pages.hpp"

#include <map>

namespace formats::parquet::inline SIDE {

/// A file has one unit for a column, so that of a wide timestamp is settled before its first page, by the values seen.
class time_survey {
 public:
  void add(context& ctx, table const& rows);
  /// Adds all the rows to come, if the options offer them.
  void read_ahead(context& ctx, schema const& fields, write_options const& options);
  /// Throws a format_error if no unit will do.
  void choose_units(schema const& fields, std::vector<storage>& stored) const;

 private:
  struct seen {
    statistics all;
    bool has_nanos = false;
  };
  void add(context& ctx, table const& rows, int32_t from, int32_t field);

  std::map<int32_t, seen> fields_;
};

/// One for each chunk. Throws a format_error for a value that would not be stored exactly.
std::vector<statistics> summarise_chunks(context& ctx, page_set const& set);

}  // namespace formats::parquet::inline SIDE
