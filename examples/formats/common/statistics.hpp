// SPDX-License-Identifier: Apache-2.0
//
// Counts, bounds and sums over ranges of rows, for either format's metadata.
#pragma once

#include "common/side.hpp"
#include "common/values.hpp"

#include <string>

namespace formats {

/// Rows [begin, end) of one column of a list.
struct row_range {
  int64_t column = 0;
  int64_t begin = 0;
  int64_t end = 0;
};

/// The bounds mean something only if `valid > nans`.
struct statistics {
  /// A bound of more bytes is cut to one byte more than this, and so is no longer a value of the column.
  static constexpr int64_t longest_text = 1024;

  int64_t rows = 0;
  int64_t valid = 0;
  int64_t nans = 0;
  int128_t min = 0;  // Of `integer_at`, but not for bytes.
  int128_t max = 0;
  int128_t sum = 0;     // Of `integer_at`, so the total length of bytes. A sum of decimals may have wrapped.
  double real_min = 0;  // Without the NaNs. Either zero may stand for both.
  double real_max = 0;
  double real_sum = 0;   // With the NaNs.
  std::string text_min;  // In the order of unsigned bytes.
  std::string text_max;

  /// Becomes the statistics of both ranges.
  void merge(statistics const& other);
};

inline namespace SIDE {

struct context;

/// One launch for all the ranges, with a block for each.
std::vector<statistics> compute_statistics(context& ctx, std::vector<column> const& columns,
                                           std::vector<row_range> const& ranges);

}  // namespace SIDE
}  // namespace formats
