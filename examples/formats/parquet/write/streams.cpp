// SPDX-License-Identifier: Apache-2.0
//
// Stage 3: each page's levels, and its dictionary indexes or booleans: first bit-packed, and then with runs.
#include "common/error.hpp"
#include "common/error_word.hpp"
#include "parquet/write/pages.hpp"
#include "parquet/write/runs.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// A flat column's levels are its `validity`, and need no packing.
enum class stream_kind : uint8_t { validity, levels, indexes, booleans };
enum class write_fault : uint8_t { missing_value };

constexpr int64_t levels_per_warp = 1024;

struct stream_job {
  stream_kind kind = stream_kind::levels;
  uint8_t width = 0;  // Zero where the page has no such stream.
  int32_t count = 0;
  int64_t first_word = 0;  // Where its packed numbers wait. Before them, indexes have a word each.
  int64_t first_byte = 0;  // Where its encoding goes.

  BITSPAN_HOST_DEVICE int64_t loose_words() const { return kind == stream_kind::indexes && width > 0 ? count : 0; }
  BITSPAN_HOST_DEVICE int64_t bits() const { return int64_t{count} * width; }
  BITSPAN_HOST_DEVICE int64_t packed_words() const {
    return kind == stream_kind::validity ? 0 : bitspan::num_bitmask_words(bits());
  }
  BITSPAN_HOST_DEVICE int64_t room() const { return width == 0 ? 0 : length_size + max_hybrid_size(count, width); }
  BITSPAN_HOST_DEVICE span<uint32_t> packed_in(span<uint32_t> all) const {
    return all.subspan(first_word + loose_words(), packed_words());
  }
  BITSPAN_HOST_DEVICE bitspan::packed_span<uint32_t> fields_in(span<uint32_t> all, int bits) const {
    return {mutable_mask{packed_in(all)}, bits, count};
  }
};

struct stream_plan {
  std::vector<stream_job> streams;
  std::vector<int64_t> level_warps{0};  // Before each page, and after the last.
  int64_t words = 0;
  int64_t bytes = 0;

  void add(stream_kind kind, int width, int64_t count) {
    stream_job const job{kind, static_cast<uint8_t>(width), static_cast<int32_t>(count), words, bytes};
    streams.push_back(job);
    words += job.loose_words() + job.packed_words();
    bytes += job.room();
  }
};

[[noreturn]] void refuse_null(page_set const& set, int64_t chunk) {
  fail("column ", set.fields.path(set.chunks[chunk].field),
       ": it has a null where Parquet allows none, in a map's key or a field that is not nullable");
}

stream_plan plan_streams(page_set const& set) {
  stream_plan plan;
  plan.streams.reserve(set.pages.size() * streams_per_page);
  for (page_job const& page : set.pages) {
    chunk_job const& chunk = set.chunks[page.chunk];
    int64_t const levels = page.extent.levels;
    bool const is_flat = chunk.depth == 1;
    if (is_flat && !chunk.stored.optional && page.extent.values < levels) refuse_null(set, page.chunk);
    plan.level_warps.push_back(plan.level_warps.back() + (is_flat ? 0 : divide_up(levels, levels_per_warp)));
    plan.add(stream_kind::levels, bit_width(chunk.stored.levels.repetition), levels);
    plan.add(is_flat ? stream_kind::validity : stream_kind::levels, bit_width(chunk.stored.levels.valid), levels);
    if (chunk.stored.physical == physical_type::boolean) {
      plan.add(stream_kind::booleans, 1, page.extent.values);
    } else {
      int64_t const entries = page.ordinal < chunk.indexed_pages ? larger(chunk.distinct.entries.size, 1) : 0;
      plan.add(stream_kind::indexes, bit_width(static_cast<uint32_t>(entries)), page.extent.values);
    }
  }
  return plan;
}

/// What the kernels of this stage see.
struct stream_view {
  span<chunk_job const> chunks;
  span<page_job const> pages;
  span<path_field const> paths;
  span<stream_job> streams;
  span<uint32_t> words;

  BITSPAN_HOST_DEVICE column values(int64_t page) const {
    return chunks[pages[page].chunk].values.slice(pages[page].extent.entries.begin, pages[page].extent.entries.end);
  }

  /// Without runs.
  BITSPAN_HOST_DEVICE int64_t value_bytes(int64_t page) const {
    stream_job const& packed = streams[page * streams_per_page + 2];
    return packed.width > 0 ? packed_size(packed.count, packed.width) : pages[page].extent.plain_size;
  }
};

/// A warp's repetition and definition levels. A gap after each lane's keeps the lanes in banks of their own.
struct level_stage {
  uint8_t levels[2][levels_per_warp + 4 * 32];
  BITSPAN_HOST_DEVICE uint8_t& at(int kind, int i) { return span{span{levels}[kind]}[i + i / 32 * 4]; }
};

/// A warp's worth of a nested page's levels. Returns whether every field that may not be null has a value.
template <class Group>
BITSPAN_HOST_DEVICE bool pack_levels(Group warp, stream_view const& in, int64_t index, int64_t first,
                                     level_stage& shared) {
  page_job const& page = in.pages[index];
  chunk_job const& chunk = in.chunks[page.chunk];
  page_nesting const nesting{in.paths.subspan(chunk.first_field, chunk.depth), page.rows, page.ordinal};
  int64_t const end = smaller(first + levels_per_warp, page.extent.levels);
  int64_t const share = levels_per_warp / warp.size();
  int64_t const missing = warp.sum(divide_up(end - first, share), [&](int64_t lane) {
    auto next = static_cast<int>(lane * share);
    bool is_missing = false;
    nesting.for_each_level(first + next, smaller(first + next + share, end), [&](level_pair level) {
      shared.at(0, next) = static_cast<uint8_t>(level.repetition);
      shared.at(1, next++) = static_cast<uint8_t>(level.definition);
      is_missing |= level.is_missing;
    });
    return is_missing;
  });
  for (int kind = 0; kind < 2; ++kind) {
    stream_job const& job = in.streams[index * streams_per_page + kind];
    if (job.width == 0) continue;
    bitspan::pack_with(warp, job.fields_in(in.words, job.width).slice(first, end),
                       [&](int64_t i) { return shared.at(kind, static_cast<int>(i)); });
  }
  return missing == 0;
}

/// The booleans or the indexes of a page's valid rows. Indexes get the least width that holds them.
template <class Group>
BITSPAN_HOST_DEVICE void pack_values(Group block, stream_view const& in, int64_t page) {
  stream_job& stored = in.streams[page * streams_per_page + 2];
  stream_job const job = stored;
  if (job.width == 0) return;
  column const values = in.values(page);
  if (job.kind == stream_kind::booleans) {
    bitspan::compact(block, values.validity, values.booleans, mutable_mask{job.packed_in(in.words)});
    return;
  }
  auto const of_rows = in.chunks[in.pages[page].chunk].distinct.indices;
  auto const indexes = view_as<int32_t>(in.words.subspan(job.first_word, job.count));
  bitspan::compact(block, values.validity, of_rows.subspan(in.pages[page].extent.entries.begin, values.size), indexes);
  auto const either = [](uint32_t a, uint32_t b) { return a | b; };
  int const width = bit_width(block.reduce(job.count, uint32_t{1}, either, [&](int64_t i) { return indexes[i]; }));
  bitspan::pack(block, indexes, job.fields_in(in.words, width));
  if (block.rank() == 0) stored.width = static_cast<uint8_t>(width);
}

/// Levels follow their length, and indexes their width, which is there even without a single index.
template <class Group>
BITSPAN_HOST_DEVICE int64_t encode_stream(Group warp, stream_view const& in, int64_t index, span<uint8_t> all) {
  stream_job const job = in.streams[index];
  if (job.width == 0) return 0;
  auto const out = all.subspan(job.first_byte, job.room());
  mask_view const bits = job.kind == stream_kind::validity ? in.values(index / streams_per_page).validity
                                                           : mask_view{job.packed_in(in.words), 0, job.bits()};
  if (job.kind == stream_kind::booleans) {
    store_bits(warp, bits, out.first(packed_size(job.count, 1)));
    return packed_size(job.count, 1);
  }
  int64_t const front = job.kind == stream_kind::indexes ? 1 : length_size;
  int64_t const size =
      encode_hybrid(warp, {bits, job.width}, in.value_bytes(index / streams_per_page) / 64, out.subspan(front));
  if (warp.rank() == 0) store_integer(job.kind == stream_kind::indexes ? job.width : size, false, out.first(front));
  return front + size;
}

void pack_all_levels(context& ctx, page_set const& set, stream_plan const& plan, stream_view const& in) {
  if (plan.level_warps.back() == 0) return;
  error_flag<write_fault> flag{ctx.space};
  auto const errors = flag.word();
  auto const uploaded = ctx.space.upload(plan.level_warps);
  auto const before = uploaded.const_view();
  ctx.on.for_each_warp<level_stage>(plan.level_warps.back(), [=] KERNEL(auto warp, int64_t i, level_stage& shared) {
    int64_t const page = bitspan::find_segment(before, i).value();
    if (!pack_levels(warp, in, page, (i - before[page]) * levels_per_warp, shared)) {
      errors.raise(write_fault::missing_value, in.pages[page].chunk);
    }
  });
  if (auto const error = flag.raised()) refuse_null(set, error->where);
}

}  // namespace

page_streams encode_streams(context& ctx, page_set const& set) {
  stream_plan const plan = plan_streams(set);
  table owner;
  stream_view const in{owner.keep(ctx.space.upload(set.chunks)), owner.keep(ctx.space.upload(set.pages)),
                       set.path_fields.view(), owner.keep(ctx.space.upload(plan.streams)),
                       owner.keep(ctx.space.allocate<uint32_t>(plan.words))};
  pack_all_levels(ctx, set, plan, in);
  ctx.on.for_each_block(in.pages.ssize(), [=] KERNEL(auto block, int64_t page) { pack_values(block, in, page); });

  page_streams out{{}, ctx.space.allocate<uint8_t>(plan.bytes)};
  auto const encoded = out.owner.view();
  auto const sizes = owner.keep(ctx.space.allocate<int64_t>(in.streams.ssize()));
  // The streams of one kind lie together, so that the warps of a block have like work.
  ctx.on.for_each_warp(sizes.ssize(), [=] KERNEL(auto warp, int64_t i) {
    int64_t const index = i % in.pages.ssize() * streams_per_page + i / in.pages.ssize();
    int64_t const size = encode_stream(warp, in, index, encoded);
    if (warp.rank() == 0) sizes[index] = size;
  });
  out.encoded.reserve(sizes.size());
  for (int64_t const size : ctx.space.download(sizes)) {
    out.encoded.push_back(encoded.subspan(plan.streams[out.encoded.size()].first_byte, size));
  }
  return out;
}

}  // namespace formats::parquet::inline SIDE
