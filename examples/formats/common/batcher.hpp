// SPDX-License-Identifier: Apache-2.0
//
// Turns the tables that a writer is given into stripes or row groups, whose bounds depend on the rows alone.
#pragma once

#include "common/chunked.hpp"
#include "common/concatenate.hpp"

#include <functional>

namespace formats {

/// A table of at least one row, made plain for an encoder:
/// - the offsets of a list or a map start at 0 and end at the size of its children;
/// - whatever lies under a null struct, list or map is null too, so `validity` marks exactly the values to write.
/// A null list or string may still span elements, and null counts may be unknown.
struct batch {
  table rows;
  std::vector<mask_view> reached;  // For each column, the rows under no null. Absent if that is all of them.
};

inline namespace SIDE {

class batcher {
 public:
  /// Gets whole batches in order. It gets several at once when a table holds several, so that they share launches.
  using consumer = std::function<void(std::vector<batch>)>;

  /// Throws std::invalid_argument for limits below 1.
  batcher(context& ctx, schema fields, write_options const& options, consumer consume);

  /// Both throw std::invalid_argument after a flush or a failure: some rows are missing then, and a footer would
  /// hide that.
  void push(table const& rows);
  /// Hands over what is left.
  void flush();

 private:
  void begin_call();
  table_piece longest_piece(table const& rows, int64_t begin) const;
  int64_t bits_between(locations const& found, int64_t first, int64_t last) const;
  void seal();
  void hand_over();

  context& ctx_;
  schema fields_;
  int64_t most_rows_;
  int64_t most_bits_;
  consumer consume_;
  std::vector<table_piece> open_;
  int64_t open_rows_ = 0;
  int64_t open_bits_ = 0;
  std::vector<batch> sealed_;
  int64_t sealed_bits_ = 0;
  bool usable_ = true;
};

}  // namespace SIDE
}  // namespace formats
