// SPDX-License-Identifier: Apache-2.0
//
// nvCOMP's codecs on the GPU. What nvCOMP does with a damaged block is undefined, so a build must ask for it.
#pragma once

#include "common/codec.hpp"
#include "common/memory.hpp"

namespace formats::nvcomp {

/// What the address of a block to compress is a multiple of.
inline constexpr int64_t input_alignment = 4;

inline constexpr int64_t largest_block = 16 << 20;

constexpr bool has(codec kind) { return kind == codec::snappy || kind == codec::zstd; }

/// The bytes that each job wrote, or `codec_failed`. There is at least one job, all have one codec, and no span is
/// empty. To decompress, that codec is ZSTD.
std::vector<int64_t> compress(memory& space, std::vector<codec_job> const& jobs);
std::vector<int64_t> decompress(memory& space, std::vector<codec_job> const& jobs);

}  // namespace formats::nvcomp
