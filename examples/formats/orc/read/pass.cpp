// SPDX-License-Identifier: Apache-2.0
#include "orc/read/pass.hpp"

#include "common/error.hpp"
#include "orc/read/decompress.hpp"

#include <map>

namespace formats::orc::SIDE {
namespace {

/// The loaded part of one stream.
struct stream_part {
  plain_stream const* plain;  // Null without compression.
  bytes_view bytes;
  int64_t stored_begin;

  run_input at(stream_position position) const {
    int64_t offset = position.stored - stored_begin;
    if (plain != nullptr) {
      auto const block = bitspan::lower_bound(plain->stored_starts, offset);
      require(block && plain->stored_starts[block.value()] == offset, "the row index points into a compressed block");
      offset = plain->plain_starts[block.value()] + position.plain;
    }
    require(offset <= bytes.ssize(), "the row index points past the end of a stream");
    return {bytes.subspan(offset), position.skip, position.bit};
  }
};

/// A warp decodes a unit, so a long row group is cut into slices. Each is backed by some of the file's bytes.
void add_slices(file_tail const& tail, stripe_part const& part, pass& out) {
  constexpr int64_t slice_rows = 10'000;
  stripe_layout const& stripe = *part.stripe;
  int64_t const most_slices = 1 + stripe.stored_size / stripe.groups / tail.fields.size() / 256;
  for (int64_t group = part.begin; group < part.end; ++group) {
    int64_t const first_row = tail.stripes[stripe.number].first_row + group * stripe.group_rows;
    int64_t const rows = smaller(stripe.rows - group * stripe.group_rows, stripe.group_rows);
    int64_t const count = smaller(larger(rows / slice_rows, 1), most_slices);
    if (count > 1) out.cuts.push_back({std::ssize(out.slices), std::ssize(out.slices) + count});
    for (int64_t i = 0; i < count; ++i) {
      int64_t const begin = rows * i / count;
      out.slices.push_back({stripe.number, group, first_row + begin, rows * (i + 1) / count - begin});
    }
  }
}

struct pass_builder {
  file_tail const& tail;
  std::vector<stripe_part> const& parts;
  pass out;
  std::vector<int64_t> first_slices{0};  // Of each part, and then the end.
  std::vector<byte_range> ranges;        // Part by part, column by column, slot by slot.
  loaded_ranges stored;
  plain_streams plain;
  std::vector<chunk_input> chunks;  // Part by part, column by column.
  std::vector<unit_input> units;

  int64_t chunk_of(int64_t part, int64_t field) const { return part * tail.fields.size() + field; }

  void list_ranges() {
    ranges.resize(parts.size() * tail.columns.size() * stream_slots);
    parallel_for(std::ssize(parts), [&](int64_t i) {
      int64_t at = chunk_of(i, 0) * stream_slots;
      for (column_layout const& column : parts[i].stripe->columns) {
        for (int slot = 0; slot < stream_slots; ++slot) {
          ranges[at++] = needed_range(column, slot, parts[i].begin, parts[i].end, tail.compression);
        }
      }
    });
    for (byte_range const range : ranges) out.stored_bytes += range.size;
  }

  stream_part stream(int64_t index, byte_range whole) const {
    int64_t const begin = ranges[index].offset - whole.offset;
    if (plain.streams.empty()) return {nullptr, stored.ranges[index], begin};
    plain_stream const& found = plain.streams[index];
    bool const is_cut = begin + ranges[index].size < whole.size;
    require(!found.is_damaged, "a block does not decompress");
    require(is_cut || found.stored_starts.back() == ranges[index].size, "a compressed block is cut short");
    return {&found, found.bytes, begin};
  }

  void describe_chunk(int64_t part, int64_t field) {
    column_layout const& column = parts[part].stripe->columns[field];
    int64_t const chunk = chunk_of(part, field);
    std::array<stream_part, stream_slots> streams{};
    for (int slot = 0; slot < stream_slots; ++slot) {
      streams[slot] = stream(chunk * stream_slots + slot, column.streams[slot]);
    }
    bytes_view const lengths = streams[dictionary_length_slot].bytes;
    require(column.dictionary_size <= lengths.ssize() * longest_run / 4, "the dictionary is shorter than it claims");
    chunks[chunk] = {tail.columns[field].kind,
                     column.streams[present_slot].size > 0,
                     column.is_version_2,
                     column.has_dictionary,
                     out.view.unit(field, first_slices[part]),
                     streams[dictionary_data_slot].bytes,
                     lengths};
    for (int64_t slice = first_slices[part]; slice < first_slices[part + 1]; ++slice) {
      auto const at = [&](int slot) {
        int64_t const group = out.slices[slice].group;
        return streams[slot].at(column.positions.empty() ? stream_position{} : column.positions[group][slot]);
      };
      units[out.view.unit(field, slice)] = {chunk, at(present_slot), at(first_slot), at(second_slot)};
    }
  }

  /// Gives the chunks what they need of the kernels' memory.
  void add_dictionaries_and_zones(memory& space) {
    std::map<std::string, writer_clock> zones;
    for (int64_t i = 0; i < std::ssize(chunks); ++i) {
      chunk_input& chunk = chunks[i];
      if (!chunk.has_dictionary && chunk.kind != type_kind::timestamp) continue;
      stripe_layout const& stripe = *parts[i / tail.fields.size()].stripe;
      int64_t const field = i % tail.fields.size();
      if (chunk.has_dictionary) {
        chunk.dictionary_offsets = out.storage.keep(space.allocate<int64_t>(stripe.columns[field].dictionary_size + 1));
        continue;
      }
      if (!zones.contains(stripe.time_zone)) {
        zone_table found;
        in_column(tail, field, stripe.number, [&] { found = load_zone(stripe.time_zone, tail.is_from_java); });
        if (tail.is_from_java) found = found.as_in_java();
        zones[stripe.time_zone] = {
            start_of_2015 - found.by_wall_clock().view().offset_at(start_of_2015),
            {out.storage.keep(space.upload(found.changes)), out.storage.keep(space.upload(found.offsets))}};
      }
      chunk.clock = zones[stripe.time_zone];
    }
  }

  void describe_units(memory& space) {
    for (stripe_part const& part : parts) {
      add_slices(tail, part, out);
      first_slices.push_back(std::ssize(out.slices));
    }
    out.view.slices = std::ssize(out.slices);
    chunks.resize(parts.size() * tail.columns.size());
    units.resize(out.slices.size() * tail.columns.size());
    parallel_for(std::ssize(chunks), [&](int64_t i) {
      int64_t const part = i / tail.fields.size();
      int64_t const field = i % tail.fields.size();
      in_column(tail, field, parts[part].stripe->number, [&] { describe_chunk(part, field); });
    });
    add_dictionaries_and_zones(space);
    out.view.chunks = out.storage.keep(space.upload(chunks));
    out.view.units = out.storage.keep(space.upload(units));
  }
};

}  // namespace

std::optional<pass> load_pass(context& ctx, source const& file, file_tail const& tail,
                              std::vector<stripe_part> const& parts, int64_t limit) {
  pass_builder builder{tail, parts};
  pass& out = builder.out;
  builder.list_ranges();
  builder.stored = file.load(ctx.space, builder.ranges);
  if (tail.compression.kind == codec::none) {
    out.storage.keep(builder.stored.owner);
  } else {
    bool const is_least = parts.size() == 1 && parts[0].end - parts[0].begin == 1;
    int64_t const scratch = smaller(limit / 4, int64_t{1} << 30);
    int64_t const room = is_least ? unlimited : limit - scratch - out.stored_bytes;
    builder.plain = decompress_streams(ctx, tail.compression, builder.stored.ranges, scratch, room);
    if (builder.plain.size > room) return std::nullopt;
    out.storage = builder.plain.storage;
    out.plain_bytes = builder.plain.size;
  }
  builder.describe_units(ctx.space);
  return std::move(out);
}

}  // namespace formats::orc::SIDE
