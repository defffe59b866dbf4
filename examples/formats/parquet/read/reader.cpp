// SPDX-License-Identifier: Apache-2.0
//
// The chunked reader. The input limit cuts the file into passes, and the output limit cuts a pass into chunks.
#include "common/error.hpp"
#include "common/filter.hpp"
#include "parquet/parquet.hpp"
#include "parquet/read/categories.hpp"
#include "parquet/read/outputs.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// Below this output limit, a chunk runs on to the end of a page, so that tiny limits do not cost a chunk a row.
constexpr int64_t small_chunk = 1 << 20;

class chunked_reader final : public reader {
 public:
  chunked_reader(memory& space, source const& file, read_options const& options)
      : ctx_{space},
        file_{file},
        metadata_{read_footer(file)},
        layout_{layout_of(metadata_, options.columns)},
        wanted_{options, metadata_.rows},
        output_limit_{std::min(options.output_limit, memory_ceiling(file.size()))},
        planner_{file, metadata_, layout_, wanted_, options.input_limit},
        next_{.row = wanted_.next(0)} {
    read_categories(file, metadata_, layout_);
    if (wanted_.size() < metadata_.rows) note_row_selection(layout_.fields.notes());
  }

  schema const& fields() const override { return layout_.fields; }
  int64_t rows() const override { return wanted_.size(); }
  bool has_next() const override { return next_.row < wanted_.end(); }

  table read_chunk() override {
    if (!has_next()) throw std::invalid_argument{"there is no next chunk"};
    if (failed_) throw std::invalid_argument{"the reader has already failed"};
    failed_ = true;
    while (pass_end_ <= next_.row) begin_pass();
    row_bounds end = choose_end();
    table rows = decode_chunk(ctx_, *pass_, next_, end);
    rows = keep_rows(ctx_, layout_.fields, rows, wanted_.bits(next_.row, end.row));
    if (int64_t const row = wanted_.next(end.row); row >= pass_end_) {
      next_ = {.row = row};
      pass_.reset();
    } else {
      next_ = row == end.row ? std::move(end) : find_bounds(ctx_, *pass_, planner_, row);
    }
    failed_ = false;
    return rows;
  }

 private:
  void begin_pass() {
    pass_.reset();
    pass_plan const plan = planner_.plan(next_.row);
    pass_ = std::make_unique<pass>(ctx_, layout_, memory_ceiling(file_.size()));
    load_pages(ctx_, file_, plan, *pass_);
    unpack_levels(ctx_, *pass_);
    pass_end_ = planner_.learn(pass_->page_rows());
    unpack_values(ctx_, *pass_);
    if (pass_end_ > next_.row) next_ = find_bounds(ctx_, *pass_, planner_, next_.row);
  }

  row_bounds choose_end() {
    row_bounds end = end_of_chunk(ctx_, *pass_, planner_, next_, pass_end_, output_limit_);
    int64_t const page_end = std::min(planner_.page_end_after(next_.row), pass_end_);
    if (output_limit_ < small_chunk && end.row < page_end) {
      end = end_of_chunk(ctx_, *pass_, planner_, next_, page_end, small_chunk);
    }
    require_below_ceiling("one row claims", output_size(*pass_, next_, end), pass_->ceiling);
    return end;
  }

  context ctx_;
  source const& file_;
  footer metadata_;
  file_layout layout_;
  row_selection wanted_;
  int64_t output_limit_;
  planner planner_;
  std::unique_ptr<pass> pass_;
  int64_t pass_end_ = 0;
  row_bounds next_;  // Its sums are for the current pass.
  bool failed_ = false;
};

}  // namespace

std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options) {
  return std::make_unique<chunked_reader>(space, file, options);
}

}  // namespace formats::parquet::inline SIDE
