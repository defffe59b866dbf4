// SPDX-License-Identifier: Apache-2.0
#include "orc/read/stripe.hpp"

#include "common/error.hpp"
#include "common/threads.hpp"
#include "orc/read/message.hpp"

#include <utility>

namespace formats::orc {
namespace {

using streams_by_kind = std::array<byte_range, static_cast<int>(stream_kind::row_index) + 1>;

/// Streams lie end to end in the order of the list. Kinds that are not needed, such as bloom filters, are passed over.
std::vector<streams_by_kind> place_streams(proto::StripeFooter const& footer, stripe_extent stripe, int64_t number) {
  std::vector<streams_by_kind> columns(footer.encodings_size());
  int64_t at = 0;
  for (auto const& stream : footer.streams()) {
    require(stream.size() <= static_cast<uint64_t>(stripe.streams_size - at), "stripe ", number,
            " is damaged: its streams are longer than it is");
    auto const size = static_cast<int64_t>(stream.size());
    if (stream.column() < columns.size() && stream.kind() < streams_by_kind{}.size()) {
      columns[stream.column()][stream.kind()] = {stripe.offset + at, size};
    }
    at += size;
  }
  return columns;
}

column_layout lay_out(type_kind kind, proto::StripeFooter::Encoding const& encoding, streams_by_kind const& streams) {
  using enum encoding_kind;
  auto const how = has_integer_runs(kind) ? static_cast<encoding_kind>(encoding.kind()) : direct;
  auto const find = [&](stream_kind wanted) { return streams.at(static_cast<int>(wanted)); };
  column_layout column{.is_version_2 = how == direct_v2 || how == dictionary_v2,
                       .has_dictionary = how == dictionary || how == dictionary_v2};
  require(how <= dictionary_v2 && (!column.has_dictionary || kind == type_kind::string || kind == type_kind::binary),
          "its type has no encoding ", encoding.kind());
  column.streams[present_slot] = find(stream_kind::present);
  int slot = first_slot;
  for (stream_layout const stream : value_streams(kind, column.has_dictionary))
    column.streams[slot++] = find(stream.kind);
  if (column.has_dictionary) {
    column.dictionary_size = encoding.dictionary_size();
    column.streams[dictionary_data_slot] = find(stream_kind::dictionary_data);
    column.streams[dictionary_length_slot] = find(stream_kind::length);
  }
  return column;
}

/// Takes one stream's position from an entry. Returns whether there is one, and it follows the `last`.
bool take_position(span<uint64_t const>& numbers, coding how, bool is_compressed, int64_t stream_size,
                   stream_position last, stream_position& out) {
  int const skips = skips_in_position(how);
  if (numbers.ssize() < 1 + (is_compressed ? 1 : 0) + skips) return false;
  bool sane = true;
  auto const take = [&](int64_t most) {
    uint64_t const value = std::exchange(numbers, numbers.subspan(1)).front();
    sane = sane && value <= static_cast<uint64_t>(most);
    return static_cast<int64_t>(value);
  };
  out.stored = take(stream_size);
  if (is_compressed) out.plain = static_cast<int32_t>(take(largest_block_size));
  if (skips >= 1) out.skip = static_cast<std::int16_t>(take(2 * longest_run));
  if (skips == 2) out.bit = static_cast<std::int16_t>(take(8));
  return sane && out.stored >= last.stored;
}

/// Leaves the positions empty unless the index has an entry of the right shape for each row group.
void take_positions(proto::RowIndex const& index, block_codec compression, type_kind kind, int64_t groups,
                    column_layout& column) {
  if (index.entries_size() != groups) return;
  std::vector layouts{present_layout};
  for (stream_layout const stream : value_streams(kind, column.has_dictionary)) layouts.push_back(stream);
  std::vector<std::array<stream_position, indexed_slots>> positions(groups);
  for (int group = 0; group < groups; ++group) {
    auto numbers = view_of(index.entries(group).positions());
    for (int slot = column.streams[present_slot].size > 0 ? 0 : 1; slot < std::ssize(layouts); ++slot) {
      if (!take_position(numbers, layouts[slot].how, compression.kind != codec::none, column.streams[slot].size,
                         positions[larger(group - 1, 0)][slot], positions[group][slot])) {
        return;
      }
    }
    if (!numbers.empty()) return;
  }
  positions.front() = {};
  column.positions = std::move(positions);
}

/// The streams can be read without an index, so one that is damaged or over its limit is passed over.
void read_positions(source const& file, block_codec compression, byte_range range, type_kind kind, int64_t groups,
                    column_layout& column) {
  try {
    take_positions(*stored_message<proto::RowIndex>{file, range, compression, "row index"}, compression, kind, groups,
                   column);
  } catch (format_error const&) {
    column.positions.clear();
  }
}

/// A struct without nulls has no stream, so it needs no index.
void settle_groups(file_tail const& tail, stripe_layout& stripe) {
  bool some_indexed = false;
  bool all_indexed = true;
  for (std::size_t i = 0; i < stripe.columns.size(); ++i) {
    column_layout const& column = stripe.columns[i];
    bool const has_streams = tail.columns[i].kind != type_kind::structure || column.streams[present_slot].size > 0;
    some_indexed = some_indexed || !column.positions.empty();
    all_indexed = all_indexed && (!column.positions.empty() || !has_streams);
  }
  if (!some_indexed || !all_indexed) {
    stripe.groups = 1;
    stripe.group_rows = stripe.rows;
    for (column_layout& column : stripe.columns) column.positions.clear();
  }
  require(stripe.group_rows <= most_group_rows, "stripe ", stripe.number, " has a row group of ", stripe.group_rows,
          " rows, over the limit of ", most_group_rows);
}

}  // namespace

stripe_layout read_stripe(source const& file, file_tail const& tail, int64_t number) {
  stripe_extent const extent = tail.stripes[number];
  byte_range const footer_range{extent.offset + extent.streams_size, extent.footer_size};
  stored_message<proto::StripeFooter> const stored{file, footer_range, tail.compression,
                                                   "footer of stripe " + std::to_string(number)};
  proto::StripeFooter const& footer = *stored;
  auto const streams = place_streams(footer, extent, number);

  int64_t const group_rows = tail.index_stride > 0 ? smaller(tail.index_stride, extent.rows) : extent.rows;
  stripe_layout stripe{number, extent.rows, group_rows, divide_up(extent.rows, group_rows), footer.time_zone()};
  stripe.columns.resize(tail.columns.size());
  // An index of more entries than the stripe has bytes would cost far more than the streams do.
  bool const reads_index = stripe.groups > 1 && stripe.groups <= 64 + extent.streams_size / tail.fields.size();
  parallel_for(tail.fields.size(), [&](int64_t i) {
    int64_t const id = tail.columns[i].id;
    type_kind const kind = tail.columns[i].kind;
    if (id < 0) return;
    in_column(tail, i, number, [&] {
      require(id < footer.encodings_size(), "it has no encoding");
      stripe.columns[i] = lay_out(kind, footer.encodings(static_cast<int>(id)), streams[id]);
      byte_range const index = streams[id][static_cast<int>(stream_kind::row_index)];
      if (reads_index) read_positions(file, tail.compression, index, kind, stripe.groups, stripe.columns[i]);
    });
  });
  settle_groups(tail, stripe);
  for (column_layout const& column : stripe.columns) {
    for (byte_range const stream : column.streams) stripe.stored_size += stream.size;
  }
  return stripe;
}

byte_range needed_range(column_layout const& column, int slot, int64_t begin, int64_t end, block_codec compression) {
  constexpr int64_t overhang = 16 << 10;  // A group's last values may lie in the first few runs of the next.
  byte_range const whole = column.streams[slot];
  if (slot >= indexed_slots || column.positions.empty()) return whole;
  int64_t const first = column.positions[begin][slot].stored;
  if (end == std::ssize(column.positions)) return {whole.offset + first, whole.size - first};
  stream_position const next = column.positions[end][slot];
  int64_t beyond = next.plain + overhang;
  if (compression.kind != codec::none) {
    beyond = (divide_up(beyond, compression.block_size) + 1) * (compression.block_size + block_header_size);
  }
  return {whole.offset + first, smaller(next.stored + beyond, whole.size) - first};
}

}  // namespace formats::orc
