// SPDX-License-Identifier: Apache-2.0
//
// A time zone as a table that a kernel can search.
#pragma once

#include "common/base.hpp"

#include <string>
#include <vector>

namespace formats {

/// Java's TimeZone knows nothing of a zone before this instant, and gives it the standard offset of today.
inline constexpr int64_t start_of_1900 = -2'208'988'800;

/// The kernels' view of a zone. The default is UTC.
struct zone_view {
  /// Zones with daylight saving list this long a stretch of their last rule, after which the calendar repeats.
  static constexpr int64_t four_centuries = int64_t{146'097} * 86'400;

  span<int64_t const> changes;  // The instants at which the offset changes.
  span<int64_t const> offsets;  // Seconds east of UTC: before each change, and after the last.

  BITSPAN_HOST_DEVICE int64_t offset_at(int64_t instant) const {
    if (offsets.empty()) return 0;
    if (!changes.empty() && instant > changes.back() && changes.back() > four_centuries) {
      instant -= divide_up(instant - changes.back(), four_centuries) * four_centuries;
    }
    return offsets[bitspan::upper_bound(changes, instant).value_or(changes.ssize())];
  }
};

struct zone_table {
  std::vector<int64_t> changes;
  std::vector<int64_t> offsets;

  zone_view view() const { return {view_of(changes), view_of(offsets)}; }
  /// Today's, without daylight saving.
  int64_t standard_offset() const;
  /// The same zone as Java's TimeZone has it.
  zone_table as_in_java() const;
  /// The same zone, to be searched by its wall clock. A time that the clock showed twice is the later one.
  zone_table by_wall_clock() const;
};

/// By its name in the time zone database, or as Java's "PST" or "GMT+05:30". No name means UTC. Throws a format_error.
/// Debian's database keeps the past of zones that Java's and the build's merge, so for Java the build's comes first.
zone_table load_zone(std::string const& name, bool is_from_java);

}  // namespace formats
