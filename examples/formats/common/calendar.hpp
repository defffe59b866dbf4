// SPDX-License-Identifier: Apache-2.0
//
// Java's hybrid calendar is Julian before 15 October 1582. Its dates need other day numbers to read the same on the
// proleptic Gregorian calendar.
#pragma once

#include "common/side.hpp"
#include "common/table.hpp"

namespace formats {

inline constexpr int64_t seconds_per_day = 86'400;
inline constexpr int64_t first_gregorian_day = -141'427;

inline namespace SIDE {

struct context;

/// Replaces each column of hybrid dates or timestamps that has an old value.
void rebase(context& ctx, schema const& fields, table& rows);

}  // namespace SIDE
}  // namespace formats
