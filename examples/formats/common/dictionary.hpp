// SPDX-License-Identifier: Apache-2.0
//
// The distinct values of columns, for either format's dictionary encoding.
#pragma once

#include "common/side.hpp"
#include "common/table.hpp"

namespace formats {

/// Any column of text or of a fixed width. Values are equal if their bytes are.
struct dictionary_request {
  column rows;
  int64_t max_entries = unlimited;
  int64_t max_bytes = unlimited;  // Of the entries' values together.
};

struct dictionary {
  bool built = false;           // Not past either limit, nor for 2^30 rows or more.
  column entries;               // Without nulls, in the order in which they first occur.
  span<int32_t const> indices;  // One for each row, unspecified at nulls.
};

struct dictionary_set {
  std::vector<dictionary> dictionaries;  // One for each request.
  table storage;                         // Owns their buffers.
};

inline namespace SIDE {

struct context;

/// Five launches for all the requests together.
dictionary_set build_dictionaries(context& ctx, std::vector<dictionary_request> const& requests);

}  // namespace SIDE
}  // namespace formats
