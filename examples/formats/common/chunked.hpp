// SPDX-License-Identifier: Apache-2.0
//
// The chunked reader and writer that each format provides.
#pragma once

#include "common/codec.hpp"
#include "common/io.hpp"
#include "common/table.hpp"

#include <functional>
#include <string>

namespace formats {

struct read_options {
  std::vector<std::string> columns;  // Top-level columns by name, in this order. Empty means all.
  int64_t first_row = 0;
  int64_t row_count = unlimited;     // Rows past the end of the file are left out.
  int64_t output_limit = unlimited;  // Bytes of one chunk.
  int64_t input_limit = unlimited;   // Bytes of encoded data held at once, compressed and not.
  /// Optional. A bit for each row of that range, set if it is wanted. It is in host memory, and must outlive the
  /// reader.
  std::optional<mask_view> row_mask;
};

/// A limit is exceeded only to finish the format's smallest unit. Bad input throws a format_error.
class reader {
 public:
  virtual ~reader() = default;
  /// Of the selected columns.
  virtual schema const& fields() const = 0;
  /// How many are selected.
  virtual int64_t rows() const = 0;
  virtual bool has_next() const = 0;
  /// At least one row. The chunk owns its buffers and may outlive the reader.
  virtual table read_chunk() = 0;
};

/// A batch is an ORC stripe or a Parquet row group. Its bounds depend on the rows, not on the tables they came in.
struct write_options {
  codec compression = codec::zstd;
  int64_t batch_rows = 1'000'000;
  int64_t batch_bytes = int64_t{128} << 20;  // Of columns before encoding. One row may exceed it.
  bool dictionaries = true;                  // Try a dictionary for each column, and keep those that save space.
  /// Optional. Reads some top-level columns of the rows to be written, for a format that must see all of a column
  /// before it stores any of it. No names means all of them.
  std::function<std::unique_ptr<reader>(std::vector<std::string> const& columns)> read_ahead;
};

/// A value or a type that the format cannot hold throws a format_error.
class writer {
 public:
  virtual ~writer() = default;
  /// Takes any slice. The writer may keep a share of its buffers, which must not change.
  virtual void write(table const& rows) = 0;
  /// Writes the remaining rows and the footer. Without it the file is incomplete.
  virtual void close() = 0;
  /// After `close`: the keys of the input that would be untrue in this file, or that it has no place for.
  virtual left_out_keys left_out() const { return {}; }
};

}  // namespace formats
