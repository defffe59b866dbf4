// SPDX-License-Identifier: Apache-2.0
//
// The bytes of a pass's pages, from the file to the kernels' memory.
#pragma once

#include "parquet/read/pass.hpp"

namespace formats::parquet::inline SIDE {

/// Points each page's `repetitions`, `definitions` and `data` at its verified, uncompressed bytes, which `owner` keeps.
void load_bodies(context& ctx, source const& file, pass& owner, span<page_info> pages);

}  // namespace formats::parquet::inline SIDE
