// Stage 3: does the part of each encoding that must go from first value to last.
#include "parquet/read/byte_arrays.hpp"
#include "parquet/read/each_page.hpp"
#include "parquet/read/hybrid.hpp"
#include "parquet/read/totals.hpp"

namespace formats::parquet::inline SIDE {
namespace {

BITSPAN_HOST_DEVICE bool is_chain(encoding values, physical_type type) {
  return values == encoding::plain ? type == physical_type::byte_array
                                   : values == encoding::rle || values == encoding::dictionary;
}

/// One page's job. Each step fills `table` and returns whether the page was sound.
struct page_unpacker {
  page_info page;
  leaf_info leaf;
  span<uint8_t> scratch;
  int64_t count;            // Of its values, without the nulls.
  int64_t dictionary_size;  // Zero if it has none.
  value_table table;
  fault cause = fault::values;

  /// The scratch is up to three arrays of `count + 1` numbers.
  BITSPAN_HOST_DEVICE span<uint32_t> array(int index) const {
    return view_as<uint32_t>(scratch).subspan(index * (count + 1), count + 1);
  }

  /// RLE booleans, after their length, and dictionary indexes, after their width.
  template <class Group>
  BITSPAN_HOST_DEVICE bool indexes(Group group, span<chain_segment> room) {
    bool const are_booleans = page.value_encoding == encoding::rle;
    byte_cursor in{page.data};
    int const width = are_booleans ? 1 : in.byte();
    bytes_view const runs = are_booleans ? in.take(in.little_endian<uint32_t>()) : in.rest();
    if (width > 32) return false;
    auto const numbers = array(0).first(count);
    auto const marks = view_as<run_mark>(scratch).last(divide_up(count, numbers_per_mark));
    int64_t const largest = decode_hybrid(group, {runs, width}, room, marks, numbers);
    table = {.indexes = numbers};
    if (largest >= 0) cause = fault::dictionary_index;
    return largest >= 0 && (are_booleans || largest < dictionary_size);
  }

  template <class Number, class Group>
  BITSPAN_HOST_DEVICE bool delta_numbers(Group warp) {
    byte_cursor in{page.data};
    decode_delta(warp, in, view_as<Number>(scratch).first(count));
    table = {.data = scratch, .width = leaf.width};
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
    warp.for_each(count, [from = page.data, to = scratch, width = leaf.width, stride](int64_t i) {
      for (int64_t byte = 0; byte < width; ++byte) to[i * width + byte] = from[byte * stride + i];
    });
    table = {.data = scratch, .width = leaf.width};
    return true;
  }

  BITSPAN_HOST_DEVICE bool plain() {
    table = {.data = page.data, .width = leaf.width};
    return page.data.ssize() >= (leaf.physical == physical_type::boolean ? packed_size(count, 1) : count * leaf.width);
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool unpack_chain(Group group, span<chain_segment> room) {
    if (page.value_encoding != encoding::plain) return indexes(group, room);
    cause = fault::lengths;
    return find_plain_strings(group, page.data, count, array(0), room, table);
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool unpack_other(Group warp) {
    switch (page.value_encoding) {
      case encoding::plain: return plain();
      case encoding::delta_binary_packed:
        return leaf.width == 4 ? delta_numbers<uint32_t>(warp) : delta_numbers<uint64_t>(warp);
      case encoding::byte_stream_split: return split_streams(warp);
      default: return delta_strings(warp);
    }
  }
};

BITSPAN_HOST_DEVICE page_unpacker unpacker_for(pass_view const& in, int64_t index, span<uint8_t> scratch) {
  page_info const page = in.pages[index];
  leaf_info const leaf = in.leaves[page.leaf];
  int64_t const values = page.type == page_type::dictionary ? page.count : in.count_in_page(index, leaf.value_test);
  return {page, leaf, scratch, values, page.dictionary < 0 ? 0 : in.pages[page.dictionary].count};
}

/// Where each page's scratch begins, and where the last ends.
std::vector<int64_t> plan_scratch(pass const& pages) {
  std::vector<int64_t> offsets(pages.headers.size() + 1);
  for (std::size_t i = 0; i < pages.headers.size(); ++i) {
    leaf_type const& type = pages.layout.leaves[pages.leaf_of_page[i]].stored;
    offsets[i + 1] = offsets[i] + unpacked_value_size(*pages.headers[i], type, pages.counts[i].values);
  }
  require_below_ceiling("the values of one pass claim", offsets.back(), pages.ceiling);
  return offsets;
}

page_lists list_chains(pass const& pages) {
  page_lists chains;
  for (int32_t page = 0; page < std::ssize(pages.headers); ++page) {
    page_header const& header = *pages.headers[page];
    int32_t const values = pages.counts[page].values;
    if (values == 0 || !is_chain(header.values, pages.host_leaves[pages.leaf_of_page[page]].physical)) continue;
    chains.add(page, header.values == encoding::plain ? header.size : values);
  }
  return chains;
}

void build_tables(context& ctx, pass& pages) {
  pass_view const in = pages.view();
  auto const errors = pages.errors.word();
  auto const tables = pages.tables.view();
  auto const host_offsets = plan_scratch(pages);
  auto const uploaded = ctx.space.upload(host_offsets);
  auto const offsets = uploaded.const_view();
  auto const scratch = pages.bytes.emplace_back(ctx.space.allocate<uint8_t>(host_offsets.back())).view();
  ctx.on.for_each_warp(tables.ssize(), [=] KERNEL(auto warp, int64_t page) {
    page_unpacker job = unpacker_for(in, page, scratch.slice(offsets[page], offsets[page + 1]));
    bool const is_ours = job.count > 0 && !is_chain(job.page.value_encoding, job.leaf.physical);
    if (is_ours && !job.unpack_other(warp)) errors.raise(job.cause, page);
    if (warp.rank() == 0) tables[page] = job.table;
  });
  for_each_page(ctx, list_chains(pages), [=] KERNEL(auto group, int64_t page, span<chain_segment> room) {
    page_unpacker job = unpacker_for(in, page, scratch.slice(offsets[page], offsets[page + 1]));
    if (!job.unpack_chain(group, room)) errors.raise(job.cause, page);
    if (group.rank() == 0) tables[page] = job.table;
  });
  pages.check();
}

void count_all_characters(context& ctx, pass& pages) {
  pass_view const in = pages.view();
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

}  // namespace

void unpack_values(context& ctx, pass& pages) {
  build_tables(ctx, pages);
  if (std::ranges::any_of(pages.host_leaves, &leaf_info::is_text)) count_all_characters(ctx, pages);
}

}  // namespace formats::parquet::inline SIDE
