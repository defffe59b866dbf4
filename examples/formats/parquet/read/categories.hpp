// SPDX-License-Identifier: Apache-2.0
//
// pandas takes the categories of a column, and their order, from its dictionary page, so that page is part of the type.
#pragma once

#include "parquet/read/layout.hpp"

namespace formats::parquet {

/// Fills in the `categories` of each leaf that has them, from the first row group with rows.
void read_categories(source const& file, footer const& metadata, file_layout& layout);

}  // namespace formats::parquet
