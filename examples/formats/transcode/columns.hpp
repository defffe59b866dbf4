// SPDX-License-Identifier: Apache-2.0
//
// A comma in --columns may part two names or belong to one. The file's own names tell which.
#pragma once

#include <string>
#include <vector>

namespace formats {

struct column_flag {
  std::string text;
  bool is_list = false;
};

/// The names that the flags stand for. Throws a format_error for a list that can be read in two ways.
std::vector<std::string> names_in(std::vector<column_flag> const& flags, std::vector<std::string> const& file_names);

}  // namespace formats
