// SPDX-License-Identifier: Apache-2.0
//
// A file that appears whole or not at all.
#pragma once

#include "common/io.hpp"

namespace formats {

/// Writes to a temporary name beside `path`. Unless `commit` succeeds, that file is removed, on a signal that
/// ends the process too, and whatever was at `path` is untouched. A process has one at a time.
class output_file : public sink {
 public:
  explicit output_file(std::filesystem::path const& path);
  output_file(output_file const&) = delete;
  output_file& operator=(output_file const&) = delete;
  ~output_file() override;

  void write(bytes_view bytes) override;
  /// Flushes to the disk and renames.
  void commit();
  int64_t size() const { return size_; }

 private:
  void check(bool worked) const;

  std::filesystem::path path_;
  std::string temporary_;
  int descriptor_ = -1;
  int64_t size_ = 0;
};

}  // namespace formats
