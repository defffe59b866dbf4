// SPDX-License-Identifier: Apache-2.0
//
// A file has one unit for a column of timestamps. Where the column brings none, its values settle that before its
// first page: the first of microseconds, nanoseconds and INT96 that holds them all exactly.
#pragma once

#include "common/batcher.hpp"
#include "parquet/write/storage.hpp"

namespace formats::parquet::inline SIDE {

/// Looks at the `first` batches, and unless they are all, at the rows that the options offer. Throws a format_error
/// if no unit will do.
void choose_time_units(context& ctx, schema const& fields, std::vector<batch> const& first, bool are_all,
                       write_options const& options, std::vector<storage>& stored);

/// Replaces each column of 64-bit nanoseconds that is stored in microseconds. Throws a format_error for any timestamp
/// that is finer than its storage.
void fit_time_units(context& ctx, schema const& fields, std::vector<storage> const& stored, table& rows);

}  // namespace formats::parquet::inline SIDE
