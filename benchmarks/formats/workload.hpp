// SPDX-License-Identifier: Apache-2.0
//
// One benchmark file, and the timed directions on it. Each checks its result and throws if it is wrong.
#pragma once

#include "transcode/sides.hpp"

namespace formats {

struct timing {
  double milliseconds;  // The median.
  int64_t file_bytes;
};

class workload {
 public:
  /// Decodes the file on the CPU, for what every direction must give.
  workload(side const& where, std::filesystem::path const& path, int repeats);

  file_format format() const { return format_; }
  std::vector<uint64_t> const& expected() const { return expected_; }

  /// From the file in the kernels' memory to columns there.
  timing read() const;
  /// The same from pinned host memory.
  timing read_pinned() const;
  /// One stretch of 1% of the rows, chosen by a range or by a mask.
  timing read_stretch(bool by_mask) const;
  /// From those columns to a file in the kernels' memory.
  timing write(file_format format, write_options const& options) const;

 private:
  timing read_from(source const& file) const;
  void check(std::vector<table> const& chunks, std::vector<uint64_t> const& expected) const;
  template <class Run>
  double median_milliseconds(Run const& run) const;

  side const& where_;
  int repeats_;
  std::vector<uint8_t> bytes_;
  buffer<uint8_t> resident_;
  file_format format_;
  schema fields_;
  std::vector<uint64_t> expected_;
};

}  // namespace formats
