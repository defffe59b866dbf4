// SPDX-License-Identifier: Apache-2.0
//
// The readers and writers of one side, chosen at run time.
#pragma once

#include "orc/orc.hpp"
#include "parquet/parquet.hpp"

namespace formats {

enum class file_format : uint8_t { orc, parquet };

class side {
 public:
  /// Throws if the GPU is asked for and there is none. Without a pool, each buffer is an allocation of its own, so a
  /// memory checker sees every overrun.
  side(bool on_gpu, bool pooled);

  /// Never in a program built for the CPU alone.
  static bool gpu_is_available();

  memory& space() const { return *space_; }
  std::unique_ptr<reader> open_reader(file_format format, source const& file, read_options const& options) const;
  std::unique_ptr<writer> open_writer(file_format format, sink& file, schema const& fields,
                                      write_options const& options) const;

 private:
  std::unique_ptr<memory> space_;
};

/// By the file's first bytes. Throws a format_error if it is neither.
file_format format_of(source const& file);

}  // namespace formats
