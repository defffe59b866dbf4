// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/context.hpp"
#include "common/table.hpp"

namespace formats::inline SIDE {

/// The rows whose bit is set, in buffers of exactly their size. The mask is in host memory.
table keep_rows(context& ctx, schema const& fields, table const& rows, mask_view wanted);

}  // namespace formats::inline SIDE
