// SPDX-License-Identifier: Apache-2.0
//
// A chunk as a record batch of the Arrow C Device data interface.
#pragma once

#include "common/table.hpp"

struct ArrowSchema;
struct ArrowDeviceArray;

namespace formats {

/// Fills the two structs, which the caller or Arrow must release. They share the chunk's buffers wherever the layouts
/// agree, so `space` must outlive them. The call waits for its stream, and so gives no event. A `wide_timestamp`
/// becomes a timestamp of `wide_unit`. A value that Arrow's type cannot hold throws a format_error.
inline namespace on_host {
void export_to_arrow(memory& space, schema const& fields, table rows, ArrowSchema* out_schema, ArrowDeviceArray* out,
                     time_unit wide_unit = time_unit::nano);
}

inline namespace on_device {
void export_to_arrow(memory& space, schema const& fields, table rows, ArrowSchema* out_schema, ArrowDeviceArray* out,
                     time_unit wide_unit = time_unit::nano);
}

}  // namespace formats
