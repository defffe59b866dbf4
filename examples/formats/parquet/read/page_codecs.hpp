// SPDX-License-Identifier: Apache-2.0
//
// Parquet's kinds of compression, as codecs.
#pragma once

#include "common/codec.hpp"
#include "parquet/format.hpp"

namespace formats::parquet {

/// Hadoop's LZ4 has frames around that codec's blocks, which only `inflate_on_host` takes.
codec codec_of(compression kind);

/// Returns whether the stored bytes fill `out` exactly.
bool inflate_on_host(compression kind, bytes_view stored, span<uint8_t> out);

}  // namespace formats::parquet
