// SPDX-License-Identifier: Apache-2.0
//
// Chooses the pages of each pass: as many rows as the input limit has room for, up to a page or a row group of which
// no row is wanted.
#pragma once

#include "common/error.hpp"
#include "common/row_selection.hpp"
#include "parquet/read/page_queue.hpp"

namespace formats::parquet {

/// The most that a pass or a chunk may take, whatever the limits. A small file that needs more is refused.
inline int64_t memory_ceiling(int64_t file_size) { return std::max(int64_t{4} << 30, file_size * 1024); }

inline void require_below_ceiling(std::string_view what_claims, int64_t size, int64_t ceiling) {
  require(size <= ceiling, what_claims, " ", size, " bytes unpacked, over the limit of ", ceiling,
          " for a file of this size");
}

/// For each leaf, one or more consecutive data pages. Valid until the planner plans again.
using pass_plan = std::vector<span<page_header const>>;

class planner {
 public:
  planner(source const& file, footer const& metadata, file_layout const& layout, row_selection const& wanted,
          int64_t input_limit);

  /// The pass that follows the last, once the rows before `row` are done with. That row must be wanted.
  pass_plan plan(int64_t row);

  /// Takes, for each leaf of the plan, the rows that begin before each page and after the last. Returns the end of
  /// the rows that the pass holds in full, which is not past `row` if it only got nearer to them.
  int64_t learn(std::vector<std::vector<int64_t>> const& rows);

  /// The rows that begin before a leaf's pages of this pass.
  int64_t first_row(int64_t leaf) const { return queues_[leaf].first_row(); }
  /// The first end of any leaf's page after `row`.
  int64_t page_end_after(int64_t row) const;

 private:
  void skip_row_groups(int64_t row);
  void queue_row_groups(int64_t row);
  int64_t first_unwanted_page(int64_t row, int64_t end) const;
  int64_t cost_to_reach(int64_t row) const;

  source const& file_;
  footer const& metadata_;
  file_layout const& layout_;
  row_selection const& wanted_;
  int64_t limit_;
  int32_t next_group_ = 0;
  int64_t queued_rows_ = 0;  // The end of the row groups before `next_group_`.
  std::vector<page_queue> queues_;
};

}  // namespace formats::parquet
