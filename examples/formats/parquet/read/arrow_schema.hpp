// SPDX-License-Identifier: Apache-2.0
//
// Arrow's stored schema is carried as it is. This reads the little in it that decides how a leaf must be written.
#pragma once

#include "common/notes.hpp"

namespace formats::parquet {

struct arrow_leaf {
  bool is_dictionary = false;
  bool is_integer = false;
};

/// In the order of the column chunks. None if there is no such key, or it is damaged.
std::vector<arrow_leaf> arrow_leaves(key_values const& metadata);

}  // namespace formats::parquet
