// SPDX-License-Identifier: Apache-2.0
//
// The headers of a column chunk's pages. The host reads them, so that a pass can be planned before it loads a byte.
#pragma once

#include "parquet/read/layout.hpp"

#include <memory>

namespace formats::parquet {

inline constexpr int64_t max_page_header_size = 16 << 20;

struct page_header {
  int64_t offset = 0;  // Of the header in the file. The body follows it.
  int32_t header_size = 0;
  int32_t stored_size = -1;
  int32_t size = -1;         // Of the body, uncompressed.
  int32_t count = -1;        // Levels, or the entries of a dictionary.
  int32_t rows = -1;         // That begin in it, if that is known before its levels are.
  int32_t header_rows = -1;  // What a V2 header says of those.
  page_type type = page_type::index;
  compression compressed_by = compression::none;
  encoding values = encoding::plain;
  encoding repetitions = encoding::rle;
  encoding definitions = encoding::rle;
  int32_t repetition_size = 0;  // A V2 page begins with its levels, which are never compressed.
  int32_t definition_size = 0;
  std::optional<uint32_t> checksum;

  int32_t row_group = 0;
  int32_t ordinal = 0;  // Among the chunk's pages.
  bool begins_chunk = false;
  bool ends_chunk = false;
  std::shared_ptr<page_header const> dictionary;  // If the values are indexes into one.

  byte_range body() const { return {offset + header_size, stored_size}; }
  int32_t level_size() const { return repetition_size + definition_size; }
};

/// The data pages that have levels. Their counts add up to the chunk's, and their encodings suit the leaf.
std::vector<page_header> read_page_headers(source const& file, footer const& metadata, file_layout const& layout,
                                           int64_t leaf, int32_t group);

/// Throws a format_error that names the column and the page.
[[noreturn]] void fail_at(file_layout const& layout, int64_t leaf, page_header const& page, std::string_view cause);

}  // namespace formats::parquet
