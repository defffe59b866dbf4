// SPDX-License-Identifier: Apache-2.0
//
// Where a file's bytes come from and go to.
#pragma once

#include "common/memory.hpp"

#include <filesystem>

namespace formats {

struct byte_range {
  int64_t offset = 0;
  int64_t size = 0;
};

struct loaded_ranges {
  buffer<uint8_t> owner;
  std::vector<bytes_view> ranges;
};

/// Both calls throw a format_error for a range that is not inside the file, before they allocate.
class source {
 public:
  virtual ~source() = default;
  virtual int64_t size() const = 0;

  /// Into host memory, for metadata.
  std::vector<uint8_t> read(byte_range range) const;
  /// Into the kernels' memory, with at most one allocation.
  virtual loaded_ranges load(memory& space, std::vector<byte_range> const& ranges) const;

 protected:
  void check(byte_range range) const;
  virtual void read_into(int64_t offset, span<uint8_t> out) const = 0;
  /// Puts the ranges end to end in `out`, which is in the kernels' memory.
  virtual void load_into(memory& space, std::vector<byte_range> const& ranges, span<uint8_t> out) const;
};

class file_source : public source {
 public:
  explicit file_source(std::filesystem::path const& path);
  file_source(file_source const&) = delete;
  file_source& operator=(file_source const&) = delete;
  ~file_source() override;
  int64_t size() const override { return size_; }

 protected:
  void read_into(int64_t offset, span<uint8_t> out) const override;

 private:
  int descriptor_;
  int64_t size_ = 0;
};

/// A file in host memory. If it is in the kernels' memory too, as `resident`, loads copy nothing.
class memory_source : public source {
 public:
  explicit memory_source(bytes_view host, bytes_view resident = {}) : host_{host}, resident_{resident} {}
  int64_t size() const override { return host_.ssize(); }
  loaded_ranges load(memory& space, std::vector<byte_range> const& ranges) const override;

 protected:
  void read_into(int64_t offset, span<uint8_t> out) const override;
  void load_into(memory& space, std::vector<byte_range> const& ranges, span<uint8_t> out) const override;

 private:
  bytes_view host_;
  bytes_view resident_;
};

class sink {
 public:
  virtual ~sink() = default;
  /// Appends bytes of host memory.
  virtual void write(bytes_view bytes) = 0;
  /// Appends bytes of the kernels' memory.
  virtual void write_from(memory& space, bytes_view bytes);
};

class vector_sink : public sink {
 public:
  void write(bytes_view more) override { bytes.insert(bytes.end(), more.begin(), more.end()); }
  std::vector<uint8_t> bytes;
};

}  // namespace formats
