// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/page_queue.hpp"

namespace formats::parquet {
namespace {

template <class T>
void drop_front(std::vector<T>& all, int64_t count) {
  all.erase(all.begin(), all.begin() + count);
}

}  // namespace

void page_queue::append(std::vector<page_header> chunk, row_group const& group) {
  if (front_ * 2 > std::ssize(pages_)) {
    drop_front(pages_, front_);
    drop_front(costs_, front_);
    drop_front(estimates_, front_);
    front_ = 0;
  }
  int64_t levels = 0;
  for (page_header const& page : chunk) levels += page.count;

  int64_t const first = estimates_.back();
  int128_t seen = 0;
  for (page_header& page : chunk) {
    seen += page.count;
    auto const share = static_cast<int64_t>(seen * group.rows / std::max<int64_t>(levels, 1));
    estimates_.push_back(page.rows >= 0 ? estimates_.back() + page.rows : first + share);
    bool const pays = page.dictionary && (pages_.empty() || pages_.back().dictionary != page.dictionary);
    int64_t const size = working_size(page, *leaf_) + (pays ? working_size(*page.dictionary, *leaf_) : 0);
    costs_.push_back(costs_.back() + size);
    pages_.push_back(std::move(page));
  }
}

/// Of the first page's dictionary, if an earlier page carries that cost.
int64_t page_queue::dictionary_cost() const {
  if (pages().empty() || !pages().front().dictionary) return 0;
  page_header const& page = pages().front();
  bool const pays = costs_[front_ + 1] - costs_[front_] > working_size(page, *leaf_);
  return pays ? 0 : working_size(*page.dictionary, *leaf_);
}

int64_t page_queue::cost(int64_t count) const { return costs_.at(front_ + count) - costs_[front_] + dictionary_cost(); }

int64_t page_queue::pages_to_reach(int64_t row) const {
  auto const ends = view_of(estimates_).subspan(front_ + 1);
  int64_t const error = estimates_[front_] - first_row_;
  // An estimate can put the row past every page. The search then finds nothing, which means the last page.
  int64_t const last = bitspan::lower_bound(ends, row + error).value_or(ends.ssize() - 1);
  return std::min(std::max(last + 1, fewest_), ends.ssize());
}

void page_queue::learn(std::vector<int64_t> const& rows) {
  ends_.clear();
  for (int64_t const end : view_of(rows).subspan(1)) ends_.push_back(first_row_ + end);
}

/// A list's last row may go on in the next page.
int64_t page_queue::complete_rows_through(int64_t page) const {
  return ends_[page] - (is_flat() || pages()[page].ends_chunk ? 0 : 1);
}

int64_t page_queue::page_end_after(int64_t row) const {
  auto const page = bitspan::upper_bound(ends_, row);
  return page ? ends_[page.value()] : unlimited;
}

void page_queue::drop_before(int64_t row) {
  if (!ends_.empty()) {
    int64_t const known = std::ssize(ends_);
    int64_t const done = bitspan::upper_bound(ends_, row).value_or(known);
    int64_t last = done;
    while (last < known && complete_rows_through(last) <= row) ++last;
    held_ = known - done;
    // Pages that did not finish the row come again with more. Doubling keeps a row of many pages linear.
    fewest_ = last < known ? last + 1 - done : std::max(held_ + 1, held_ * 2 - 1);
    if (done > 0) first_row_ = ends_[done - 1];
    front_ += done;
    ends_.clear();
  }
  while (!pages().empty() && pages().front().rows >= 0 && first_row_ + pages().front().rows <= row) {
    first_row_ += pages().front().rows;
    ++front_;
  }
}

}  // namespace formats::parquet
