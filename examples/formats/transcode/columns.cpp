// SPDX-License-Identifier: Apache-2.0
#include "transcode/columns.hpp"

#include "common/error.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>

namespace formats {
namespace {

/// A list that no reading fits is split at every comma, so that the reader names what is missing.
std::vector<std::string> split(std::string_view list, std::set<std::string_view> const& known, std::size_t longest) {
  // For each place where a name can begin, the readings of the list from there on, counted up to two.
  std::vector<int> readings(list.size() + 2);
  std::vector<std::size_t> name_end(list.size() + 1);
  readings.back() = 1;
  for (std::size_t begin = list.size() + 1; begin-- > 0;) {
    if (begin > 0 && list[begin - 1] != ',') continue;
    for (std::size_t end = begin; end <= std::min(begin + longest, list.size()); ++end) {
      if (readings[end + 1] == 0 || !known.contains(list.substr(begin, end - begin))) continue;
      readings[begin] = std::min(readings[begin] + readings[end + 1], 2);
      name_end[begin] = end;
    }
  }
  require(readings[0] < 2, "the list of columns ", quote(list), " is ambiguous; name each with --column");
  if (readings[0] == 0) return absl::StrSplit(list, ',', absl::SkipEmpty{});
  std::vector<std::string> names;
  for (std::size_t begin = 0; begin <= list.size(); begin = name_end[begin] + 1) {
    names.emplace_back(list.substr(begin, name_end[begin] - begin));
  }
  return names;
}

}  // namespace

std::vector<std::string> names_in(std::vector<column_flag> const& flags, std::vector<std::string> const& file_names) {
  std::set<std::string_view> const known{file_names.begin(), file_names.end()};
  std::size_t longest = 0;
  for (std::string_view const name : known) longest = std::max(longest, name.size());
  std::vector<std::string> names;
  for (auto const& [text, is_list] : flags) {
    auto const more = is_list ? split(text, known, longest) : std::vector{text};
    require(!more.empty(), "there is no column ", quote(text));
    names.insert(names.end(), more.begin(), more.end());
  }
  return names;
}

}  // namespace formats
