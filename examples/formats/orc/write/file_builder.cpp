// SPDX-License-Identifier: Apache-2.0
#include "orc/write/file_builder.hpp"

#include "common/error.hpp"
#include "common/threads.hpp"
#include "orc/write/blocks.hpp"
#include "orc/write/statistics_message.hpp"
#include "orc/write/types_message.hpp"

#include <algorithm>

namespace formats::orc {
namespace {

constexpr std::string_view magic = "ORC";
constexpr uint32_t writer_number = 0x6273;  // Not one of the registered writers, whose old faults readers work around.
constexpr uint32_t writer_version = 6;      // The lowest that a writer other than the first may claim.

void append(std::vector<uint8_t>& bytes, google::protobuf::MessageLite const& message) {
  std::size_t const start = bytes.size();
  std::size_t const size = message.ByteSizeLong();
  require(start + size < std::size_t{1} << 31, "the ORC metadata is over 2 GiB");
  bytes.resize(start + size);
  static_cast<void>(message.SerializeWithCachedSizesToArray(view_of(bytes).subspan(start).data()));
}

std::vector<uint8_t> compressed(std::vector<uint8_t> plain, codec compression) {
  if (compression == codec::none) return plain;
  std::vector<uint8_t> out;
  std::vector<uint8_t> scratch(max_compressed_size(smaller(std::ssize(plain), written_block_size)));
  for (int64_t at = 0; at < std::ssize(plain); at += written_block_size) {
    bytes_view const part = view_of(plain).slice(at, smaller(at + written_block_size, std::ssize(plain)));
    auto const block = smaller_block(part, view_of(scratch).first(compress(compression, part, view_of(scratch))));
    out.insert(out.end(), block.header.begin(), block.header.end());
    out.insert(out.end(), block.body.begin(), block.body.end());
  }
  return out;
}

std::vector<uint8_t> serialise(google::protobuf::MessageLite const& message, codec compression) {
  std::vector<uint8_t> plain;
  append(plain, message);
  return compressed(std::move(plain), compression);
}

/// Every segment starts a run, so no values are ever skipped. Bits are, when row groups share a byte.
void add_position(proto::RowIndex::Entry& entry, encode_plan const& plan, encoded_streams const& streams,
                  int64_t stream, int64_t group) {
  int64_t const index = plan.streams[stream].first_segment + group;
  // Java cannot seek to the end of a stream. A row group that starts there reads nothing, so the last byte does as
  // well.
  int64_t offset = smaller(streams.segment_starts[index], larger(streams.plain_sizes[stream] - 1, 0));
  if (!streams.block_starts.empty()) {
    entry.add_positions(streams.block_starts[stream].at(offset / written_block_size));
    offset %= written_block_size;
  }
  entry.add_positions(offset);
  int const skips = skips_in_position(plan.streams[stream].layout.how);
  if (skips >= 1) entry.add_positions(0);
  if (skips == 2) entry.add_positions(plan.segments[index].begin % 8);
}

std::vector<uint8_t> row_index(encode_plan const& plan, encoded_streams const& streams, chunk_plan const& chunk,
                               field const& column, codec compression) {
  std::vector<uint8_t> plain;
  proto::RowIndex index;  // Messages end to end read as one, so this holds one entry at a time and keeps its memory.
  for (int64_t i = 0; i < chunk.groups; ++i) {
    row_group_plan const& group = plan.groups[chunk.first_group + i];
    auto& entry = *index.add_entries();
    for (int64_t stream = chunk.first_stream; stream < chunk.stream_end; ++stream) {
      if (plan.streams[stream].indexed) add_position(entry, plan, streams, stream, i);
    }
    describe(*entry.mutable_statistics(), column, group.values, extent::part);
    append(plain, index);
    index.Clear();
  }
  return compressed(std::move(plain), compression);
}

encoding_kind encoding_of(chunk_plan const& chunk) {
  if (chunk.distinct.built) return encoding_kind::dictionary_v2;
  return has_integer_runs(kind_of(chunk.rows.type)) ? encoding_kind::direct_v2 : encoding_kind::direct;
}

proto::StripeFooter stripe_footer(encode_plan const& plan, encoded_streams const& streams,
                                  span<chunk_plan const> chunks, span<std::vector<uint8_t> const> indexes) {
  proto::StripeFooter footer;
  auto const list = [&](stream_kind kind, uint32_t column, int64_t size) {
    auto& stream = *footer.add_streams();
    stream.set_kind(static_cast<uint32_t>(kind));
    stream.set_column(column);
    stream.set_size(size);
  };
  for (uint32_t i = 0; i < chunks.size(); ++i) list(stream_kind::row_index, i, std::ssize(indexes[i]));
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    for (int64_t stream = chunks[i].first_stream; stream < chunks[i].stream_end; ++stream) {
      list(plan.streams[stream].layout.kind, i, streams.stream_starts[stream + 1] - streams.stream_starts[stream]);
    }
    auto& encoding = *footer.add_encodings();
    encoding.set_kind(static_cast<uint32_t>(encoding_of(chunks[i])));
    if (chunks[i].distinct.built) encoding.set_dictionary_size(static_cast<uint32_t>(chunks[i].distinct.entries.size));
  }
  footer.set_time_zone("UTC");
  return footer;
}

}  // namespace

struct file_builder::tail {
  proto::Metadata metadata;
  proto::Footer footer;
  proto::PostScript postscript;
  std::vector<statistics> values;
};

file_builder::file_builder(sink& file, schema const& fields, codec compression)
    : file_{file}, fields_{fields}, compression_{compression}, tail_{std::make_unique<tail>()} {
  auto const* const known = std::ranges::find(compression_kinds, compression, &compression_kind::kind);
  require(known != compression_kinds.end() && compression != codec::lz4 && compression != codec::brotli,
          "ORC is written without compression or with zlib, Snappy or ZSTD");
  tail_->postscript.set_compression(known->number);
  tail_->values.resize(fields.size());
  add_types(tail_->footer, fields);
  write(view_as<uint8_t const>(view_of(magic)));
}

file_builder::~file_builder() = default;

void file_builder::write(bytes_view bytes) {
  file_.write(bytes);
  size_ += bytes.ssize();
}

void file_builder::add_stripes(memory& space, encode_plan const& plan, encoded_streams const& streams) {
  std::vector<std::vector<uint8_t>> indexes(plan.chunks.size());
  parallel_for(std::ssize(indexes), [&](int64_t i) {
    indexes[i] = row_index(plan, streams, plan.chunks[i], fields_[i % fields_.size()], compression_);
  });

  for (int64_t first = 0; first < std::ssize(plan.chunks); first += fields_.size()) {
    auto const chunks = view_of(plan.chunks).subspan(first, fields_.size());
    auto& stripe_statistics = *tail_->metadata.add_stripes();
    std::vector<uint8_t> index;
    for (int32_t i = 0; i < fields_.size(); ++i) {
      index.insert(index.end(), indexes[first + i].begin(), indexes[first + i].end());
      describe(*stripe_statistics.add_columns(), fields_[i], chunks[i].values, extent::part);
      tail_->values[i].merge(chunks[i].values);
    }
    bytes_view const data = streams.bytes.view().slice(streams.stream_starts[chunks.front().first_stream],
                                                       streams.stream_starts[chunks.back().stream_end]);
    auto const footer =
        serialise(stripe_footer(plan, streams, chunks, view_of(indexes).subspan(first, chunks.size())), compression_);

    proto::Stripe& stripe = *tail_->footer.add_stripes();
    stripe.set_offset(size_);
    stripe.set_index_size(index.size());
    stripe.set_data_size(data.size());
    stripe.set_footer_size(footer.size());
    stripe.set_rows(chunks.front().rows.size);
    write(view_of(index));
    file_.write_from(space, data);
    size_ += data.ssize();
    write(view_of(footer));
  }
}

void file_builder::finish(key_values const& pairs) {
  auto& [metadata, footer, postscript, values] = *tail_;
  for (int32_t i = 0; i < fields_.size(); ++i) describe(*footer.add_statistics(), fields_[i], values[i], extent::file);
  footer.set_header_size(magic.size());
  footer.set_content_size(size_);
  footer.set_rows(values[0].rows);
  footer.set_index_stride(index_stride);
  footer.set_writer(writer_number);
  add_pairs(*footer.mutable_metadata(), pairs);
  footer.set_software("bitspan");
  auto const metadata_bytes = serialise(metadata, compression_);
  auto const footer_bytes = serialise(footer, compression_);

  postscript.set_footer_size(footer_bytes.size());
  postscript.set_block_size(written_block_size);
  postscript.add_version(0);
  postscript.add_version(12);
  postscript.set_metadata_size(metadata_bytes.size());
  postscript.set_writer_version(writer_version);
  postscript.set_magic(magic);
  auto last = serialise(postscript, codec::none);
  last.push_back(static_cast<uint8_t>(last.size()));
  write(view_of(metadata_bytes));
  write(view_of(footer_bytes));
  write(view_of(last));
}

}  // namespace formats::orc
