// SPDX-License-Identifier: Apache-2.0
//
// Stage 4: each page's body is its streams, and then any PLAIN values.
#include "common/byte_cursor.hpp"
#include "common/copy_bytes.hpp"
#include "parquet/string_stage.hpp"
#include "parquet/write/pages.hpp"

namespace formats::parquet::inline SIDE {
namespace {

struct body_job {
  int32_t chunk;
  bool is_dictionary;
  entry_range entries;
  bytes_view streams[streams_per_page];
  int64_t begin;
  int64_t plain_begin;  // Aligned for any value.
  int64_t end;

  BITSPAN_HOST_DEVICE column plain_values(chunk_job const& of) const {
    return (is_dictionary ? of.distinct.entries : of.values).slice(entries.begin, entries.end);
  }
};

struct block_stages {
  string_stage of_warp[8];
};

/// A lane for each string. A warp's strings lie together, and if they are long it copies one at a time.
template <class Group>
BITSPAN_HOST_DEVICE void write_plain_strings(Group block, column const& values, span<uint8_t> out,
                                             block_stages& shared) {
  auto const warp = block.subgroup();
  string_stage& stage = span<string_stage>{shared.of_warp}[block.rank() / warp.size()];
  for (int64_t first = 0; first < values.size; first += block.size()) {
    int64_t const row = first + block.rank();
    bool const is_valid = row < values.size && values.validity[row];
    bytes_view const text = is_valid ? values.text(row) : bytes_view{};
    int64_t const size = is_valid ? length_size + text.ssize() : 0;
    int64_t const end = block.inclusive_scan(size);
    int64_t const warp_begin = warp.broadcast(end - size, 0);
    auto const of_warp = out.slice(warp_begin, warp.broadcast(end, warp.size() - 1));
    if (stage.suits(warp, of_warp.ssize())) {
      auto const to = stage.from(end - size - warp_begin);
      if (is_valid) {
        store_unaligned(to, 0, static_cast<uint32_t>(text.size()));
        copy_bytes(text, to.subspan(length_size, text.size()));
      }
      stage.flush(warp, of_warp);
    } else {
      if (is_valid) store_unaligned(out, end - size, static_cast<uint32_t>(text.size()));
      for (int lane = 0; lane < warp.size(); ++lane) {
        byte_copy const each = warp.broadcast(byte_copy{text, out.slice(end - text.ssize(), end)}, lane);
        copy_bytes(warp, each.from, each.to);
      }
    }
    out = out.subspan(block.broadcast(end, block.size() - 1));
  }
}

/// For the types whose stored bytes are not those of the column.
BITSPAN_HOST_DEVICE void convert_value(column const& values, storage const& stored, int64_t row, span<uint8_t> out) {
  type_id const type = values.type.id;
  if (type == type_id::fixed_binary || type == type_id::float16) {
    copy_bytes(values.data.subspan(row * stored.width, stored.width), out);
  } else {
    int128_t const value = integer_at(values, row);
    store_integer(type == type_id::wide_timestamp ? stored_time(stored, value) : value, type == type_id::decimal, out);
  }
}

template <class Group>
BITSPAN_HOST_DEVICE void write_plain(Group warp, column const& values, storage const& stored, span<uint8_t> out) {
  bool const is_number = stored.physical != physical_type::fixed_byte_array && stored.width == values.type.width();
  if (is_number && stored.width == 4) {
    bitspan::compact(warp, values.validity, values.values<uint32_t>().first(values.size), view_as<uint32_t>(out));
  } else if (is_number) {
    bitspan::compact(warp, values.validity, values.values<uint64_t>().first(values.size), view_as<uint64_t>(out));
  } else {
    bitspan::for_each_set_bit(warp, values.validity, [&](int64_t row, int64_t rank) {
      convert_value(values, stored, row, out.subspan(rank * stored.width, stored.width));
    });
  }
}

std::vector<body_job> plan_bodies(page_set const& set, page_streams const& streams, std::vector<page_body>& bodies) {
  std::vector<body_job> jobs;
  jobs.reserve(set.pages.size() + set.chunks.size());
  auto const add = [&](body_job job, encoding values, int64_t count, int64_t plain_size) {
    int64_t front = 0;
    for (bytes_view const stream : job.streams) front += stream.ssize();
    job.plain_begin = round_up((jobs.empty() ? 0 : jobs.back().end) + front, 16);
    job.begin = job.plain_begin - front;
    job.end = job.plain_begin + plain_size;
    jobs.push_back(job);
    bodies.push_back({job.chunk, job.is_dictionary, values, count, {}});
  };
  for (std::size_t i = 0; i < set.pages.size(); ++i) {
    page_job const& page = set.pages[i];
    chunk_job const& chunk = set.chunks[page.chunk];
    column const& entries = chunk.distinct.entries;
    bool const is_indexed = page.ordinal < chunk.indexed_pages;
    if (is_indexed && page.ordinal == 0) {
      add({page.chunk, true, {0, entries.size}}, encoding::plain, entries.size, dictionary_size(entries, chunk.stored));
    }
    auto const own = view_of(streams.encoded).subspan(i * streams_per_page);
    add({page.chunk, false, page.extent.entries, {own[0], own[1], own[2]}},
        is_indexed ? encoding::dictionary : encoding::plain, page.extent.levels,
        is_indexed ? 0 : page.extent.plain_size);
  }
  return jobs;
}

/// One warp would be at a dictionary long after the others have finished their pages.
std::vector<body_job> cut_dictionaries(page_set const& set, std::vector<body_job> jobs) {
  constexpr int64_t step = 8192;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    chunk_job const& chunk = set.chunks[jobs[i].chunk];
    if (!jobs[i].is_dictionary || chunk.values.type.is_text() || jobs[i].entries.end - jobs[i].entries.begin <= step)
      continue;
    body_job rest = jobs[i];
    jobs[i].entries.end = rest.entries.begin += step;
    jobs[i].end = rest.begin = rest.plain_begin += step * chunk.stored.width;
    jobs.push_back(rest);
  }
  return jobs;
}

}  // namespace

std::vector<page_body> write_bodies(context& ctx, page_set& set, page_streams const& streams) {
  std::vector<page_body> bodies;
  auto const planned = plan_bodies(set, streams, bodies);
  auto const bytes = set.storage.keep(ctx.space.allocate<uint8_t>(planned.empty() ? 0 : planned.back().end));
  auto const jobs = set.storage.keep(ctx.space.upload(cut_dictionaries(set, planned)));
  auto const chunks = set.storage.keep(ctx.space.upload(set.chunks));
  ctx.on.for_each_warp(jobs.ssize(), [=] KERNEL(auto warp, int64_t i) {
    body_job const& job = jobs[i];
    int64_t at = job.begin;
    for (bytes_view const stream : job.streams) {
      copy_bytes(warp, stream, bytes.subspan(at, stream.size()));
      at += stream.ssize();
    }
    chunk_job const& chunk = chunks[job.chunk];
    if (job.end == job.plain_begin || chunk.values.type.is_text()) return;
    write_plain(warp, job.plain_values(chunk), chunk.stored, bytes.slice(job.plain_begin, job.end));
  });
  ctx.on.for_each_block<block_stages>(jobs.ssize(), [=] KERNEL(auto block, int64_t i, block_stages& shared) {
    body_job const& job = jobs[i];
    chunk_job const& chunk = chunks[job.chunk];
    if (job.end == job.plain_begin || !chunk.values.type.is_text()) return;
    write_plain_strings(block, job.plain_values(chunk), bytes.slice(job.plain_begin, job.end), shared);
  });
  for (std::size_t i = 0; i < bodies.size(); ++i) bodies[i].bytes = bytes.slice(planned[i].begin, planned[i].end);
  return bodies;
}

}  // namespace formats::parquet::inline SIDE
