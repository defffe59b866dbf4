// SPDX-License-Identifier: Apache-2.0
//
// How many rows begin in each page of a list's column, as far as a file states it. Pages can then be skipped unread.
#pragma once

#include "parquet/read/page_headers.hpp"

namespace formats::parquet {

/// Sets each page's `rows` from the chunk's offset index, or else from its V2 header. If those are missing or do not
/// add up to the row group's, as with some old writers, they stay unknown.
void state_page_rows(source const& file, column_chunk const& chunk, int64_t rows, span<page_header> pages);

}  // namespace formats::parquet
