// Stage 6: a warp for each tile writes the part of the chunk's masks, offsets and values that the tile holds.
#include "parquet/read/outputs.hpp"
#include "parquet/read/write_values.hpp"

#include <cuda/std/bit>

namespace formats::parquet::inline SIDE {
namespace {

/// Of the things that one counter counts in a tile, those that belong to the chunk.
struct tile_share {
  int64_t skipped;  // Those of the tile before them.
  int64_t count;
  int64_t first;  // Their place in the chunk.
  int64_t total;  // In the whole chunk.
};

struct tile_in_chunk {
  pass_view const& in;
  tile_info tile;
  leaf_bounds begin;
  leaf_bounds end;

  BITSPAN_HOST_DEVICE mask_view mask(int32_t test) const { return in.mask(tile, test); }
  BITSPAN_HOST_DEVICE bool is_first() const { return tile.index == begin.tile(); }

  BITSPAN_HOST_DEVICE tile_share share(int32_t counter) const {
    auto const totals = tile.leaf.totals_in(in.totals, counter);
    int64_t const from = is_first() ? begin[counter] : totals[tile.index];
    int64_t const to = tile.index == end.tile() ? end[counter] : totals[tile.index + 1];
    return {from - totals[tile.index], to - from, from - begin[counter], end[counter] - begin[counter]};
  }
};

struct decode_state {
  ranked_tile bits;
  string_stage strings;
};

/// A field's validity is its `valid` mask, compacted by its `entries` mask.
template <class Group>
BITSPAN_HOST_DEVICE void write_validity(Group warp, tile_in_chunk const& at, field_output const& out,
                                        ranked_tile& bits) {
  tile_share const entries = at.share(out.tests.entries);
  mask_view const valid = bits.assign(warp, at.mask(out.tests.entries), at.mask(out.tests.valid));
  bitspan::copy(warp, valid.slice(entries.skipped, entries.skipped + entries.count),
                out.validity.slice(entries.first, entries.first + entries.count));
}

/// A list's offset is the rank, in the `elements` mask, of the level that begins the list.
template <class Group>
BITSPAN_HOST_DEVICE void write_offsets(Group warp, tile_in_chunk const& at, field_output const& out,
                                       ranked_tile& bits) {
  tile_share const lists = at.share(out.tests.entries);
  tile_share const elements = at.share(out.tests.elements);
  auto const offsets = out.offsets.subspan(lists.first, lists.count);
  bits.assign(warp, mask_view::absent(at.tile.size), at.mask(out.tests.elements));
  bitspan::for_each_set_bit(warp, at.mask(out.tests.entries), [&](int64_t level, int64_t rank) {
    int64_t const list = rank - lists.skipped;
    if (list < 0 || list >= lists.count) return;
    offsets[list] = elements.first + bits.rank(static_cast<int32_t>(level)) - elements.skipped;
  });
  if (at.is_first() && warp.rank() == 0) out.offsets.back() = elements.total;
}

/// Returns whether every decimal fitted.
template <class Group>
BITSPAN_HOST_DEVICE bool write_fixed_width(Group warp, slot_values const& in, physical_type physical,
                                           leaf_output const& leaf, span<uint8_t> out) {
  bool fits = true;
  if (leaf.type == type_id::decimal || physical == physical_type::int96) {
    write_each<int128_t>(warp, in, out, [&](int64_t entry) -> int128_t {
      if (physical == physical_type::int32) return in.table.number<int32_t>(entry);
      if (physical == physical_type::int64) return in.table.number<int64_t>(entry);
      if (physical == physical_type::int96) return cuda::std::bit_cast<int128_t>(from_int96(in.table.suffix(entry)));
      return from_big_endian(in.table, entry, fits);
    });
  } else if (physical == physical_type::fixed_byte_array) {
    write_fixed_bytes(warp, in, leaf.width, out);
  } else if (leaf.width == 8) {
    write_numbers<uint64_t, uint64_t>(warp, in, out);
  } else if (leaf.width == 4) {
    write_numbers<uint32_t, uint32_t>(warp, in, out);
  } else if (leaf.width == 2) {
    write_numbers<std::uint16_t, uint32_t>(warp, in, out);
  } else {
    write_numbers<uint8_t, uint32_t>(warp, in, out);
  }
  return fits;
}

/// The leaf has a slot for each of its entries, and the page a value for each that passes the value test too.
template <class Group>
BITSPAN_HOST_DEVICE bool write_leaf(Group warp, tile_in_chunk const& at, leaf_output const& out, decode_state& shared) {
  tile_share const slots = at.share(out.entries);
  shared.bits.assign(warp, at.mask(out.entries), at.mask(at.tile.leaf.value_test));
  slot_values const in{shared.bits, at.in.values(at.tile.page), at.in.first_value(at.tile),
                       static_cast<int32_t>(slots.skipped)};
  if (out.type == type_id::boolean) {
    bitspan::pack_if(warp, out.booleans.slice(slots.first, slots.first + slots.count),
                     [&](int64_t slot) { return in.has_value(slot) && in.table.boolean(in.entry(slot)); });
  } else if (at.tile.leaf.is_text) {
    tile_share const characters = at.share(at.tile.leaf.character_counter());
    write_strings(warp, in, out.offsets.subspan(slots.first, slots.count), out.data, characters.first, shared.strings);
    if (at.is_first() && warp.rank() == 0) out.offsets.back() = characters.total;
  } else if (out.type != type_id::null) {
    auto const bytes = out.data.subspan(slots.first * out.width, slots.count * out.width);
    return write_fixed_width(warp, in, at.tile.leaf.physical, out, bytes);
  }
  return true;
}

/// The chunk's tiles before each leaf's, and after the last.
std::vector<int64_t> count_tiles(pass const& pages, row_bounds const& begin, row_bounds const& end) {
  std::vector<int64_t> tiles{0};
  for (int64_t leaf = 0; leaf < std::ssize(pages.host_leaves); ++leaf) {
    tiles.push_back(tiles.back() + end.of(pages.host_leaves, leaf).tile() + 1 -
                    begin.of(pages.host_leaves, leaf).tile());
  }
  return tiles;
}

}  // namespace

table decode_chunk(context& ctx, pass& pages, row_bounds const& begin, row_bounds const& end) {
  chunk_outputs out = allocate_outputs(ctx, pages, begin, end);
  auto const host_tiles = count_tiles(pages, begin, end);
  auto const tile_buffer = ctx.space.upload(host_tiles);
  auto const leaf_buffer = ctx.space.upload(out.leaves);
  auto const field_buffer = ctx.space.upload(out.fields);

  pass_view const in = pages.view();
  auto const errors = pages.errors.word();
  auto const tiles = tile_buffer.const_view();
  auto const leaves = leaf_buffer.const_view();
  auto const fields = field_buffer.const_view();
  auto const begin_sums = begin.sums.const_view();
  auto const end_sums = end.sums.const_view();
  ctx.on.for_each_warp<decode_state>(host_tiles.back(), [=] KERNEL(auto warp, int64_t index, decode_state& shared) {
    int64_t const leaf = bitspan::find_segment(tiles, index).value();
    leaf_info const info = in.leaves[leaf];
    leaf_bounds const from{begin_sums, info, leaf};
    tile_in_chunk const at{
        in, in.tile(info.first_tile + from.tile() + index - tiles[leaf]), from, {end_sums, info, leaf}};
    leaf_output const output = leaves[leaf];
    for (field_output const& field : fields.subspan(output.first_field, output.fields)) {
      if (!field.validity.empty()) write_validity(warp, at, field, shared.bits);
      if (!field.offsets.empty()) write_offsets(warp, at, field, shared.bits);
    }
    if (!write_leaf(warp, at, output, shared)) errors.raise(fault::decimal_size, at.tile.page);
  });
  pages.check();
  return std::move(out.rows);
}

}  // namespace formats::parquet::inline SIDE
