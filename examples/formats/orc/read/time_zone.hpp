// SPDX-License-Identifier: Apache-2.0
//
// A timestamp without a zone is stored as an instant in the writer's zone. This turns it back into the wall clock.
#pragma once

#include "orc/timestamp.hpp"

#include <string>

namespace formats::orc {

/// The kernels' view of a zone. The default is UTC.
struct zone_view {
  /// Zones with daylight saving list this long a stretch of their last rule, after which the calendar repeats.
  static constexpr int64_t four_centuries = int64_t{146'097} * 86'400;

  int64_t epoch = start_of_2015;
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
  int64_t epoch = start_of_2015;
  std::vector<int64_t> changes;
  std::vector<int64_t> offsets;
};

/// By its name in the time zone database, or as Java's "GMT+05:30". No name means UTC. Throws a format_error.
zone_table load_zone(std::string const& name);

}  // namespace formats::orc
