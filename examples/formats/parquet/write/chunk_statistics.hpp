// SPDX-License-Identifier: Apache-2.0
//
// The statistics of column chunks, which also show whether their storage holds their values.
#pragma once

#include "parquet/write/pages.hpp"

namespace formats::parquet::inline SIDE {

inline constexpr std::string_view unit_is_settled =
    ": a timestamp does not fit the unit that the first row group's settled";

std::vector<statistics> summarise_columns(context& ctx, std::vector<column> const& columns);

/// One for each chunk. Throws a format_error for a value outside the range of its storage.
std::vector<statistics> summarise_chunks(context& ctx, page_set const& set);

}  // namespace formats::parquet::inline SIDE
