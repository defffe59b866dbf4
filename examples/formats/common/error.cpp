// SPDX-License-Identifier: Apache-2.0
#include "common/error.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

namespace formats {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  // Bytes past ASCII are escaped too, since UTF-8 has control characters of its own.
  return absl::StrCat("'", absl::CHexEscape(text.substr(0, longest)), text.size() > longest ? "...'" : "'");
}

}  // namespace formats
