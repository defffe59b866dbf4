// SPDX-License-Identifier: Apache-2.0
//
// What the readers and writers throw for a file or a value that they cannot take.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace formats {

/// Bad, unsupported or unwritable data. A caller's mistake is a std::invalid_argument instead.
class format_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a format_error whose message is the parts, joined.
template <class... Parts>
[[noreturn]] void fail(Parts const&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw format_error{message.str()};
}

template <class... Parts>
void require(bool condition, Parts const&... parts) {
  if (!condition) fail(parts...);
}

/// Text from a file, fit for a message: in quotes, cut to a sane length, with control characters escaped.
std::string quote(std::string_view text);

}  // namespace formats
