// SPDX-License-Identifier: Apache-2.0
//
// The constants of parquet.thrift and of Thrift's compact protocol, for the reader and the writer.
#pragma once

#include "common/base.hpp"

#include <string_view>

namespace formats::parquet {

inline constexpr std::string_view magic = "PAR1";
inline constexpr std::string_view encrypted_magic = "PARE";

// Our limits, not the format's. Nulls count as values here: a run of any length takes only a few bytes.
inline constexpr int64_t max_footer_size = int64_t{512} << 20;
inline constexpr int32_t max_page_values = 1 << 28;
inline constexpr int64_t most_category_bytes = int64_t{1} << 30;

/// INT96 is nanoseconds into a day, then that day's Julian number.
inline constexpr int64_t julian_day_of_1970 = 2'440'588;

/// Of the length before a PLAIN string, and before the runs of V1 levels.
inline constexpr int64_t length_size = 4;

enum class physical_type : int32_t { boolean, int32, int64, int96, float32, float64, byte_array, fixed_byte_array };

enum class repetition : int32_t { required, optional, repeated };

enum class page_type : int32_t { data_v1, index, dictionary, data_v2 };

enum class compression : int32_t { none, snappy, gzip, lzo, brotli, hadoop_lz4, zstd, raw_lz4 };

enum class encoding : int32_t {
  plain = 0,
  plain_dictionary = 2,
  rle = 3,
  bit_packed = 4,
  delta_binary_packed = 5,
  delta_length_byte_array = 6,
  delta_byte_array = 7,
  dictionary = 8,
  byte_stream_split = 9,
};

/// The members of the LogicalType union that change how values are read, or that have an order.
enum class logical_type : int32_t {
  none = 0,
  string = 1,
  map = 2,
  list = 3,
  enumeration = 4,
  decimal = 5,
  date = 6,
  time = 7,
  timestamp = 8,
  integer = 10,
  null = 11,
  json = 12,
  bson = 13,
  uuid = 14,
  float16 = 15,
  other = 16,  // Any member from this one on.
};

/// The annotations that came before LogicalType.
enum class converted_type : int32_t {
  none = -1,
  utf8 = 0,
  map = 1,
  map_key_value = 2,
  list = 3,
  enumeration = 4,
  decimal = 5,
  date = 6,
  time_millis = 7,
  time_micros = 8,
  timestamp_millis = 9,
  timestamp_micros = 10,
  uint8 = 11,  // Then 16, 32 and 64 bits.
  uint64 = 14,
  int8 = 15,  // Likewise.
  int64 = 18,
  json = 19,
  bson = 20,
};

enum class thrift_type : uint8_t { stop, yes, no, i8, i16, i32, i64, float64, binary, list, set, map, structure, uuid };

/// The bytes of a PLAIN value, or 0 for bits and for values that vary in size.
constexpr int32_t plain_width(physical_type type, int32_t fixed_length) {
  switch (type) {
    case physical_type::int32:
    case physical_type::float32: return 4;
    case physical_type::int64:
    case physical_type::float64: return 8;
    case physical_type::int96: return 12;
    case physical_type::fixed_byte_array: return fixed_length;
    default: return 0;
  }
}

/// The bits that hold any number up to `largest`.
BITSPAN_HOST_DEVICE constexpr int bit_width(uint32_t largest) { return bitspan::highest_set_bit(largest) + 1; }

}  // namespace formats::parquet
