// Stage 3: each page's levels, and its dictionary indexes or booleans, first as plain numbers and then as runs.
#include "common/error.hpp"
#include "common/error_word.hpp"
#include "parquet/write/pages.hpp"
#include "parquet/write/runs.hpp"

namespace formats::parquet::inline SIDE {
namespace {

enum class stream_kind : uint8_t { levels, indexes, booleans };
enum class write_fault : uint8_t { missing_value };

struct stream_job {
  stream_kind kind = stream_kind::levels;
  int32_t width = 0;  // Zero where the page has no such stream.
  int64_t count = 0;
  int64_t numbers = 0;  // Where its numbers wait: a byte for each level, four for anything else.
  int64_t encoded = 0;  // Where its bytes go.

  BITSPAN_HOST_DEVICE int64_t numbers_size() const {
    return width == 0 ? 0 : count * (kind == stream_kind::levels ? 1 : 4);
  }
  BITSPAN_HOST_DEVICE int64_t room() const { return width == 0 ? 0 : length_size + max_hybrid_size(count, width); }
  BITSPAN_HOST_DEVICE span<uint8_t> numbers_in(span<uint8_t> all) const { return all.subspan(numbers, numbers_size()); }
};

/// The last stream is empty, and holds the totals.
std::vector<stream_job> plan_streams(page_set const& set) {
  std::vector<stream_job> streams(1);
  streams.reserve(set.pages.size() * streams_per_page + 1);
  auto const add = [&](stream_kind kind, int width, int64_t count) {
    stream_job& job = streams.back();
    job = {kind, width, count, job.numbers, job.encoded};
    streams.push_back({.numbers = round_up(job.numbers + job.numbers_size(), 16), .encoded = job.encoded + job.room()});
  };
  for (page_job const& page : set.pages) {
    chunk_job const& chunk = set.chunks[page.chunk];
    add(stream_kind::levels, bit_width(chunk.stored.levels.repetition), page.extent.levels);
    add(stream_kind::levels, bit_width(chunk.stored.levels.valid), page.extent.levels);
    if (chunk.stored.physical == physical_type::boolean) {
      add(stream_kind::booleans, 1, page.extent.values);
    } else {
      add(stream_kind::indexes, bit_width(static_cast<uint32_t>(chunk.distinct.entries.size)), page.extent.values);
    }
  }
  return streams;
}

/// Returns whether every field that may not be null has a value.
template <class Group>
BITSPAN_HOST_DEVICE bool list_numbers(Group block, chunk_job const& chunk, page_nesting const& nesting,
                                      page_extent const& extent, span<stream_job const> streams, span<uint8_t> all) {
  auto const repetitions = streams[0].numbers_in(all);
  auto const definitions = streams[1].numbers_in(all);
  int64_t const missing = block.sum(extent.levels, [&](int64_t i) {
    level_pair const level = nesting.level(i);
    if (!repetitions.empty()) repetitions[i] = level.repetition;
    if (!definitions.empty()) definitions[i] = level.definition;
    return level.is_missing;
  });

  auto const numbers = view_as<uint32_t>(streams[2].numbers_in(all));
  if (!numbers.empty()) {
    column const values = chunk.values.slice(extent.entries.begin, extent.entries.end);
    auto const indexes =
        chunk.distinct.built ? chunk.distinct.indices.subspan(extent.entries.begin) : span<int32_t const>{};
    bitspan::for_each_set_bit(block, values.validity, [&](int64_t row, int64_t rank) {
      numbers[rank] = indexes.empty() ? uint32_t{values.booleans[row]} : indexes[row];
    });
  }
  return missing == 0;
}

/// Levels follow their length, and indexes their width, which is there even without a single index.
template <class Group>
BITSPAN_HOST_DEVICE int64_t encode_stream(Group warp, stream_job const& job, bytes_view listed, span<uint8_t> out) {
  if (job.width == 0) return 0;
  if (job.kind == stream_kind::levels) {
    int64_t const size = encode_hybrid(warp, listed, job.width, out.subspan(length_size));
    if (warp.rank() == 0) store_unaligned(out, 0, static_cast<uint32_t>(size));
    return length_size + size;
  }
  auto const numbers = view_as<uint32_t const>(listed);
  if (job.kind == stream_kind::booleans) {
    pack_numbers(warp, numbers, 1, out);
    return packed_size(job.count, 1);
  }
  auto const either = [](uint32_t a, uint32_t b) { return a | b; };
  int const width = bit_width(warp.reduce(job.count, uint32_t{1}, either, [&](int64_t i) { return numbers[i]; }));
  if (warp.rank() == 0) out[0] = static_cast<uint8_t>(width);
  return 1 + encode_hybrid(warp, numbers, width, out.subspan(1));
}

}  // namespace

page_streams encode_streams(context& ctx, page_set const& set) {
  auto const planned = plan_streams(set);
  page_streams out{{}, ctx.space.allocate<uint8_t>(planned.back().encoded)};
  auto const number_buffer = ctx.space.allocate<uint8_t>(planned.back().numbers);
  auto const size_buffer = ctx.space.allocate<int64_t>(std::ssize(planned) - 1);
  auto const stream_buffer = ctx.space.upload(planned);
  auto const chunk_buffer = ctx.space.upload(set.chunks);
  auto const page_buffer = ctx.space.upload(set.pages);
  error_flag<write_fault> flag{ctx.space};

  auto const streams = stream_buffer.const_view();
  auto const numbers = number_buffer.view();
  ctx.on.for_each_block(
      page_buffer.size(), [=, chunks = chunk_buffer.const_view(), pages = page_buffer.const_view(),
                           paths = set.path_fields.const_view(), errors = flag.word()] KERNEL(auto block, int64_t i) {
        page_job const page = pages[i];
        chunk_job const& chunk = chunks[page.chunk];
        page_nesting const nesting{paths.subspan(chunk.first_field, chunk.depth), page.rows, page.ordinal};
        if (!list_numbers(block, chunk, nesting, page.extent, streams.subspan(i * streams_per_page), numbers)) {
          errors.raise(write_fault::missing_value, page.chunk);
        }
      });
  if (auto const error = flag.raised()) {
    fail("column ", set.fields.path(set.chunks[error->where].field),
         ": it has a null where Parquet allows none, in a map's key or a field that is not nullable");
  }

  ctx.on.for_each_warp(size_buffer.size(), [=, encoded = out.owner.view(), sizes = size_buffer.view()] KERNEL(
                                               auto warp, int64_t i) {
    stream_job const job = streams[i];
    int64_t const size = encode_stream(warp, job, job.numbers_in(numbers), encoded.subspan(job.encoded, job.room()));
    if (warp.rank() == 0) sizes[i] = size;
  });
  auto const sizes = size_buffer.download();
  out.encoded.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i)
    out.encoded.push_back(out.owner.view().subspan(planned[i].encoded, sizes[i]));
  return out;
}

}  // namespace formats::parquet::inline SIDE
