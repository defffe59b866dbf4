// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/planner.hpp"

#include "common/error.hpp"
#include "common/threads.hpp"
#include "parquet/read/page_rows.hpp"

namespace formats::parquet {

planner::planner(source const& file, footer const& metadata, file_layout const& layout, row_selection const& wanted,
                 int64_t input_limit)
    : file_{file},
      metadata_{metadata},
      layout_{layout},
      wanted_{wanted},
      limit_{std::min(input_limit, memory_ceiling(file.size()))} {}

/// Starts anew at the row group of `row`, which is past all that are queued.
void planner::skip_row_groups(int64_t row) {
  for (; metadata_.row_groups[next_group_].rows <= row - queued_rows_; ++next_group_) {
    queued_rows_ += metadata_.row_groups[next_group_].rows;
  }
  queues_.clear();
  for (leaf_layout const& leaf : layout_.leaves) queues_.emplace_back(leaf, queued_rows_);
}

/// Reads page headers for the row group of `row`, and for as many more as the limit might have room for.
void planner::queue_row_groups(int64_t row) {
  int64_t room = limit_;
  for (page_queue const& queue : queues_) room -= queue.cost(queue.pages().ssize());

  std::vector<int32_t> groups;
  for (; queued_rows_ < wanted_.end() && (queued_rows_ <= row || room > 0); ++next_group_) {
    row_group const& group = metadata_.row_groups[next_group_];
    if (group.rows == 0) continue;
    if (!wanted_.wants_any(queued_rows_, queued_rows_ + group.rows)) break;
    groups.push_back(next_group_);
    queued_rows_ += group.rows;
    for (leaf_layout const& leaf : layout_.leaves) {
      if (room > 0) room -= std::clamp<int64_t>(group.chunks[leaf.chunk].uncompressed_size, 1, room);
    }
  }

  int64_t const leaves = std::ssize(queues_);
  std::vector<std::vector<page_header>> chunks(groups.size() * leaves);
  parallel_for(std::ssize(chunks), [&](int64_t i) {
    chunks[i] = read_page_headers(file_, metadata_, layout_, i % leaves, groups[i / leaves]);
    if (queues_[i % leaves].is_flat() || wanted_.size() == metadata_.rows) return;
    row_group const& group = metadata_.row_groups[groups[i / leaves]];
    state_page_rows(file_, group.chunks[layout_.leaves[i % leaves].chunk], group.rows, view_of(chunks[i]));
  });
  parallel_for(groups.empty() ? 0 : leaves, [&](int64_t leaf) {
    for (int64_t i = 0; i < std::ssize(groups); ++i) {
      queues_[leaf].append(std::move(chunks[i * leaves + leaf]), metadata_.row_groups[groups[i]]);
    }
  });
}

int64_t planner::cost_to_reach(int64_t row) const {
  int64_t cost = 0;
  for (page_queue const& queue : queues_) cost += queue.cost(queue.pages_to_reach(row));
  return cost;
}

/// Where the first such page after `row` begins, or `end`.
int64_t planner::first_unwanted_page(int64_t row, int64_t end) const {
  for (page_queue const& queue : queues_) {
    int64_t begin = queue.first_row();
    for (page_header const& page : queue.pages()) {
      if (page.rows < 0 || begin >= end) break;
      if (begin > row && page.rows > 0 && !wanted_.wants_any(begin, begin + page.rows)) end = begin;
      begin += page.rows;
    }
  }
  return end;
}

pass_plan planner::plan(int64_t row) {
  if (queued_rows_ <= row) skip_row_groups(row);
  for (page_queue& queue : queues_) queue.drop_before(row);
  queue_row_groups(row);
  int64_t repeated = 0;
  for (page_queue& queue : queues_) {
    queue.drop_before(row);
    repeated += queue.repeated_cost();
  }

  int64_t const least = cost_to_reach(0);
  int64_t const ceiling = memory_ceiling(file_.size());

  // Where one page of each leaf breaks the limit, a pass takes as much that is new as it repeats, or a large page
  // would be unpacked again for each small one beside it.
  int64_t const budget = least <= limit_ ? limit_ : std::min(least + repeated, ceiling);

  int64_t fits = 0;
  int64_t most = std::min(wanted_.end(), queued_rows_);
  if (cost_to_reach(most) <= budget) fits = most;
  while (fits < most) {
    int64_t const middle = most - (most - fits) / 2;
    if (cost_to_reach(middle) <= budget) {
      fits = middle;
    } else {
      most = middle - 1;
    }
  }
  fits = first_unwanted_page(row, fits);

  pass_plan pages;
  int64_t certain = 0;  // What the pages take even if they hold only nulls.
  for (page_queue const& queue : queues_) {
    leaf_layout const& leaf = layout_.leaves[pages.size()];
    pages.push_back(queue.pages().first(queue.pages_to_reach(fits)));
    if (least <= ceiling) continue;
    for (page_header const& page : pages.back()) {
      certain += working_size(page, leaf, 0) + (page.dictionary ? inflated_size(*page.dictionary) : 0);
    }
  }
  require_below_ceiling("the pages of one pass claim", certain, ceiling);
  return pages;
}

int64_t planner::learn(std::vector<std::vector<int64_t>> const& rows) {
  int64_t complete = wanted_.end();
  for (int64_t leaf = 0; leaf < std::ssize(queues_); ++leaf) {
    page_queue& queue = queues_[leaf];
    for (int64_t i = 1; i < std::ssize(rows[leaf]); ++i) {
      page_header const& page = queue.pages()[i - 1];
      row_group const& group = metadata_.row_groups[page.row_group];
      int64_t const begun = queue.first_row() + rows[leaf][i] - group.first_row;
      if (begun > group.rows || (page.ends_chunk && begun < group.rows)) {
        fail_at(layout_, leaf, page, "its levels do not give the number of rows that the row group has");
      }
      if (page.rows >= 0 && page.rows != rows[leaf][i] - rows[leaf][i - 1]) {
        fail_at(layout_, leaf, page, "its levels do not give the number of rows that the file states for it");
      }
    }
    queue.learn(rows[leaf]);
    complete = std::min(complete, queue.complete_rows());
  }
  return complete;
}

int64_t planner::page_end_after(int64_t row) const {
  int64_t end = wanted_.end();
  for (page_queue const& queue : queues_) end = std::min(end, queue.page_end_after(row));
  return end;
}

}  // namespace formats::parquet
