// SPDX-License-Identifier: Apache-2.0
#include "common/statistics.hpp"

namespace formats {

void statistics::merge(statistics const& other) {
  if (other.valid > other.nans) {
    bool const first = valid == nans;
    if (first || other.min < min) min = other.min;
    if (first || other.max > max) max = other.max;
    if (first || other.real_min < real_min) real_min = other.real_min;
    if (first || other.real_max > real_max) real_max = other.real_max;
    if (first || other.text_min < text_min) text_min = other.text_min;
    if (first || other.text_max > text_max) text_max = other.text_max;
  }
  rows += other.rows;
  valid += other.valid;
  nans += other.nans;
  sum = wrapping_add(sum, other.sum);
  real_sum += other.real_sum;
}

}  // namespace formats
