// SPDX-License-Identifier: Apache-2.0
//
// A schema and its notes as ORC's footer holds them.
#pragma once

#include "common/schema.hpp"
#include "orc.pb.h"

namespace formats::orc {

/// With the calendar. Throws a format_error for a type that ORC does not have.
void add_types(proto::Footer& footer, schema const& fields);

void add_pairs(google::protobuf::RepeatedPtrField<proto::Pair>& out, key_values const& pairs);

}  // namespace formats::orc
