// SPDX-License-Identifier: Apache-2.0
//
// Shared memory in which a warp's short strings meet, so that it writes them out as one run of bytes.
#pragma once

#include "common/base.hpp"

namespace formats::parquet {

struct string_stage {
  static constexpr int64_t size = 2048;
  uint8_t bytes[size];

  template <class Group>
  BITSPAN_HOST_DEVICE static bool suits(Group /*warp*/, int64_t total) {
    return !Group::is_serial && total <= size;
  }
  BITSPAN_HOST_DEVICE span<uint8_t> from(int64_t position) { return span<uint8_t>{bytes}.subspan(position); }

  template <class Group>
  BITSPAN_HOST_DEVICE void flush(Group warp, span<uint8_t> out) {
    auto const staged = from(0);
    warp.sync();
    for (int i = warp.rank(); i < static_cast<int>(out.size()); i += warp.size()) out[i] = staged[i];
    warp.sync();
  }
};

}  // namespace formats::parquet
