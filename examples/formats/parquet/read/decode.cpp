// SPDX-License-Identifier: Apache-2.0
//
// Stage 6: a warp for each tile writes the part of the chunk's masks, offsets and values that the tile holds.
#include "parquet/read/chunk_tiles.hpp"
#include "parquet/read/outputs.hpp"
#include "parquet/read/write_strings.hpp"

#include <cuda/std/bit>

namespace formats::parquet::inline SIDE {
namespace {

/// Puts those of a tile's `bits` that `kept` selects in shared memory, and returns how many there are.
template <class Group>
BITSPAN_HOST_DEVICE int64_t keep_bits(Group warp, mask_view kept, mask_view bits, ranked_tile& out) {
  if (!kept.is_absent()) return bitspan::compact(warp, kept, bits, out.bits());
  bitspan::copy(warp, bits, out.bits().slice(0, bits.size()));
  return bits.size();
}

/// A field's validity is its `valid` mask, compacted by its `entries` mask.
template <class Group>
BITSPAN_HOST_DEVICE void write_validity(Group warp, tile_in_chunk const& at, field_output const& out,
                                        ranked_tile& bits) {
  tile_share const entries = at.share(out.tests.entries);
  keep_bits(warp, at.mask(out.tests.entries), at.mask(out.tests.valid), bits);
  bitspan::copy(warp, bits.bits().slice(entries.skipped, entries.skipped + entries.count),
                out.validity.slice(entries.first, entries.first + entries.count));
}

/// A list's offset is the rank, in the `elements` mask, of the level that begins the list.
template <class Group>
BITSPAN_HOST_DEVICE void write_offsets(Group warp, tile_in_chunk const& at, field_output const& out,
                                       ranked_tile& bits) {
  tile_share const lists = at.share(out.tests.entries);
  tile_share const elements = at.share(out.tests.elements);
  auto const offsets = out.offsets.subspan(lists.first, lists.count);
  bits.index(warp, keep_bits(warp, mask_view::absent(at.tile.size), at.mask(out.tests.elements), bits));
  bitspan::for_each_set_bit(warp, at.mask(out.tests.entries), [&](int64_t level, int64_t rank) {
    int64_t const list = rank - lists.skipped;
    if (list < 0 || list >= lists.count) return;
    offsets[list] = elements.first + bits.rank(static_cast<int32_t>(level)) - elements.skipped;
  });
  if (at.is_first() && warp.rank() == 0) out.offsets.back() = elements.total;
}

/// The leaf has a slot for each of its entries, and the page a value for each that passes the value test too.
template <class Group>
BITSPAN_HOST_DEVICE slot_values values_for(Group warp, tile_in_chunk const& at, leaf_output const& out,
                                           ranked_tile& bits) {
  int64_t const values =
      bits.index(warp, keep_bits(warp, at.mask(out.entries), at.mask(at.tile.leaf.value_test), bits));
  return {bits, at.in.values(at.tile.page), at.in.first_value(at.tile), values,
          static_cast<int32_t>(at.share(out.entries).skipped)};
}

template <class Group>
BITSPAN_HOST_DEVICE void write_number_tile(Group warp, tile_in_chunk const& at, leaf_output const& out,
                                           ranked_tile& bits) {
  tile_share const slots = at.share(out.entries);
  slot_values const in = values_for(warp, at, out, bits);
  auto const bytes = out.data.subspan(slots.first * out.width, slots.count * out.width);
  if (out.width == 8) write_numbers<uint64_t, uint64_t>(warp, in, bytes);
  if (out.width == 4) write_numbers<uint32_t, uint32_t>(warp, in, bytes);
  if (out.width == 2) write_numbers<std::uint16_t, uint32_t>(warp, in, bytes);
  if (out.width == 1) write_numbers<uint8_t, uint32_t>(warp, in, bytes);
}

struct string_state {
  ranked_tile bits;
  string_stage stage;
};

template <class Group>
BITSPAN_HOST_DEVICE void write_string_tile(Group warp, tile_in_chunk const& at, leaf_output const& out,
                                           string_state& shared) {
  tile_share const slots = at.share(out.entries);
  tile_share const characters = at.share(at.tile.leaf.character_counter());
  bool const is_last = at.part + 1 == at.parts;
  if (at.is_first() && is_last && warp.rank() == 0) out.offsets.back() = characters.total;
  int64_t const step = divide_up(characters.count, at.parts);
  string_output const to{out.offsets.subspan(slots.first, slots.count), is_last, out.data,
                         characters.first + at.part * step, characters.first + (at.part + 1) * step};
  write_strings(warp, values_for(warp, at, out, shared.bits), to, characters.first, shared.stage);
}

/// Returns whether every decimal fitted.
template <class Group>
BITSPAN_HOST_DEVICE bool write_other_tile(Group warp, tile_in_chunk const& at, leaf_output const& out,
                                          ranked_tile& bits) {
  tile_share const slots = at.share(out.entries);
  slot_values const in = values_for(warp, at, out, bits);
  auto const bytes = out.data.subspan(slots.first * out.width, slots.count * out.width);
  physical_type const physical = at.tile.leaf.physical;
  bool fits = true;
  if (out.type == type_id::boolean) {
    bitspan::pack_if(warp, out.booleans.slice(slots.first, slots.first + slots.count),
                     [&](int64_t slot) { return in.has_value(slot) && in.table.boolean(in.entry(slot)); });
  } else if (out.type == type_id::decimal || physical == physical_type::int96) {
    write_each<int128_t>(warp, in, bytes, [&](int64_t entry) -> int128_t {
      if (physical == physical_type::int32) return in.table.number<int32_t>(entry);
      if (physical == physical_type::int64) return in.table.number<int64_t>(entry);
      if (physical == physical_type::int96) return cuda::std::bit_cast<int128_t>(from_int96(in.table.suffix(entry)));
      return from_big_endian(in.table, entry, fits);
    });
  } else {
    write_fixed_bytes(warp, in, out.width, bytes);
  }
  return fits;
}

constexpr int64_t part_characters = 256 << 10;

/// One kernel for all of these would need the registers of the largest, and so run fewer warps at once.
enum class decoder : uint8_t { nesting, numbers, strings, others };

bool needs(decoder kernel, leaf_layout const& leaf) {
  data_type const type = leaf.stored.type;
  physical_type const physical = leaf.stored.physical;
  if (kernel == decoder::nesting) return leaf.top.min_definition > 0;
  if (type.id == type_id::null) return false;
  if (type.is_text()) return kernel == decoder::strings;
  bool const is_number = type.width() > 0 && type.width() <= 8 && physical != physical_type::fixed_byte_array;
  return kernel == (is_number ? decoder::numbers : decoder::others);
}

/// Calls `decode(warp, tile, state)` for the chunk's tiles of the leaves that need a kernel.
template <class State, class Decode>
void for_each_tile(context& ctx, decoder kernel, pass const& pages, row_bounds const& begin, row_bounds const& end,
                   Decode const& decode) {
  std::vector<int64_t> before{0};
  for (int64_t leaf = 0; leaf < std::ssize(pages.host_leaves); ++leaf) {
    leaf_bounds const from = begin.of(pages.host_leaves, leaf);
    leaf_bounds const to = end.of(pages.host_leaves, leaf);
    int64_t const tiles = to.tile() + 1 - from.tile();
    int32_t const counter = pages.host_leaves[leaf].character_counter();
    int64_t const parts = kernel == decoder::strings ? (to[counter] - from[counter]) / tiles / part_characters + 1 : 1;
    before.push_back(before.back() + (needs(kernel, pages.layout.leaves[leaf]) ? tiles * parts : 0));
  }
  if (before.back() == 0) return;
  auto const uploaded = ctx.space.upload(before);
  chunk_tiles const tiles{pages.view(), uploaded.const_view(), begin.sums.const_view(), end.sums.const_view()};
  ctx.on.for_each_warp<State>(
      before.back(), [=] KERNEL(auto warp, int64_t index, State& shared) { decode(warp, tiles[index], shared); });
}

}  // namespace

table decode_chunk(context& ctx, pass& pages, row_bounds const& begin, row_bounds const& end) {
  chunk_outputs out = allocate_outputs(ctx, pages, begin, end);
  auto const leaf_buffer = ctx.space.upload(out.leaves);
  auto const field_buffer = ctx.space.upload(out.fields);
  auto const leaves = leaf_buffer.const_view();
  auto const fields = field_buffer.const_view();
  auto const errors = pages.errors.word();

  for_each_tile<ranked_tile>(
      ctx, decoder::nesting, pages, begin, end, [=] KERNEL(auto warp, tile_in_chunk const& at, ranked_tile& bits) {
        for (field_output const& field : fields.subspan(leaves[at.leaf].first_field, leaves[at.leaf].fields)) {
          if (!field.validity.empty()) write_validity(warp, at, field, bits);
          if (!field.offsets.empty()) write_offsets(warp, at, field, bits);
        }
      });
  for_each_tile<ranked_tile>(ctx, decoder::numbers, pages, begin, end,
                             [=] KERNEL(auto warp, tile_in_chunk const& at, ranked_tile& bits) {
                               write_number_tile(warp, at, leaves[at.leaf], bits);
                             });
  for_each_tile<string_state>(ctx, decoder::strings, pages, begin, end,
                              [=] KERNEL(auto warp, tile_in_chunk const& at, string_state& shared) {
                                write_string_tile(warp, at, leaves[at.leaf], shared);
                              });
  for_each_tile<ranked_tile>(ctx, decoder::others, pages, begin, end,
                             [=] KERNEL(auto warp, tile_in_chunk const& at, ranked_tile& bits) {
                               if (!write_other_tile(warp, at, leaves[at.leaf], bits)) {
                                 errors.raise(fault::decimal_size, at.tile.page);
                               }
                             });
  pages.check();
  return std::move(out.rows);
}

}  // namespace formats::parquet::inline SIDE
