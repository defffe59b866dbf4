// SPDX-License-Identifier: Apache-2.0
//
// A hash of each column's values and their order, whatever the file's format and however the rows are chunked.
#pragma once

#include "common/table.hpp"

namespace formats {

// The chunks are those that a reader gives for a whole file.
namespace on_host {
std::vector<uint64_t> fingerprint(memory& space, std::vector<table> const& chunks);
}
namespace on_device {
std::vector<uint64_t> fingerprint(memory& space, std::vector<table> const& chunks);
}

}  // namespace formats
