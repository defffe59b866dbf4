// The statistics of column chunks, which also show whether their storage holds their values.
#pragma once

#include "parquet/write/pages.hpp"

namespace formats::parquet::inline SIDE {

/// A file has one unit for a column, so the first row group settles that of each wide timestamp.
void choose_time_units(context& ctx, schema const& fields, table const& first_rows, std::vector<storage>& stored);

/// One for each chunk. Throws a format_error for a value that would not be stored exactly.
std::vector<statistics> summarise_chunks(context& ctx, page_set const& set);

}  // namespace formats::parquet::inline SIDE
