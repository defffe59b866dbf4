// SPDX-License-Identifier: Apache-2.0
//
// Parquet's reader and writer. The same kernels serve both sides; `space` must be that side's memory.
#pragma once

#include "common/chunked.hpp"

#include <memory>

// `space` and `file` must outlive the reader or the writer.
namespace formats::parquet {

/// Of the top-level columns, those that cannot be read included.
std::vector<std::string> column_names(source const& file);

inline namespace on_host {
std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options = {});
std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options = {});
}  // namespace on_host

inline namespace on_device {
std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options = {});
std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options = {});
}  // namespace on_device

}  // namespace formats::parquet
