// SPDX-License-Identifier: Apache-2.0
//
// One leaf's pages that have not been read to their end, with their cumulative sizes and rows.
#pragma once

#include "parquet/read/page_sizes.hpp"

namespace formats::parquet {

/// Pages count from the front of the queue. Where only the levels of a list's page tell its rows, those are
/// estimates until a pass has unpacked them.
class page_queue {
 public:
  page_queue(leaf_layout const& leaf, int64_t first_row) : leaf_{&leaf}, first_row_{first_row} {}

  void append(std::vector<page_header> chunk, row_group const& group);

  span<page_header const> pages() const { return view_of(pages_).subspan(front_); }
  /// Whether each level is a row.
  bool is_flat() const { return leaf_->top.max_repetition == 0; }
  /// The rows that begin before the first page.
  int64_t first_row() const { return first_row_; }

  /// The working memory of the first `count` pages and their dictionaries.
  int64_t cost(int64_t count) const;
  /// The part of the first pages' cost that the last pass paid too.
  int64_t repeated_cost() const { return held_ > 0 ? cost(held_) : dictionary_cost(); }
  /// How many pages the next pass takes to reach `row`, by estimate. Never so few that it makes no progress.
  int64_t pages_to_reach(int64_t row) const;

  /// A pass has unpacked the first pages, and found `rows[i]` rows to begin in those before page i.
  void learn(std::vector<int64_t> const& rows);
  /// The end of the rows that those pages hold in full.
  int64_t complete_rows() const { return complete_rows_through(std::ssize(ends_) - 1); }
  /// The first end of one of those pages after `row`.
  int64_t page_end_after(int64_t row) const;
  /// Drops the pages that are known to hold nothing from `row` on.
  void drop_before(int64_t row);

 private:
  int64_t complete_rows_through(int64_t page) const;
  int64_t dictionary_cost() const;

  leaf_layout const* leaf_;
  std::vector<page_header> pages_;
  std::vector<int64_t> costs_{0};      // Before each page, and after the last.
  std::vector<int64_t> estimates_{0};  // Of the rows, likewise.
  int64_t front_ = 0;
  int64_t first_row_;
  std::vector<int64_t> ends_;  // The end row of each page of the last pass.
  int64_t held_ = 0;           // The pages of the last pass that are still in the queue.
  int64_t fewest_ = 1;
};

}  // namespace formats::parquet
