// SPDX-License-Identifier: Apache-2.0
//
// Several stripes, laid out for the kernels. A chunk is one column of one stripe, and has a few streams. A segment is
// one row group's part of a stream: runs start afresh in each, so all segments can be encoded at once.
#pragma once

#include "common/dictionary.hpp"
#include "common/statistics.hpp"
#include "orc/format.hpp"

namespace formats::orc {

inline constexpr int64_t index_stride = 10'000;
inline constexpr int64_t written_block_size = 64 << 10;

/// What a stream takes from each valid row of its column.
enum class content : uint8_t {
  mask,      // Nothing: it holds the bits of a mask.
  verbatim,  // Nothing: the column's data is the stream already.
  integers,  // `integer_at`, which is the length of a string or a list.
  indices,   // The rank of its entry in the sorted dictionary.
  reals,
  characters,
  decimals,
  scales,
  seconds,
  nanos,
};

struct stream_plan {
  stream_layout layout;
  content what;
  column rows;
  mask_view bits;  // Those of `bits` that `kept` selects are the stream.
  mask_view kept;
  span<int64_t const> entry_ranks;
  bool indexed = true;
  int64_t first_segment = 0;
  int64_t segments = 0;
};

struct segment {
  int64_t stream;
  int64_t begin;  // Rows; or bits of a mask; or bytes of a verbatim stream.
  int64_t end;
  int64_t count;      // Of the values or bytes to encode.
  int64_t values_at;  // In the scratch for integers.
  int64_t bytes_at;   // In the scratch for bytes.
  int64_t room;
};

struct row_group_plan {
  statistics values;
  int64_t stored;  // The rows that are not under a null: one PRESENT bit each.
  int64_t inner_begin;
  int64_t inner_end;
};

struct chunk_plan {
  column rows;
  mask_view reached;
  int64_t first_group = 0;
  int64_t groups = 0;
  statistics values;
  int64_t stored = 0;
  dictionary distinct;  // Its entries are sorted, but its indices still count them as they first occur.
  span<int64_t const> entry_ranks;
  int64_t first_stream = 0;
  int64_t stream_end = 0;
};

struct encode_plan {
  std::vector<chunk_plan> chunks;  // Stripe by stripe, in the schema's order.
  std::vector<row_range> ranges;   // Chunk by chunk, like `groups`.
  std::vector<row_group_plan> groups;
  std::vector<stream_plan> streams;
  std::vector<segment> segments;
  int64_t scratch_values = 0;
  int64_t scratch_bytes = 0;
};

/// Chooses the streams and segments of chunks whose statistics and dictionaries are known.
void plan_streams(encode_plan& plan);

/// Every stream, end to end.
struct encoded_streams {
  buffer<uint8_t> bytes;
  std::vector<int64_t> stream_starts;              // In `bytes`, and then the end.
  std::vector<int64_t> plain_sizes;                // Of each stream before compression.
  std::vector<int64_t> segment_starts;             // Each in its stream, before compression.
  std::vector<std::vector<int64_t>> block_starts;  // Of each compressed stream's blocks in it, and then its end.
};

}  // namespace formats::orc
