// SPDX-License-Identifier: Apache-2.0
//
// Many blocks through a codec at once, with their bytes in the kernels' memory.
#pragma once

#include "common/codec.hpp"
#include "common/context.hpp"

namespace formats {

inline namespace SIDE {

/// The bytes that each job wrote, or `codec_failed`.
std::vector<int64_t> decompress_all(context& ctx, std::vector<codec_job> const& jobs);

/// The bytes that each job wrote. Each `out` has room for `max_compressed_size`.
std::vector<int64_t> compress_all(context& ctx, std::vector<codec_job> const& jobs);

}  // namespace SIDE
}  // namespace formats
