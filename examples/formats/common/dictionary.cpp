// SPDX-License-Identifier: Apache-2.0
//
// Each column has a hash set. Rows are handled in tiles:
//   1. insert every row and note its slot;
//   2. count the rows that own their slot, which are the entries;
//   3. number and copy the entries;
//   4. replace each row's slot by its entry's number.
#include "common/dictionary.hpp"

#include "common/copy_bytes.hpp"
#include "common/hash_set.hpp"

#include <bit>
#include <utility>

namespace formats::inline SIDE {
namespace {

constexpr int64_t tile_rows = 8192;
constexpr int64_t tile_bytes = 1 << 20;
constexpr int64_t most_hashed_rows = (1 << 30) - 1;
constexpr int64_t bytes_unit = 2 * tile_rows;  // One scan serves two counts, as `bytes * bytes_unit + entries`.

BITSPAN_HOST_DEVICE bytes_view bytes_of(column const& rows, int64_t row) {
  return rows.type.is_text() ? rows.text(row) : rows.data.subspan(row * rows.type.width(), rows.type.width());
}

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

  BITSPAN_HOST_DEVICE bool is_entry(int64_t row) const {
    return request.rows.validity[row] && owners[indices[row]] == row + 1;
  }

  /// What a row adds to the dictionary.
  BITSPAN_HOST_DEVICE int64_t weight(int64_t row) const {
    return is_entry(row) ? bytes_of(request.rows, row).ssize() * bytes_unit + 1 : 0;
  }
};

struct hash_tile {
  int64_t table;
  int64_t begin;
  int64_t size;
  int64_t entries;  // In the tile, and after the scan, before it.
  int64_t bytes;
};

template <class Group>
BITSPAN_HOST_DEVICE insertions insert_rows(Group group, hash_table const& table, int64_t begin, int64_t count) {
  column const rows = table.request.rows;
  insertions done;
  auto const insert = [&, owners = table.owners, indices = table.indices](auto who, auto const& key_at, int64_t row) {
    // In a set that is full every row would take the most probes, so the first failure ends the work.
    if (!who.any_lane(done.failures > 0) && rows.validity[row])
      done = done + insert_row(who, owners, key_at, row, indices[row]);
  };
  auto const insert_numbers = [&](auto values) {
    group.for_each(count,
                   [&](int64_t at) { insert(group.alone(), [&](int64_t row) { return values[row]; }, begin + at); });
  };
  int64_t const width = rows.type.id == type_id::fixed_binary ? 0 : rows.type.width();
  if (width == 4) {
    insert_numbers(rows.values<uint32_t>());
  } else if (width == 8) {
    insert_numbers(rows.values<uint64_t>());
  } else {
    auto const text = [&](int64_t row) { return bytes_of(rows, row); };
    group.for_each_sized(
        count, [&](int64_t at) { return text(begin + at).ssize(); },
        [&](auto who, int64_t at) { insert(who, text, begin + at); });
  }
  return group.all_reduce(done, [](insertions a, insertions b) { return a + b; });
}

/// Where values are many, a tile reports its count in steps, so that all stop before the set is full and slow.
template <class Group>
BITSPAN_HOST_DEVICE void insert_tile(Group group, hash_table& table, hash_tile& tile) {
  device_atomic<int64_t> const inserted{table.inserted};
  int64_t known = group.single([&] { return inserted.load(cuda::memory_order_relaxed); });
  int64_t const step = known > tile_rows / 2 ? tile_rows / 8 : tile_rows;
  for (int64_t at = 0; at < tile.size && known <= table.request.max_entries; at += step) {
    insertions const done = insert_rows(group, table, tile.begin + at, smaller(tile.size - at, step));
    if (done.claims + done.failures == 0) continue;
    known = group.single([&] {
      int64_t const more = done.failures > 0 ? most_hashed_rows + 1 : done.fresh;
      tile.entries += done.claims;
      return inserted.fetch_add(more, cuda::memory_order_relaxed) + more;
    });
  }
}

void insert_and_count(context& ctx, span<hash_table> tables, span<hash_tile> tiles) {
  // The first tile of each table goes ahead. Where values are few it has them all, and the others only read.
  for (bool const leads : {true, false}) {
    ctx.on.for_each_block(leads ? tables.ssize() : tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
      if (leads ? tables[i].indices.empty() : tiles[i].begin == 0) return;
      hash_tile& tile = tiles[leads ? tables[i].first_tile : i];
      insert_tile(block, tables[tile.table], tile);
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

template <class Group>
BITSPAN_HOST_DEVICE void add_entries(Group group, hash_table const& table, hash_tile tile) {
  auto const number = [&](int64_t at) -> int32_t& { return table.numbers[table.indices[tile.begin + at]]; };
  bool const is_text = table.request.rows.type.is_text();
  group.exclusive_scan(
      tile.size, [&](int64_t at) { return table.weight(tile.begin + at); },
      [&](int64_t at, int64_t before, int64_t weight) {
        if (weight == 0) return;
        number(at) = static_cast<int32_t>(tile.entries + before % bytes_unit);
        if (is_text) table.entry_offsets[number(at) + 1] = tile.bytes + (before + weight) / bytes_unit;
      });
  copy_texts(group, tile.size, [&](int64_t at) {
    if (!table.is_entry(tile.begin + at)) return byte_copy{};
    bytes_view const value = bytes_of(table.request.rows, tile.begin + at);
    int64_t const end = is_text ? table.entry_offsets[number(at) + 1] : (number(at) + 1) * value.ssize();
    return byte_copy{value, table.entry_data.slice(end - value.ssize(), end)};
  });
}

void number_entries(context& ctx, span<hash_table const> tables, span<hash_tile const> tiles) {
  ctx.on.for_each_block(tiles.ssize(), [=] KERNEL(auto block, int64_t i) {
    hash_tile const tile = tiles[i];
    hash_table const& table = tables[tile.table];
    bool const adds_nothing =
        i + 1 < tiles.ssize() && tiles[i + 1].table == tile.table && tiles[i + 1].entries == tile.entries;
    if (!table.built || adds_nothing) return;
    add_entries(block, table, tile);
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
    int64_t const step = smaller(size * tile_bytes / (request.rows.data.ssize() + 1) + 1, tile_rows);
    for (int64_t at = 0; at < size; at += step) {
      tiles.push_back({std::ssize(tables) - 1, at, smaller(size - at, step), 0, 0});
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
