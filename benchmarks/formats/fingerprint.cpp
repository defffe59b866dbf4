// SPDX-License-Identifier: Apache-2.0
#include "common/context.hpp"
#include "common/values.hpp"

namespace formats::inline SIDE {
namespace {

BITSPAN_HOST_DEVICE uint64_t mix(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}

BITSPAN_HOST_DEVICE uint64_t hash_row(column const& rows, int64_t row, uint64_t hash) {
  if (!rows.validity[row]) return 0;
  if (is_real(rows.type)) return mix(hash, cuda::std::bit_cast<uint64_t>(real_at(rows, row)));
  if (is_bytes(rows.type)) {
    for (uint8_t const byte : rows.text(row)) hash = mix(hash, byte);
  }
  int128_t value = integer_at(rows, row);
  if (rows.type.id == type_id::timestamp) value *= nanos_per_second / units_per_second(rows.type.unit);
  return mix(mix(hash, static_cast<uint64_t>(value)), static_cast<uint64_t>(value >> 64));
}

}  // namespace

std::vector<uint64_t> fingerprint(memory& space, std::vector<table> const& chunks) {
  context ctx{space};
  std::vector<uint64_t> hashes(chunks.empty() ? 0 : chunks.front().columns.size());
  for (std::size_t field = 0; field < hashes.size(); ++field) {
    int64_t before = 0;
    for (table const& chunk : chunks) {
      column const rows = chunk.columns[field];
      hashes[field] += ctx.on.sum(rows.size, [=] KERNEL(int64_t row) {
        return static_cast<uint32_t>(hash_row(rows, row, mix(1, before + row + 2)));
      });
      before += rows.size;
    }
  }
  return hashes;
}

}  // namespace formats::inline SIDE
