// The hybrid of runs and bit packing that holds levels, dictionary indexes and booleans.
#pragma once

#include "common/bit_packing.hpp"

namespace formats::parquet {

/// Numbers [begin, end) of a stream. A repeated number is packed once, and read with a stride of zero.
struct alignas(16) hybrid_run {
  uint32_t begin;
  uint32_t end;
  uint32_t byte;
  uint32_t stride;
};

/// In shared memory.
struct run_list {
  hybrid_run runs[64];
};

struct hybrid_place {
  uint32_t number;
  uint32_t byte;
  bool failed;
};

/// Only a run's header tells where the next is, so one lane lists them. The last run needs no padding.
BITSPAN_HOST_DEVICE inline hybrid_place list_runs(bytes_view bytes, int width, uint32_t count, hybrid_place at,
                                                  span<hybrid_run> runs) {
  auto const size = static_cast<uint32_t>(bytes.size());
  for (int listed = 0; listed < runs.ssize() && at.number < count; ++listed) {
    if (at.byte == size) return {.failed = true};
    uint32_t header = bytes[at.byte++];
    if (header >= 0x80) {
      byte_cursor in{bytes.subspan(at.byte - 1)};
      header = in.varint<uint32_t>();
      at.byte = size - static_cast<uint32_t>(in.remaining());
      if (in.failed()) return {.failed = true};
    }
    uint32_t const is_packed = header & 1;
    uint32_t const stated = is_packed != 0 ? smaller(header >> 1, 1 << 28) * 8 : header >> 1;
    uint32_t const numbers = smaller(stated, count - at.number);
    int64_t const taken = packed_size(is_packed != 0 ? numbers : 1, width);
    if (taken > size - at.byte) return {.failed = true};
    runs[listed] = {at.number, at.number + numbers, at.byte, is_packed};
    at.number += numbers;
    at.byte += static_cast<uint32_t>(taken);
  }
  return at;
}

/// Fills `out` with numbers of up to 32 bits. Returns the largest, or -1 if the bytes run out first.
template <class Group, class Number>
BITSPAN_HOST_DEVICE int64_t decode_hybrid(Group group, bytes_view bytes, int width, span<Number> out,
                                          run_list& shared) {
  span<hybrid_run> const runs{shared.runs};
  auto const count = static_cast<uint32_t>(out.size());
  uint32_t largest = 0;
  for (hybrid_place at{}; at.number < count;) {
    uint32_t const first = at.number;
    at = group.single([&] { return list_runs(bytes, width, count, at, runs); });
    if (at.failed) return -1;
    int current = 0;
    for (uint32_t i = first + group.rank(); i < at.number; i += group.size()) {
      while (runs[current].end <= i) ++current;
      hybrid_run const run = runs[current];
      auto const number = unpack_lsb_first<uint32_t>(bytes.subspan(run.byte), (i - run.begin) * run.stride, width);
      largest = larger(largest, number);
      out[i] = static_cast<Number>(number);
    }
  }
  group.sync();
  return group.all_reduce(largest, [](uint32_t a, uint32_t b) { return a < b ? b : a; });
}

}  // namespace formats::parquet
