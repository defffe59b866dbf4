// SPDX-License-Identifier: Apache-2.0
//
// The command line of transcode.
#pragma once

#include "transcode/columns.hpp"
#include "transcode/sides.hpp"

#include <variant>

namespace formats {

struct settings {
  std::string input;
  std::string output;
  std::string on;
  std::optional<std::string> deleted;
  bool no_pool = false;
  std::vector<column_flag> columns;
  read_options reading{.output_limit = 256 << 20, .input_limit = 256 << 20};
  write_options writing;
};

/// By the extension, in any case of letters.
std::optional<file_format> format_named(std::string const& path);

/// The settings, or the exit status once the help or the complaint has been printed.
std::variant<settings, int> parse_flags(int argc, char** argv);

}  // namespace formats
