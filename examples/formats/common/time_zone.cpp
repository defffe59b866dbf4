// SPDX-License-Identifier: Apache-2.0
#include "common/time_zone.hpp"

#include "common/error.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <algorithm>
#include <map>

namespace formats {
namespace {

/// A Java writer records the name that it was given, which may be one of java.time.ZoneId.SHORT_IDS.
std::string full_name(std::string const& name) {
  static std::map<std::string_view, char const*> const short_names{{"ACT", "Australia/Darwin"},
                                                                   {"AET", "Australia/Sydney"},
                                                                   {"AGT", "America/Argentina/Buenos_Aires"},
                                                                   {"ART", "Africa/Cairo"},
                                                                   {"AST", "America/Anchorage"},
                                                                   {"BET", "America/Sao_Paulo"},
                                                                   {"BST", "Asia/Dhaka"},
                                                                   {"CAT", "Africa/Harare"},
                                                                   {"CNT", "America/St_Johns"},
                                                                   {"CST", "America/Chicago"},
                                                                   {"CTT", "Asia/Shanghai"},
                                                                   {"EAT", "Africa/Addis_Ababa"},
                                                                   {"ECT", "Europe/Paris"},
                                                                   {"EST", "-05:00"},
                                                                   {"HST", "-10:00"},
                                                                   {"IET", "America/Indiana/Indianapolis"},
                                                                   {"IST", "Asia/Kolkata"},
                                                                   {"JST", "Asia/Tokyo"},
                                                                   {"MIT", "Pacific/Apia"},
                                                                   {"MST", "-07:00"},
                                                                   {"NET", "Asia/Yerevan"},
                                                                   {"NST", "Pacific/Auckland"},
                                                                   {"PLT", "Asia/Karachi"},
                                                                   {"PNT", "America/Phoenix"},
                                                                   {"PRT", "America/Puerto_Rico"},
                                                                   {"PST", "America/Los_Angeles"},
                                                                   {"SST", "Pacific/Guadalcanal"},
                                                                   {"VST", "Asia/Ho_Chi_Minh"}};
  return short_names.contains(name) ? short_names.at(name) : name;
}

absl::TimeZone find_zone(std::string const& name, bool is_from_java) {
  if (name.empty() || name == "GMT") return absl::UTCTimeZone();
  for (char const* const format : {"GMT%Ez", "UTC%Ez", "%Ez"}) {
    absl::Time midnight;
    if (absl::ParseTime(format, name, &midnight, nullptr) && midnight > absl::InfinitePast() &&
        midnight < absl::InfiniteFuture()) {
      return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(midnight)));
    }
  }
  // The name becomes a path, which must stay inside the database.
  auto const is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view{"/_+-"}.find(c) != std::string_view::npos;
  };
  std::string first = name;
  std::string second = FORMATS_ZONEINFO "/" + name;
  if (is_from_java) std::swap(first, second);
  absl::TimeZone zone;
  bool const found = absl::ascii_isupper(name.front()) && std::ranges::all_of(name, is_plain) &&
                     (absl::LoadTimeZone(first, &zone) || absl::LoadTimeZone(second, &zone));
  require(found, "the writer's time zone ", quote(name), " is not in this machine's time zone database");
  return zone;
}

}  // namespace

zone_table load_zone(std::string const& name, bool is_from_java) {
  absl::TimeZone const zone = find_zone(full_name(name), is_from_java);
  absl::Time at = absl::FromCivil(absl::CivilYear{1000}, absl::UTCTimeZone());
  zone_table table{{}, {zone.At(at).offset}};
  for (absl::TimeZone::CivilTransition change; zone.NextTransition(at, &change);) {
    at = absl::FromCivil(change.from, absl::UTCTimeZone()) - absl::Seconds(table.offsets.back());
    table.changes.push_back(absl::ToUnixSeconds(at));
    table.offsets.push_back(zone.At(at).offset);
  }
  return table;
}

int64_t zone_table::standard_offset() const {
  constexpr int64_t start_of_2030 = 1'893'456'000;
  constexpr int64_t week = int64_t{7} * 86'400;
  int64_t least = unlimited;
  for (int64_t i = 0; i < 52; ++i) least = smaller(least, view().offset_at(start_of_2030 + i * week));
  return least;
}

zone_table zone_table::as_in_java() const {
  auto const old = std::ranges::upper_bound(changes, start_of_1900) - changes.begin();
  zone_table java{{start_of_1900}, {standard_offset()}};
  java.changes.insert(java.changes.end(), changes.begin() + old, changes.end());
  java.offsets.insert(java.offsets.end(), offsets.begin() + old, offsets.end());
  return java;
}

zone_table zone_table::by_wall_clock() const {
  zone_table local = *this;
  for (std::size_t i = 0; i < changes.size(); ++i) local.changes[i] += offsets[i + 1];
  return local;
}

}  // namespace formats
