// SPDX-License-Identifier: Apache-2.0
#include "orc/read/time_zone.hpp"

#include "common/error.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <algorithm>

namespace formats::orc {
namespace {

absl::TimeZone find_zone(std::string const& name) {
  absl::Time midnight;
  if (name.empty() || name == "GMT") return absl::UTCTimeZone();
  if (name.size() == 9 && absl::ParseTime("GMT%Ez", name, &midnight, nullptr)) {
    return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(midnight)));
  }
  // The name becomes a path, which must stay inside the database.
  auto const is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view{"/_+-"}.find(c) != std::string_view::npos;
  };
  absl::TimeZone zone;
  bool const found = absl::ascii_isupper(name.front()) && std::ranges::all_of(name, is_plain) &&
                     (absl::LoadTimeZone(name, &zone) || absl::LoadTimeZone(FORMATS_ZONEINFO "/" + name, &zone));
  require(found, "the writer's time zone ", quote(name), " is not in this machine's time zone database");
  return zone;
}

}  // namespace

zone_table load_zone(std::string const& name) {
  absl::TimeZone const zone = find_zone(name);
  absl::Time at = absl::FromCivil(absl::CivilYear{1000}, absl::UTCTimeZone());
  zone_table table{absl::ToUnixSeconds(absl::FromCivil(absl::CivilYear{2015}, zone)), {}, {zone.At(at).offset}};
  for (absl::TimeZone::CivilTransition change; zone.NextTransition(at, &change);) {
    at = absl::FromCivil(change.from, absl::UTCTimeZone()) - absl::Seconds(table.offsets.back());
    table.changes.push_back(absl::ToUnixSeconds(at));
    table.offsets.push_back(zone.At(at).offset);
  }
  return table;
}

}  // namespace formats::orc
