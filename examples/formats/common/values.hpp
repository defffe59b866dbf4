// SPDX-License-Identifier: Apache-2.0
//
// One row of a column as a number, whatever its type.
#pragma once

#include "common/table.hpp"

#include <cuda/std/bit>

namespace formats {

inline constexpr int64_t nanos_per_second = 1'000'000'000;

/// For `exponent` in [0, 38].
BITSPAN_HOST_DEVICE constexpr int128_t power_of_ten(int64_t exponent) {
  int128_t power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

BITSPAN_HOST_DEVICE constexpr int128_t wrapping_add(int128_t a, int128_t b) {
  return static_cast<int128_t>(static_cast<uint128_t>(a) + static_cast<uint128_t>(b));
}

/// Rounds towards minus infinity. `step` is positive.
template <class Integer>
BITSPAN_HOST_DEVICE constexpr Integer divide_down(Integer value, int64_t step) {
  return value / step - (value % step < 0 ? 1 : 0);
}

/// Exact, infinities and the payload of a NaN included.
BITSPAN_HOST_DEVICE inline float half_to_float(std::uint16_t half) {
  uint32_t const sign = (half & 0x8000U) << 16;
  uint32_t const exponent = half >> 10 & 0x1FU;
  uint32_t const fraction = half & 0x3FFU;
  uint32_t const magnitude = exponent == 0 ? cuda::std::bit_cast<uint32_t>(static_cast<float>(fraction) * 0x1p-24F)
                                           : (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
  return cuda::std::bit_cast<float>(sign | magnitude);
}

BITSPAN_HOST_DEVICE constexpr bool is_real(data_type type) {
  return type.id == type_id::float16 || type.id == type_id::float32 || type.id == type_id::float64;
}

BITSPAN_HOST_DEVICE constexpr bool is_bytes(data_type type) {
  return type.is_text() || type.id == type_id::fixed_binary;
}

BITSPAN_HOST_DEVICE inline double real_at(column const& rows, int64_t row) {
  if (rows.type.id == type_id::float64) return rows.values<double>()[row];
  if (rows.type.id == type_id::float32) return rows.values<float>()[row];
  return half_to_float(rows.values<std::uint16_t>()[row]);
}

BITSPAN_HOST_DEVICE inline wide_time time_at(column const& rows, int64_t row) {
  if (rows.type.id == type_id::wide_timestamp) return rows.values<wide_time>()[row];
  int64_t const ticks = rows.values<int64_t>()[row];
  int64_t const per_second = units_per_second(rows.type.unit);
  int64_t const rest = ticks % per_second;
  return {divide_down(ticks, per_second), (rest < 0 ? rest + per_second : rest) * (nanos_per_second / per_second)};
}

/// A boolean is 0 or 1, a decimal is unscaled, a wide timestamp is in nanoseconds, and bytes, lists and maps give
/// their lengths. A struct gives 0.
BITSPAN_HOST_DEVICE inline int128_t integer_at(column const& rows, int64_t row) {
  switch (rows.type.id) {
    case type_id::boolean: return rows.booleans[row] ? 1 : 0;
    case type_id::int8: return rows.values<std::int8_t>()[row];
    case type_id::int16: return rows.values<std::int16_t>()[row];
    case type_id::uint8: return rows.values<uint8_t>()[row];
    case type_id::uint16: return rows.values<std::uint16_t>()[row];
    case type_id::uint32: return rows.values<uint32_t>()[row];
    case type_id::uint64: return rows.values<uint64_t>()[row];
    case type_id::decimal: return rows.values<int128_t>()[row];
    case type_id::fixed_binary: return rows.type.length;
    case type_id::int32:
    case type_id::date: return rows.values<int32_t>()[row];
    case type_id::int64:
    case type_id::timestamp: return rows.values<int64_t>()[row];
    case type_id::time: return rows.type.width() == 4 ? rows.values<int32_t>()[row] : rows.values<int64_t>()[row];
    case type_id::wide_timestamp: {
      wide_time const time = rows.values<wide_time>()[row];
      return int128_t{time.seconds} * nanos_per_second + time.nanos;
    }
    default: return rows.type.has_offsets() ? rows.offsets[row + 1] - rows.offsets[row] : 0;
  }
}

/// Calls `use(value_at)`, where `value_at(row)` is `integer_at`. The commonest types get one of their own, which has
/// no switch and gives 64 bits.
template <class Use>
BITSPAN_HOST_DEVICE void with_integers(column const& rows, Use const& use) {
  type_id const id = rows.type.id;
  if (id == type_id::int32 || id == type_id::date) {
    use([values = rows.values<int32_t>()](int64_t row) -> int64_t { return values[row]; });
  } else if (id == type_id::int64 || id == type_id::timestamp) {
    use([values = rows.values<int64_t>()](int64_t row) { return values[row]; });
  } else if (rows.type.has_offsets()) {
    use([offsets = rows.offsets](int64_t row) { return offsets[row + 1] - offsets[row]; });
  } else {
    use([&](int64_t row) { return integer_at(rows, row); });
  }
}

}  // namespace formats
