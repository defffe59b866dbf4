// SPDX-License-Identifier: Apache-2.0
//
// Statistics as ORC's metadata holds them.
#pragma once

#include "common/statistics.hpp"
#include "orc.pb.h"

namespace formats::orc {

/// `stored` counts the rows that are not under a null: only those make `has_null` true.
void describe(proto::Statistics& out, data_type type, statistics const& values, int64_t stored);

}  // namespace formats::orc
