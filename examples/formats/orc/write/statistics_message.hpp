// SPDX-License-Identifier: Apache-2.0
//
// Statistics as ORC's metadata holds them. A bound that some reader would misread is left out.
#pragma once

#include "common/statistics.hpp"
#include "orc.pb.h"

namespace formats::orc {

/// Java filters by the statistics of stripes and row groups, and not by those of the file.
enum class extent : uint8_t { file, part };

void describe(proto::Statistics& out, field const& column, statistics const& values, extent of);

}  // namespace formats::orc
