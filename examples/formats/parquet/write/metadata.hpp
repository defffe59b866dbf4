// SPDX-License-Identifier: Apache-2.0
//
// The page headers and the footer of a file being written.
#pragma once

#include "parquet/write/storage.hpp"

namespace formats::parquet {

struct written_page {
  bool is_dictionary = false;
  encoding values = encoding::plain;
  int64_t count = 0;  // Levels, or the entries of a dictionary.
  int64_t size = 0;
  int64_t stored_size = 0;
};

struct written_chunk {
  int32_t field = 0;
  int64_t dictionary_offset = 0;  // Zero without one.
  int64_t data_offset = 0;
  int64_t levels = 0;
  int64_t size = 0;  // With the page headers, as is `stored_size`.
  int64_t stored_size = 0;
  int64_t nulls = 0;  // Levels without a value, so null and empty ancestors count too.
  std::optional<encoded_bounds> bounds;
};

struct written_group {
  int64_t rows = 0;
  std::vector<written_chunk> chunks;
};

void append_page_header(std::vector<uint8_t>& out, written_page const& page);

/// With its size and the magic after it.
std::vector<uint8_t> encode_footer(schema const& fields, std::vector<storage> const& stored, compression codec,
                                   std::vector<written_group> const& groups, key_values const& metadata);

}  // namespace formats::parquet
