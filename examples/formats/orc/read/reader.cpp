// SPDX-License-Identifier: Apache-2.0
//
// The chunked ORC reader. The input limit chooses the row groups of a pass, and the output limit the slices of a
// chunk.
#include "common/filter.hpp"
#include "common/metadata.hpp"
#include "common/row_selection.hpp"
#include "orc/orc.hpp"
#include "orc/read/pass.hpp"

#include <algorithm>
#include <map>

namespace formats::orc::SIDE {
namespace {

constexpr int64_t most_pass_units = 1 << 18;  // Each takes a few hundred bytes to describe.

int64_t stored_size(stripe_part const& part, block_codec compression) {
  if (part.end - part.begin == part.stripe->groups) return part.stripe->stored_size;
  int64_t size = 0;
  for (column_layout const& column : part.stripe->columns) {
    for (int slot = 0; slot < stream_slots; ++slot) {
      size += needed_range(column, slot, part.begin, part.end, compression).size;
    }
  }
  return size;
}

class orc_reader : public reader {
 public:
  orc_reader(memory& space, source const& file, read_options const& options)
      : ctx_{space},
        file_{file},
        tail_{read_tail(file, options.columns)},
        output_limit_{options.output_limit},
        input_limit_{options.input_limit},
        wanted_{options, tail_.rows},
        next_row_{wanted_.next(0)},
        end_row_{wanted_.end()} {
    if (wanted_.size() < tail_.rows) note_row_selection(tail_.fields.notes());
    stripe_starts_.push_back(0);
    for (stripe_extent const& stripe : tail_.stripes) stripe_starts_.push_back(stripe_starts_.back() + stripe.rows);
  }

  schema const& fields() const override { return tail_.fields; }
  int64_t rows() const override { return wanted_.size(); }
  bool has_next() const override { return next_row_ < end_row_; }

  table read_chunk() override {
    if (!has_next()) throw std::invalid_argument{"there are no more chunks"};
    if (pass_.slices.empty()) start_pass();
    int64_t const end = chunk_end();
    table chunk = decode_slices(ctx_, tail_.fields, pass_, next_slice_, end);
    int64_t const skipped = next_row_ - pass_.slices[next_slice_].first_row;
    int64_t const taken = smaller(chunk.rows() - skipped, end_row_ - next_row_);
    if (taken < chunk.rows()) chunk = slice(tail_.fields, chunk, skipped, skipped + taken);
    chunk = keep_rows(ctx_, tail_.fields, chunk, wanted_.bits(next_row_, next_row_ + taken));
    next_row_ = wanted_.next(next_row_ + taken);
    seek_slice(end);
    if (next_slice_ == pass_.view.slices || !has_next()) pass_ = {};
    return chunk;
  }

 private:
  /// To the slice of the next row, from `first` on, or to the end of the pass.
  void seek_slice(int64_t first) {
    auto const is_done = [&](slice_origin const& slice) { return slice.first_row + slice.rows <= next_row_; };
    next_slice_ = std::find_if_not(pass_.slices.begin() + first, pass_.slices.end(), is_done) - pass_.slices.begin();
  }

  /// The cores read the footers and indexes of a pass's worth of stripes together, from stripe `first` on.
  void read_layouts(int64_t first) {
    int64_t count = 1;
    for (int64_t room = input_limit_; count < most_pass_units / tail_.fields.size(); ++count) {
      room -= tail_.stripes[first + count - 1].streams_size;
      if (room < 0 || stripe_starts_[first + count] >= end_row_) break;
    }
    std::vector<std::shared_ptr<stripe_layout const>> found(count);
    parallel_for(count, [&](int64_t i) {
      if (wanted_.wants_any(stripe_starts_[first + i], stripe_starts_[first + i + 1]))
        found[i] = std::make_shared<stripe_layout>(read_stripe(file_, tail_, first + i));
    });
    for (int64_t i = 0; i < count; ++i) layouts_[first + i] = std::move(found[i]);
  }

  /// The row group that holds a row of the file.
  stripe_part group_at(int64_t row) {
    int64_t const number = bitspan::find_segment(stripe_starts_, row).value();
    if (!layouts_.contains(number)) read_layouts(number);
    auto const& stripe = layouts_.at(number);
    int64_t const group = (row - stripe_starts_[number]) / stripe->group_rows;
    return {stripe, group, group + 1};
  }

  /// At least one row group, and as many more as are stored in `budget` bytes, up to one that has no wanted row.
  std::vector<stripe_part> choose_groups(int64_t budget) {
    std::vector<stripe_part> parts;
    int64_t groups_left = larger(most_pass_units / tail_.fields.size(), 1);
    for (int64_t row = next_row_; row < end_row_ && groups_left > 0;) {
      stripe_part part = group_at(wanted_.next(row));
      int64_t const number = part.stripe->number;
      auto const start_of = [&](int64_t group) { return stripe_starts_[number] + group * part.stripe->group_rows; };
      int64_t const wanted_rows = smaller(end_row_ - stripe_starts_[number], part.stripe->rows);
      int64_t const wanted = divide_up(wanted_rows, part.stripe->group_rows);
      if (!parts.empty() && (start_of(part.begin) != row || stored_size(part, tail_.compression) > budget)) break;
      for (int64_t most = smaller(wanted, part.begin + groups_left); part.end < most;) {
        int64_t const middle = (part.end + most + 1) / 2;
        bool const fits = stored_size({part.stripe, part.begin, middle}, tail_.compression) <= budget;
        fits ? part.end = middle : most = middle - 1;
      }
      for (int64_t group = part.begin + 1; group < part.end; ++group) {
        if (!wanted_.wants_any(start_of(group), smaller(start_of(group + 1), stripe_starts_[number + 1])))
          part.end = group;
      }
      parts.push_back(part);
      if (part.end < wanted) break;
      budget -= stored_size(part, tail_.compression);
      groups_left -= part.end - part.begin;
      row = stripe_starts_[number + 1];
    }
    return parts;
  }

  /// Compressed streams do not say how large they become, so a pass is planned by the ratio of the last one, and
  /// again with fewer row groups if it turns out too large.
  void start_pass() {
    layouts_.erase(layouts_.begin(), layouts_.lower_bound(bitspan::find_segment(stripe_starts_, next_row_).value()));
    std::optional<pass> loaded;
    for (; !loaded; growth_ = smaller(2 * growth_, unlimited / 4)) {
      int64_t const budget = tail_.compression.kind == codec::none ? input_limit_ : input_limit_ / 4 * 3 / growth_;
      loaded = load_pass(ctx_, file_, tail_, choose_groups(budget), input_limit_);
    }
    growth_ = 2 + loaded->plain_bytes / larger(loaded->stored_bytes, 1);
    measure_units(ctx_, tail_.fields, *loaded);
    pass_ = std::move(*loaded);
    seek_slice(0);
  }

  /// At least `size_in_bytes` of a chunk of this one slice.
  int64_t decoded_size(int64_t slice) const {
    int64_t bytes = 0;
    for (int32_t field = 1; field < tail_.fields.size(); ++field) {
      data_type const type = tail_.fields[field].type;
      unit_size const size = pass_.sizes[pass_.view.unit(field, slice)];
      bytes += divide_up(size.rows, 8) * (type.id == type_id::boolean ? 2 : 1) + size.rows * type.width();
      if (type.has_offsets()) bytes += 8 * (size.rows + 1) + (type.is_text() ? size.inner : 0);
    }
    return bytes;
  }

  int64_t chunk_end() const {
    int64_t end = next_slice_;
    for (int64_t room = output_limit_; end < pass_.view.slices && pass_.slices[end].first_row < end_row_; ++end) {
      room -= output_limit_ == unlimited ? 0 : decoded_size(end);
      if (room < 0) break;
    }
    return larger(end, next_slice_ + 1);
  }

  context ctx_;
  source const& file_;
  file_tail tail_;
  int64_t output_limit_;
  int64_t input_limit_;
  row_selection wanted_;
  int64_t next_row_;
  int64_t end_row_;
  std::vector<int64_t> stripe_starts_;
  std::map<int64_t, std::shared_ptr<stripe_layout const>> layouts_;
  int64_t growth_ = 4;  // Stored and decompressed bytes together, for each stored one.
  pass pass_;           // Empty between two passes.
  int64_t next_slice_ = 0;
};

}  // namespace

std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options) {
  return std::make_unique<orc_reader>(space, file, options);
}

}  // namespace formats::orc::SIDE
