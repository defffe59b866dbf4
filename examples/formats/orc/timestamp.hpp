// SPDX-License-Identifier: Apache-2.0
//
// A timestamp is two integers: seconds since 2015 began, and nanoseconds without their trailing zeros.
//
// Before 1970, a value with a millisecond or more is stored one second late, and readers take that second off again
// if what they see is still negative. In the last second of 1969 it is not, so there the nanoseconds are negative.
#pragma once

#include "common/values.hpp"

namespace formats::orc {

inline constexpr int64_t start_of_2015 = 1'420'070'400;
inline constexpr int64_t nanos_per_milli = 1'000'000;

struct stored_time {
  int64_t seconds;
  int64_t nanos;  // The low three bits count the zeros that were removed, less one.
};

BITSPAN_HOST_DEVICE constexpr stored_time store_time(wide_time time) {
  if (time.seconds < 0 && time.nanos >= nanos_per_milli) {
    ++time.seconds;
    if (time.seconds == 0) time.nanos -= nanos_per_second;
  }
  int64_t zeros = 0;
  if (time.nanos != 0 && time.nanos % 100 == 0) {
    for (time.nanos /= 100, zeros = 1; zeros < 7 && time.nanos % 10 == 0; ++zeros) time.nanos /= 10;
  }
  return {time.seconds - start_of_2015, time.nanos * 8 + zeros};
}

/// Whether `load_time` can take it.
BITSPAN_HOST_DEVICE constexpr bool is_in_range(stored_time time) {
  int64_t const digits = time.nanos >> 3;
  return time.seconds > -unlimited / 2 && time.seconds < unlimited / 2 && digits > -nanos_per_second &&
         digits < nanos_per_second;
}

/// `epoch` is the instant at which 2015 began for the writer.
BITSPAN_HOST_DEVICE constexpr wide_time load_time(stored_time time, int64_t epoch) {
  int64_t const zeros = time.nanos & 7;
  int64_t const nanos = (time.nanos >> 3) * static_cast<int64_t>(power_of_ten(zeros == 0 ? 0 : zeros + 1));
  int64_t const seconds = time.seconds + epoch;
  int64_t const carry = divide_down(nanos, nanos_per_second);
  return {seconds + carry - (seconds < 0 && nanos >= nanos_per_milli ? 1 : 0), nanos - carry * nanos_per_second};
}

}  // namespace formats::orc
