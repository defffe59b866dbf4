// SPDX-License-Identifier: Apache-2.0
//
// Each column has a hash table whose slots hold the first row with some value. Rows are handled in tiles:
//   1. insert every row and note its slot;
//   2. count the rows that own their slot, which are the entries;
//   3. number and copy the entries;
//   4. replace each row's slot by its entry's number.
#include "common/dictionary.hpp"

#include "common/copy_bytes.hpp"

#include <cuda/atomic>

#include <bit>
#include <utility>

namespace formats::inline SIDE {
namespace {

constexpr int64_t tile_rows = 4096;
constexpr int64_t most_hashed_rows = (1 << 30) - 1;
constexpr int64_t bytes_unit = 2 * tile_rows;  // One scan serves two counts, as `bytes * bytes_unit + entries`.

template <class T>
using relaxed = cuda::atomic_ref<T, cuda::thread_scope_device>;

struct hash_table {
  dictionary_request request;
  span<int32_t> owners;   // For each slot, one more than its first row, or 0. At most half are used.
  span<int32_t> numbers;  // For each used slot, its entry.
  span<int32_t> indices;  // For each row, its slot and in the end its entry.
  span<uint8_t> entry_data;
  span<int64_t> entry_offsets;
  int64_t inserted = 0;
  bool built = false;

  BITSPAN_HOST_DEVICE bytes_view value(int64_t row) const {
    int64_t const width = request.rows.type.width();
    return request.rows.type.is_text() ? request.rows.text(row) : request.rows.data.subspan(row * width, width);
  }

  /// What a row adds to the dictionary.
  BITSPAN_HOST_DEVICE int64_t weight(int64_t row) const {
    bool const is_entry = request.rows.validity[row] && owners[indices[row]] == row + 1;
    return is_entry ? value(row).ssize() * bytes_unit + 1 : 0;
  }
};

struct hash_tile {
  int64_t table;
  int64_t begin;
  int64_t size;
  int64_t entries;  // In the tile, and after the scan, before it.
  int64_t bytes;
};

BITSPAN_HOST_DEVICE uint32_t hash_of(bytes_view value) {
  uint32_t hash = 0x811C9DC5U;  // FNV-1a, and a final mix for the low bits.
  for (uint8_t const byte : value) hash = (hash ^ byte) * 0x01000193U;
  hash = (hash ^ hash >> 16) * 0x9E3779B1U;
  return hash ^ hash >> 15;
}

BITSPAN_HOST_DEVICE bool same_bytes(bytes_view a, bytes_view b) {
  if (a.size() != b.size()) return false;
  int differences = 0;
  for (int64_t i = 0; i < a.ssize(); ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

/// Returns whether the value is new.
BITSPAN_HOST_DEVICE bool insert_row(hash_table const& table, int64_t row) {
  bytes_view const value = table.value(row);
  auto const mine = static_cast<int32_t>(row + 1);
  auto const wrap = static_cast<uint32_t>(table.owners.size() - 1);
  for (uint32_t slot = hash_of(value) & wrap;; slot = (slot + 1) & wrap) {
    relaxed<int32_t> const owner{table.owners[slot]};
    int32_t seen = owner.load(cuda::memory_order_relaxed);
    bool const fresh = seen == 0 && owner.compare_exchange_strong(seen, mine, cuda::memory_order_relaxed);
    if (!fresh && !same_bytes(value, table.value(seen - 1))) continue;
    if (mine < seen) owner.fetch_min(mine, cuda::memory_order_relaxed);
    table.indices[row] = static_cast<int32_t>(slot);
    return fresh;
  }
}

void insert_and_count(context& ctx, span<hash_table> tables, span<hash_tile> tiles) {
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile const tile = tiles[i];
    hash_table const& table = tables[tile.table];
    relaxed<int64_t> const inserted{tables[tile.table].inserted};
    if (block.single([&] { return inserted.load(cuda::memory_order_relaxed); }) > table.request.max_entries) return;
    int64_t const fresh = block.sum(tile.size, [&](int64_t at) {
      return table.request.rows.validity[tile.begin + at] && insert_row(table, tile.begin + at) ? 1 : 0;
    });
    if (block.rank() == 0) inserted.fetch_add(fresh, cuda::memory_order_relaxed);
  });
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile& tile = tiles[i];
    hash_table const& table = tables[tile.table];
    if (table.inserted > table.request.max_entries) return;
    int64_t const weight = block.sum(tile.size, [&](int64_t at) { return table.weight(tile.begin + at); });
    if (block.rank() != 0) return;
    tile.entries = weight % bytes_unit;
    tile.bytes = weight / bytes_unit;
  });
}

void number_entries(context& ctx, span<hash_table const> tables, span<hash_tile const> tiles) {
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile const tile = tiles[i];
    hash_table const& table = tables[tile.table];
    bool const adds_nothing =
        i + 1 < tiles.ssize() && tiles[i + 1].table == tile.table && tiles[i + 1].entries == tile.entries;
    if (!table.built || adds_nothing) return;
    auto const add_entry = [&](int64_t at, int64_t before, int64_t weight) {
      if (weight == 0) return;
      bytes_view const value = table.value(tile.begin + at);
      int64_t const entry = tile.entries + before % bytes_unit;
      int64_t const start = tile.bytes + before / bytes_unit;
      table.numbers[table.indices[tile.begin + at]] = static_cast<int32_t>(entry);
      for (int64_t byte = 0; byte < value.ssize(); ++byte) table.entry_data[start + byte] = value[byte];
      if (!table.entry_offsets.empty()) table.entry_offsets[entry + 1] = start + value.ssize();
    };
    block.exclusive_scan(tile.size, [&](int64_t at) { return table.weight(tile.begin + at); }, add_entry);
  });
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile const tile = tiles[i];
    hash_table const& table = tables[tile.table];
    if (!table.built) return;
    block.for_each(tile.size, [&](int64_t at) {
      int32_t& index = table.indices[tile.begin + at];
      index = table.request.rows.validity[tile.begin + at] ? table.numbers[index] : 0;
    });
  });
}

int64_t hashed_rows(dictionary_request const& request) {
  return request.rows.size <= most_hashed_rows ? request.rows.size : 0;
}

int64_t slot_count(dictionary_request const& request) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * hashed_rows(request))));
}

/// Decides from a table's totals whether to build its dictionary, and makes room for it.
dictionary allocate_entries(memory& space, hash_table& hashed, int64_t bytes, table& storage) {
  auto const& [rows, max_entries, max_bytes] = hashed.request;
  int64_t const size = hashed.inserted;
  hashed.built = rows.size <= most_hashed_rows && size <= max_entries && bytes <= max_bytes;
  if (!hashed.built) return {};
  hashed.entry_data = storage.keep(space.allocate<uint8_t>(bytes));
  if (rows.type.is_text()) hashed.entry_offsets = storage.keep(space.zeros<int64_t>(size + 1));
  return {
      true, {rows.type, size, 0, mask_view::absent(size), {}, hashed.entry_data, hashed.entry_offsets}, hashed.indices};
}

}  // namespace

dictionary_set build_dictionaries(context& ctx, std::vector<dictionary_request> const& requests) {
  dictionary_set out;
  int64_t slots = 0;
  int64_t rows = 0;
  for (auto const& request : requests) {
    slots += slot_count(request);
    rows += hashed_rows(request);
  }
  auto const owners = ctx.space.zeros<int32_t>(slots);
  auto const numbers = ctx.space.allocate<int32_t>(slots);
  auto const indices = out.storage.keep(ctx.space.allocate<int32_t>(rows));

  std::vector<hash_table> tables;
  std::vector<hash_tile> tiles;
  slots = rows = 0;
  for (auto const& request : requests) {
    int64_t const size = hashed_rows(request);
    for (int64_t at = 0; at < size; at += tile_rows) {
      tiles.push_back({std::ssize(tables), at, smaller(size - at, tile_rows), 0, 0});
    }
    tables.push_back({request, owners.view().subspan(slots, slot_count(request)),
                      numbers.view().subspan(slots, slot_count(request)), indices.subspan(rows, size)});
    slots += slot_count(request);
    rows += size;
  }
  auto const counted_tables = ctx.space.upload(tables);
  auto const counted_tiles = ctx.space.upload(tiles);
  insert_and_count(ctx, counted_tables.view(), counted_tiles.view());
  tables = counted_tables.download();
  tiles = counted_tiles.download();

  std::vector<hash_tile> totals(tables.size());
  for (hash_tile& tile : tiles) {
    hash_tile& total = totals[tile.table];
    tile.entries = std::exchange(total.entries, total.entries + tile.entries);
    tile.bytes = std::exchange(total.bytes, total.bytes + tile.bytes);
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    out.dictionaries.push_back(allocate_entries(ctx.space, tables[i], totals[i].bytes, out.storage));
  }
  number_entries(ctx, ctx.space.upload(tables).view(), ctx.space.upload(tiles).view());
  return out;
}

}  // namespace formats::inline SIDE
