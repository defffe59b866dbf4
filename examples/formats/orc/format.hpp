// SPDX-License-Identifier: Apache-2.0
//
// What the ORC specification fixes, for the reader and the writer: its numbers, and the streams of each type.
#pragma once

#include "common/codec.hpp"
#include "common/schema.hpp"

#include <array>

namespace formats::orc {

enum class type_kind : uint32_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  string,
  binary,
  timestamp,
  list,
  map,
  structure,
  tagged_union,
  decimal,
  date,
  varchar,
  fixed_char,
  instant,
};

enum class stream_kind : uint32_t { present, data, length, dictionary_data, secondary = 5, row_index };

enum class encoding_kind : uint32_t { direct, dictionary, direct_v2, dictionary_v2 };

enum class calendar_kind : uint32_t { unknown, hybrid, proleptic };

struct compression_kind {
  uint32_t number;
  codec kind;
};
inline constexpr std::array<compression_kind, 6> compression_kinds{
    {{0, codec::none}, {1, codec::deflate}, {2, codec::snappy}, {4, codec::lz4}, {5, codec::zstd}, {6, codec::brotli}}};
inline constexpr uint32_t lzo_number = 3;

/// A compressed stream is a series of blocks. Each starts with twice its size, plus one if it is stored as it is.
inline constexpr int64_t block_header_size = 3;
inline constexpr int64_t largest_block_size = int64_t{1} << 23;

/// How a stream holds its values. Bits are packed into bytes, and those are encoded like any bytes.
enum class coding : uint8_t { raw, bits, bytes, unsigned_runs, signed_runs };

/// In the row index, a stream's byte position is followed by the values to skip there, and then by the bits.
constexpr int skips_in_position(coding how) { return how == coding::raw ? 0 : how == coding::bits ? 2 : 1; }

struct stream_layout {
  stream_kind kind;
  coding how;
};

inline constexpr stream_layout present_layout{stream_kind::present, coding::bits};

struct stream_list {
  int size = 0;
  stream_layout items[2] = {};

  BITSPAN_HOST_DEVICE constexpr stream_layout const* begin() const { return items; }
  BITSPAN_HOST_DEVICE constexpr stream_layout const* end() const { return items + size; }
};

/// The streams that follow PRESENT, in the order of their positions in the row index. A dictionary's own two
/// streams have no positions and are not listed.
BITSPAN_HOST_DEVICE constexpr stream_list value_streams(type_kind type, bool has_dictionary) {
  constexpr auto data = stream_kind::data;
  constexpr auto length = stream_kind::length;
  constexpr auto secondary = stream_kind::secondary;
  switch (type) {
    case type_kind::structure: return {};
    case type_kind::boolean: return {1, {{data, coding::bits}}};
    case type_kind::int8: return {1, {{data, coding::bytes}}};
    case type_kind::float32:
    case type_kind::float64: return {1, {{data, coding::raw}}};
    case type_kind::decimal: return {2, {{data, coding::raw}, {secondary, coding::signed_runs}}};
    case type_kind::timestamp:
    case type_kind::instant: return {2, {{data, coding::signed_runs}, {secondary, coding::unsigned_runs}}};
    case type_kind::list:
    case type_kind::map: return {1, {{length, coding::unsigned_runs}}};
    case type_kind::string:
    case type_kind::binary:
      if (has_dictionary) return {1, {{data, coding::unsigned_runs}}};
      return {2, {{data, coding::raw}, {length, coding::unsigned_runs}}};
    default: return {1, {{data, coding::signed_runs}}};
  }
}

/// The other types have one encoding, whatever a stripe's footer says.
constexpr bool has_integer_runs(type_kind type) {
  for (stream_layout const stream : value_streams(type, false)) {
    if (stream.how >= coding::unsigned_runs) return true;
  }
  return false;
}

/// The type that a column is written as. Those that ORC lacks widen to the next that holds all their values.
constexpr type_kind kind_of(data_type type) {
  switch (type.id) {
    case type_id::boolean: return type_kind::boolean;
    case type_id::null:
    case type_id::int8: return type_kind::int8;
    case type_id::uint8:
    case type_id::int16: return type_kind::int16;
    case type_id::uint16:
    case type_id::int32: return type_kind::int32;
    case type_id::uint32:
    case type_id::int64: return type_kind::int64;
    case type_id::time: return type.width() == 4 ? type_kind::int32 : type_kind::int64;
    case type_id::float16:
    case type_id::float32: return type_kind::float32;
    case type_id::float64: return type_kind::float64;
    case type_id::uint64:
    case type_id::decimal: return type_kind::decimal;
    case type_id::date: return type_kind::date;
    case type_id::timestamp:
    case type_id::wide_timestamp: return type.utc ? type_kind::instant : type_kind::timestamp;
    case type_id::string: return type_kind::string;
    case type_id::binary:
    case type_id::fixed_binary: return type_kind::binary;
    case type_id::list: return type_kind::list;
    case type_id::map: return type_kind::map;
    default: return type_kind::structure;
  }
}

// ---- Run-length encodings

inline constexpr int shortest_repeat = 3;
inline constexpr int longest_run = 512;  // Of integers, in version 2.

/// The top two bits of a version 2 run.
enum class run_kind : uint8_t { short_repeat, direct, patched_base, delta };

/// A five-bit code names 1 to 24, 26, 28, 30, 32, 40, 48, 56 or 64 bits.
BITSPAN_HOST_DEVICE constexpr int width_of_code(int code) {
  return code < 24 ? code + 1 : code < 28 ? 2 * code - 22 : 8 * code - 184;
}

/// The code of the narrowest width that holds `bits`.
BITSPAN_HOST_DEVICE constexpr int code_of_width(int bits) {
  return bits <= 24 ? larger(bits, 1) - 1 : bits <= 32 ? (bits + 23) / 2 : (bits + 191) / 8;
}

BITSPAN_HOST_DEVICE constexpr int coded_width(int bits) { return width_of_code(code_of_width(bits)); }

}  // namespace formats::orc
