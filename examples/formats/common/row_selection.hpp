// SPDX-License-Identifier: Apache-2.0
//
// The rows of a file that a reader is asked for: a range, and perhaps a mask over it.
#pragma once

#include "common/chunked.hpp"

namespace formats {

/// Rows are numbered as in the file.
class row_selection {
 public:
  /// Throws std::invalid_argument for a negative range, a limit under one byte, or a mask of another size.
  row_selection(read_options const& options, int64_t file_rows) : first_{smaller(options.first_row, file_rows)} {
    if (options.first_row < 0 || options.row_count < 0 || options.output_limit < 1 || options.input_limit < 1) {
      throw std::invalid_argument{"a row range cannot be negative, and a limit is at least one byte"};
    }
    int64_t const rows = smaller(options.row_count, file_rows - first_);
    wanted_ = options.row_mask.value_or(mask_view::absent(rows));
    if (wanted_.size() != rows) {
      throw std::invalid_argument{"the row mask has " + std::to_string(wanted_.size()) + " bits for " +
                                  std::to_string(rows) + " rows"};
    }
    // Trimmed once, so that no later search goes through the unwanted rows at either end.
    wanted_ = wanted_.slice(0, find_last(bitspan::host, wanted_).value_or(-1) + 1);
    int64_t const skipped = find_first(bitspan::host, wanted_).value_or(0);
    wanted_ = wanted_.slice(skipped, wanted_.size());
    first_ += skipped;
    size_ = count(bitspan::host, wanted_);
  }

  /// How many are wanted.
  int64_t size() const { return size_; }
  /// One past the last of them.
  int64_t end() const { return first_ + wanted_.size(); }

  /// The first wanted row from `row` on, or the end.
  int64_t next(int64_t row) const {
    mask_view const rest = bits(row, end());
    return end() - rest.size() + find_first(bitspan::host, rest).value_or(rest.size());
  }

  bool wants_any(int64_t begin, int64_t end) const { return any(bitspan::host, bits(begin, end)); }

  /// Of the rows [begin, end) that lie between the first and the last wanted row.
  mask_view bits(int64_t begin, int64_t end) const {
    auto const place = [&](int64_t row) { return smaller(larger(row - first_, 0), wanted_.size()); };
    return wanted_.slice(place(begin), place(end));
  }

 private:
  int64_t first_;
  int64_t size_ = 0;
  mask_view wanted_;
};

}  // namespace formats
