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

constexpr int64_t tile_rows = 8192;
constexpr int64_t most_hashed_rows = (1 << 30) - 1;
constexpr int most_probes = 512;               // A table that has no room in this many is too full.
constexpr int64_t bytes_unit = 2 * tile_rows;  // One scan serves two counts, as `bytes * bytes_unit + entries`.

template <class T>
using relaxed = cuda::atomic_ref<T, cuda::thread_scope_device>;

struct hash_table {
  dictionary_request request;
  span<int32_t> owners;   // For each slot, one more than its first row, or 0.
  span<int32_t> numbers;  // For each used slot, its entry.
  span<int32_t> indices;  // For each row, its slot and in the end its entry.
  span<uint8_t> entry_data;
  span<int64_t> entry_offsets;
  int64_t first_tile = 0;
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

BITSPAN_HOST_DEVICE uint32_t hash_of(uint64_t value) {
  value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
  return static_cast<uint32_t>((value ^ value >> 29) * 0xBF58476D1CE4E5B9U >> 32);
}

BITSPAN_HOST_DEVICE uint32_t hash_of(bytes_view value) {
  uint32_t hash = 0x811C9DC5U;  // FNV-1a.
  for (uint8_t const byte : value) hash = (hash ^ byte) * 0x01000193U;
  return hash_of(hash);
}

BITSPAN_HOST_DEVICE bool same(uint64_t a, uint64_t b) { return a == b; }

BITSPAN_HOST_DEVICE bool same(bytes_view a, bytes_view b) {
  if (a.size() != b.size()) return false;
  int differences = 0;
  for (int64_t i = 0; i < a.ssize(); ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

struct insertions {
  int32_t fresh = 0;
  int32_t claims = 0;  // Rows that owned their slot for a while, at least.
  int32_t failures = 0;
};

template <class KeyAt>
BITSPAN_HOST_DEVICE insertions insert_row(span<int32_t> owners, KeyAt const& key_at, int64_t row, int32_t& index) {
  auto const key = key_at(row);
  auto const mine = static_cast<int32_t>(row + 1);
  auto const wrap = static_cast<uint32_t>(owners.size() - 1);
  uint32_t slot = hash_of(key) & wrap;
  for (int probe = 0; probe < most_probes; ++probe, slot = (slot + 1) & wrap) {
    relaxed<int32_t> const owner{owners[slot]};
    int32_t seen = owner.load(cuda::memory_order_relaxed);
    bool const fresh = seen == 0 && owner.compare_exchange_strong(seen, mine, cuda::memory_order_relaxed);
    if (!fresh && !same(key, key_at(seen - 1))) continue;
    if (mine < seen) owner.fetch_min(mine, cuda::memory_order_relaxed);
    index = static_cast<int32_t>(slot);
    return {fresh, fresh || mine < seen};
  }
  return {.failures = 1};
}

template <class Group>
BITSPAN_HOST_DEVICE insertions insert_tile(Group group, hash_table const& table, hash_tile tile) {
  column const rows = table.request.rows;
  auto const insert_all = [&, owners = table.owners, indices = table.indices](auto const& key_at) {
    auto const add = [](insertions a, insertions b) {
      return insertions{a.fresh + b.fresh, a.claims + b.claims, a.failures + b.failures};
    };
    return group.reduce(tile.size, insertions{}, add, [&](int64_t at) {
      int64_t const row = tile.begin + at;
      return rows.validity[row] ? insert_row(owners, key_at, row, indices[row]) : insertions{};
    });
  };
  int64_t const width = rows.type.width();
  if (rows.type.is_text()) return insert_all([&](int64_t row) { return rows.text(row); });
  if (rows.type.id != type_id::fixed_binary) {
    if (width == 4) return insert_all([&](int64_t row) { return rows.values<uint32_t>()[row]; });
    if (width == 8) return insert_all([&](int64_t row) { return rows.values<uint64_t>()[row]; });
  }
  return insert_all([&](int64_t row) { return rows.data.subspan(row * width, width); });
}

void insert_and_count(context& ctx, span<hash_table> tables, span<hash_tile> tiles) {
  // The first tile of each table goes ahead. Where values are few it has them all, and the others only read.
  for (bool const leads : {true, false}) {
    ctx.on.for_each_block(leads ? tables.ssize() : tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
      if (leads ? tables[i].indices.empty() : tiles[i].begin == 0) return;
      hash_tile& tile = tiles[leads ? tables[i].first_tile : i];
      hash_table& table = tables[tile.table];
      relaxed<int64_t> const inserted{table.inserted};
      if (block.single([&] { return inserted.load(cuda::memory_order_relaxed); }) > table.request.max_entries) return;
      insertions const done = insert_tile(block, table, tile);
      if (block.rank() != 0 || done.claims + done.failures == 0) return;
      inserted.fetch_add(done.failures > 0 ? most_hashed_rows + 1 : done.fresh, cuda::memory_order_relaxed);
      tile.entries = done.claims;
    });
  }
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile& tile = tiles[i];
    hash_table const& table = tables[tile.table];
    if (tile.entries == 0 || table.inserted > table.request.max_entries) return;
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
    mask_view const valid = table.request.rows.validity.slice(tile.begin, tile.begin + tile.size);
    block.for_each(tile.size, [valid, numbers = table.numbers, indices = table.indices.subspan(tile.begin)](
                                  int64_t at) { indices[at] = valid[at] ? numbers[indices[at]] : 0; });
  });
}

int64_t hashed_rows(dictionary_request const& request) {
  return request.rows.size <= most_hashed_rows ? request.rows.size : 0;
}

int64_t slot_count(dictionary_request const& request) {
  return static_cast<int64_t>(
      std::bit_ceil(static_cast<uint64_t>(2 * smaller(hashed_rows(request), request.max_entries))));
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
    tables.push_back({request, owners.view().subspan(slots, slot_count(request)),
                      numbers.view().subspan(slots, slot_count(request)), indices.subspan(rows, size)});
    tables.back().request.max_entries = smaller(request.max_entries, most_hashed_rows);
    tables.back().first_tile = std::ssize(tiles);
    for (int64_t at = 0; at < size; at += tile_rows) {
      tiles.push_back({std::ssize(tables) - 1, at, smaller(size - at, tile_rows), 0, 0});
    }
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
