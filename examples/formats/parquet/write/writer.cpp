// SPDX-License-Identifier: Apache-2.0
//
// The chunked writer. Each batch of rows becomes a row group.
#include "common/calendar.hpp"
#include "common/codec_batch.hpp"
#include "common/copy_bytes.hpp"
#include "common/error.hpp"
#include "common/metadata.hpp"
#include "parquet/parquet.hpp"
#include "parquet/write/chunk_statistics.hpp"
#include "parquet/write/metadata.hpp"
#include "parquet/write/time_units.hpp"

#include <algorithm>

namespace formats::parquet::inline SIDE {
namespace {

compression compression_of(codec kind) {
  require(kind == codec::none || kind == codec::snappy || kind == codec::zstd,
          "Parquet is written with no compression, Snappy or ZSTD");
  return kind == codec::none ? compression::none : kind == codec::snappy ? compression::snappy : compression::zstd;
}

/// The bytes to store for each page, which `owner` keeps.
std::vector<bytes_view> compress_bodies(context& ctx, codec kind, std::vector<page_body> const& bodies, table& owner) {
  std::vector<bytes_view> stored;
  int64_t total = 0;
  for (page_body const& body : bodies) {
    stored.push_back(body.bytes);
    if (kind != codec::none) total += max_compressed_size(body.bytes.ssize());
  }
  if (total == 0) return stored;

  span<uint8_t> room = owner.keep(ctx.space.allocate<uint8_t>(total));
  std::vector<codec_job> jobs;
  for (bytes_view const body : stored) {
    jobs.push_back({kind, body, room.first(max_compressed_size(body.ssize()))});
    room = room.subspan(jobs.back().out.size());
  }
  auto const sizes = compress_all(ctx, jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i) stored[i] = jobs[i].out.first(sizes[i]);
  return stored;
}

class chunked_writer final : public writer {
 public:
  chunked_writer(memory& space, sink& file, schema const& fields, write_options const& options)
      : ctx_{space},
        file_{file},
        fields_{fields},
        options_{options},
        compression_{compression_of(options.compression)},
        stored_{plan_storage(fields)},
        batcher_{ctx_, fields, options, [this](std::vector<batch> batches) { write_groups(std::move(batches)); }} {
    file_.write(view_as<uint8_t const>(view_of(magic)));
  }

  void write(table const& rows) override { batcher_.push(rows); }

  void close() override {
    is_closing_ = true;
    batcher_.flush();
    bool const has_int96 = std::ranges::count(stored_, physical_type::int96, &storage::physical) > 0;
    notes_ = notes_for_parquet(fields_, has_int96);
    auto const footer = encode_footer(fields_, stored_, compression_, groups_, notes_.metadata);
    file_.write(view_of(footer));
  }

  left_out_keys left_out() const override { return notes_.left_out; }

 private:
  /// Parquet has no mark for ORC's hybrid calendar, and ORC's timestamps have no unit.
  void convert_times(std::vector<batch>& batches) {
    if (fields_.notes().origin != origin_format::parquet) {
      for (batch& each : batches) rebase(ctx_, fields_, each.rows);
    }
    if (groups_.empty()) choose_time_units(ctx_, fields_, batches, is_closing_, options_, stored_);
    for (batch& each : batches) fit_time_units(ctx_, fields_, stored_, each.rows);
  }

  void write_groups(std::vector<batch> batches) {
    convert_times(batches);
    page_set set = cut_pages(ctx_, fields_, stored_, batches);
    auto const summaries = summarise_chunks(ctx_, set);
    choose_dictionaries(ctx_, set, options_.dictionaries);
    auto const bodies = write_bodies(ctx_, set, encode_streams(ctx_, set));
    auto chunks = write_pages(set, bodies, compress_bodies(ctx_, options_.compression, bodies, set.storage));

    std::size_t const leaves = chunks.size() / batches.size();
    for (std::size_t group = 0; group < batches.size(); ++group) {
      groups_.push_back({batches[group].rows.rows(), {}});
      for (std::size_t i = group * leaves; i < (group + 1) * leaves; ++i) {
        chunks[i].field = set.chunks[i].field;
        chunks[i].nulls = chunks[i].levels - summaries[i].valid;
        chunks[i].bounds = encode_bounds(set.chunks[i].stored, fields_[chunks[i].field], summaries[i]);
        groups_.back().chunks.push_back(std::move(chunks[i]));
      }
    }
  }

  /// Puts a header before each page, and returns where each chunk went.
  std::vector<written_chunk> write_pages(page_set const& set, std::vector<page_body> const& bodies,
                                         std::vector<bytes_view> const& stored) {
    std::vector<written_chunk> chunks(set.chunks.size());
    std::vector<uint8_t> headers;
    std::vector<int64_t> header_ends{0};
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      page_body const& body = bodies[i];
      require(larger(body.bytes.ssize(), stored[i].ssize()) <= std::numeric_limits<int32_t>::max(),
              "a page would be over 2 GiB");
      append_page_header(headers, {body.is_dictionary, body.values, body.count, body.bytes.ssize(), stored[i].ssize()});
      int64_t const header_size = std::ssize(headers) - header_ends.back();
      header_ends.push_back(std::ssize(headers));

      written_chunk& chunk = chunks[body.chunk];
      if (chunk.data_offset == 0) (body.is_dictionary ? chunk.dictionary_offset : chunk.data_offset) = position_;
      if (!body.is_dictionary) chunk.levels += body.count;
      chunk.size += header_size + body.bytes.ssize();
      chunk.stored_size += header_size + stored[i].ssize();
      position_ += header_size + stored[i].ssize();
    }

    auto const uploaded = ctx_.space.upload(headers);
    std::vector<bytes_view> pieces;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      pieces.insert(pieces.end(), {uploaded.const_view().slice(header_ends[i], header_ends[i + 1]), stored[i]});
    }
    file_.write_from(ctx_.space, join(ctx_, pieces).view());
    return chunks;
  }

  context ctx_;
  sink& file_;
  schema fields_;
  write_options options_;
  compression compression_;
  std::vector<storage> stored_;
  batcher batcher_;
  std::vector<written_group> groups_;
  table_notes notes_;
  int64_t position_ = std::ssize(magic);
  bool is_closing_ = false;
};

}  // namespace

std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options) {
  return std::make_unique<chunked_writer>(space, file, fields, options);
}

}  // namespace formats::parquet::inline SIDE
