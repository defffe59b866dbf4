// SPDX-License-Identifier: Apache-2.0
//
// A table's fields as Parquet's schema, with lists and maps in the standard three levels.
#pragma once

#include "parquet/write/storage.hpp"
#include "parquet/write/thrift_writer.hpp"

namespace formats::parquet {

/// The `schema` field of the footer.
void write_schema(thrift_writer& out, schema const& fields, std::vector<storage> const& stored);

/// The names from a top-level column down to a field.
std::vector<std::string_view> path_in_schema(schema const& fields, int32_t index);

}  // namespace formats::parquet
