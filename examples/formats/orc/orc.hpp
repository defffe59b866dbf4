// SPDX-License-Identifier: Apache-2.0
//
// The ORC reader and writer. Each side runs the same kernels, on memory of its own.
#pragma once

#include "common/chunked.hpp"

// The memory and the source or sink must outlive what these return.
namespace formats::orc {

/// Of the top-level columns, those that cannot be read included.
std::vector<std::string> column_names(source const& file);

namespace on_host {
std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options = {});
std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options = {});
}  // namespace on_host

namespace on_device {
std::unique_ptr<reader> open_reader(memory& space, source const& file, read_options const& options = {});
std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options = {});
}  // namespace on_device

}  // namespace formats::orc
