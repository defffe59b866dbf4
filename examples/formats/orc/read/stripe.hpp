// SPDX-License-Identifier: Apache-2.0
//
// Where a stripe's streams are, and where each row group starts in them.
#pragma once

#include "common/error.hpp"
#include "orc/read/tail.hpp"

namespace formats::orc {

/// A column's streams by their roles. The first three have positions; `value_streams` says what the two values are.
enum stream_slot : uint8_t { present_slot, first_slot, second_slot, dictionary_data_slot, dictionary_length_slot };
inline constexpr int indexed_slots = 3;
inline constexpr int stream_slots = 5;

struct stream_position {
  int64_t stored = 0;     // The offset in the stream as stored: that of a block, if it is compressed.
  int32_t plain = 0;      // The offset in that block once decompressed.
  std::int16_t skip = 0;  // Values or bytes of the run there that belong to earlier groups.
  std::int16_t bit = 0;
};

struct column_layout {
  bool is_version_2 = false;
  bool has_dictionary = false;
  int64_t dictionary_size = 0;
  std::array<byte_range, stream_slots> streams;                       // Empty if missing.
  std::vector<std::array<stream_position, indexed_slots>> positions;  // For each row group.
};

/// A stripe without a usable row index is one row group.
struct stripe_layout {
  int64_t number = 0;
  int64_t rows = 0;
  int64_t group_rows = 0;
  int64_t groups = 0;
  std::string time_zone;
  std::vector<column_layout> columns;  // For each selected field.
  int64_t stored_size = 0;             // Of their streams.
};

/// Calls `action()`, and adds the column and the stripe to the message of a format_error.
template <class Action>
void in_column(file_tail const& tail, int64_t field, int64_t stripe, Action const& action) {
  try {
    action();
  } catch (format_error const& error) {
    fail("column ", tail.fields.path(field), ", stripe ", stripe, ": ", error.what());
  }
}

stripe_layout read_stripe(source const& file, file_tail const& tail, int64_t number);

/// The part of a stream that holds the row groups [begin, end). It may stop in the middle of a later block.
byte_range needed_range(column_layout const& column, int slot, int64_t begin, int64_t end, block_codec compression);

}  // namespace formats::orc
