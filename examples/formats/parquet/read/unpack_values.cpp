// Stage 3: does the part of each encoding that must go from first value to last, a warp for each page.
#include "parquet/read/byte_arrays.hpp"
#include "parquet/read/hybrid.hpp"
#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// One page's job. Each step fills `table` and returns whether the page was sound.
struct page_unpacker {
  page_info page;
  leaf_info leaf;
  int64_t count;            // Of its values, without the nulls.
  int64_t dictionary_size;  // Zero if it has none.
  value_table table;
  fault cause = fault::values;

  /// The scratch is up to three arrays of `count + 1` numbers.
  BITSPAN_HOST_DEVICE span<uint32_t> array(int index) const {
    return view_as<uint32_t>(page.scratch).subspan(index * (count + 1), count + 1);
  }

  /// RLE booleans, after their length, and dictionary indexes, after their width.
  template <class Group>
  BITSPAN_HOST_DEVICE bool indexes(Group warp) {
    bool const are_booleans = page.value_encoding == encoding::rle;
    byte_cursor in{page.data};
    int const width = are_booleans ? 1 : in.byte();
    bytes_view const runs = are_booleans ? in.take(in.little_endian<uint32_t>()) : in.rest();
    if (width > 32) return false;
    auto const numbers = array(0).first(count);
    int64_t const largest = decode_hybrid(warp, runs, width, numbers);
    table = {.indexes = numbers};
    if (largest >= 0) cause = fault::dictionary_index;
    return largest >= 0 && (are_booleans || largest < dictionary_size);
  }

  template <class Number, class Group>
  BITSPAN_HOST_DEVICE bool delta_numbers(Group warp) {
    byte_cursor in{page.data};
    decode_delta(warp, in, view_as<Number>(page.scratch).first(count));
    table = {.data = page.scratch, .width = leaf.width};
    return !in.failed();
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool delta_strings(Group warp) {
    bool const has_prefixes = page.value_encoding == encoding::delta_byte_array;
    cause = fault::lengths;
    auto const prefixes = has_prefixes ? array(1).first(count) : span<uint32_t>{};
    return find_delta_strings(warp, page.data, count, array(0), prefixes, table) &&
           (!has_prefixes || link_prefixes(warp, array(2), leaf.width, table));
  }

  /// The first bytes of all values, then their second bytes, and so on.
  template <class Group>
  BITSPAN_HOST_DEVICE bool split_streams(Group warp) {
    int64_t const stride = page.data.ssize() / leaf.width;
    if (stride < count || stride * leaf.width != page.data.ssize()) return false;
    warp.for_each(count, [from = page.data, to = page.scratch, width = leaf.width, stride](int64_t i) {
      for (int64_t byte = 0; byte < width; ++byte) to[i * width + byte] = from[byte * stride + i];
    });
    table = {.data = page.scratch, .width = leaf.width};
    return true;
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool plain(Group warp, string_window& shared) {
    if (leaf.physical == physical_type::byte_array) {
      cause = fault::lengths;
      return find_plain_strings(warp, page.data, count, array(0), shared, table);
    }
    table = {.data = page.data, .width = leaf.width};
    return page.data.ssize() >= (leaf.physical == physical_type::boolean ? packed_size(count, 1) : count * leaf.width);
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool run(Group warp, string_window& shared) {
    switch (page.value_encoding) {
      case encoding::plain: return plain(warp, shared);
      case encoding::rle:
      case encoding::dictionary: return indexes(warp);
      case encoding::delta_binary_packed:
        return leaf.width == 4 ? delta_numbers<uint32_t>(warp) : delta_numbers<uint64_t>(warp);
      case encoding::byte_stream_split: return split_streams(warp);
      default: return delta_strings(warp);
    }
  }
};

BITSPAN_HOST_DEVICE page_unpacker unpacker_for(pass_view const& in, int64_t index) {
  page_info const page = in.pages[index];
  leaf_info const leaf = in.leaves[page.leaf];
  auto const values = leaf.totals_in(in.totals, leaf.value_test);
  int64_t const count =
      values[in.page_tiles[index + 1] - leaf.first_tile] - values[in.page_tiles[index] - leaf.first_tile];
  return {page, leaf, page.type == page_type::dictionary ? page.count : count,
          page.dictionary < 0 ? 0 : in.pages[page.dictionary].count};
}

}  // namespace

void unpack_values(context& ctx, pass& pages) {
  pass_view const in = pages.view();
  auto const errors = pages.errors.word();
  auto const tables = pages.tables.view();
  ctx.on.for_each_warp<string_window>(tables.ssize(), [=] KERNEL(auto warp, int64_t page, string_window& shared) {
    page_unpacker job = unpacker_for(in, page);
    if (job.count > 0 && !job.run(warp, shared)) errors.raise(job.cause, page);
    if (warp.rank() == 0) tables[page] = job.table;
  });
  pages.check();
  if (std::ranges::none_of(pages.host_leaves, &leaf_info::is_text)) return;

  auto const totals = pages.totals.view();
  ctx.on.for_each_warp(pages.tiles, [=] KERNEL(auto warp, int64_t index) {
    tile_info const tile = in.tile(index);
    if (!tile.leaf.is_text) return;
    auto const values = tile.leaf.totals_in(in.totals, tile.leaf.value_test);
    int64_t const characters = count_characters(warp, in, tile, values[tile.index + 1] - values[tile.index]);
    if (warp.rank() == 0) tile.leaf.totals_in(totals, tile.leaf.character_counter())[tile.index] = characters;
  });
  ctx.on.for_each_block(in.leaves.ssize(), [=] KERNEL(auto block, int64_t index) {
    leaf_info const leaf = in.leaves[index];
    if (leaf.is_text) accumulate_counts(block, leaf.totals_in(totals, leaf.character_counter()));
  });
}

}  // namespace formats::parquet::inline SIDE
