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

struct pass_builder {
  memory& space;
  file_tail const& tail;
  pass& out;
  std::vector<byte_range> const& ranges;  // Part by part, column by column, slot by slot.
  std::vector<bytes_view> const& stored;
  std::vector<plain_stream> const& plain;
  std::map<std::string, zone_view> zones;

  stream_part stream(int64_t index, byte_range whole) const {
    int64_t const begin = ranges[index].offset - whole.offset;
    if (plain.empty()) return {nullptr, stored[index], begin};
    bool const is_cut = begin + ranges[index].size < whole.size;
    require(!plain[index].is_damaged, "a block does not decompress");
    require(is_cut || plain[index].stored_starts.back() == ranges[index].size, "a compressed block is cut short");
    return {&plain[index], plain[index].bytes, begin};
  }

  zone_view zone(std::string const& name) {
    if (!zones.contains(name)) {
      zone_table const found = load_zone(name);
      zones[name] = {found.epoch, out.storage.keep(space.upload(found.changes)),
                     out.storage.keep(space.upload(found.offsets))};
    }
    return zones[name];
  }

  void add_chunk(stripe_part const& part, int64_t field, int64_t first_range) {
    column_layout const& column = part.stripe->columns[field];
    std::array<stream_part, stream_slots> streams{};
    for (int slot = 0; slot < stream_slots; ++slot) streams[slot] = stream(first_range + slot, column.streams[slot]);
    type_kind const kind = tail.columns[field].kind;
    bytes_view const lengths = streams[dictionary_length_slot].bytes;
    require(column.dictionary_size <= lengths.ssize() * longest_run / 4, "the dictionary is shorter than it claims");
    out.chunks.push_back(
        {kind, tail.columns[field].drops_digits, column.streams[present_slot].size > 0, column.is_version_2,
         column.has_dictionary, std::ssize(out.units), streams[dictionary_data_slot].bytes, lengths,
         out.storage.keep(space.allocate<int64_t>(column.has_dictionary ? column.dictionary_size + 1 : 0)),
         kind == type_kind::timestamp ? zone(part.stripe->time_zone) : zone_view{}});
    for (int64_t group = part.begin; group < part.end; ++group) {
      auto const at = [&](int slot) {
        return streams[slot].at(column.positions.empty() ? stream_position{} : column.positions[group][slot]);
      };
      out.units.push_back({std::ssize(out.chunks) - 1, at(present_slot), at(first_slot), at(second_slot)});
    }
  }

  void add_all(std::vector<stripe_part> const& parts) {
    int64_t const fields = tail.fields.size();
    out.units.reserve(fields * out.groups.size());
    for (int64_t field = 0; field < fields; ++field) {
      for (int64_t i = 0; i < std::ssize(parts); ++i) {
        try {
          add_chunk(parts[i], field, (i * fields + field) * stream_slots);
        } catch (format_error const& error) {
          fail("column ", tail.fields.path(field), ", stripe ", parts[i].stripe->number, ": ", error.what());
        }
      }
    }
  }
};

char const* describe_fault(fault code) {
  switch (code) {
    case fault::present: return "the PRESENT stream ends early";
    case fault::runs: return "a run of values is damaged or missing";
    case fault::too_few_values: return "a stream is too short for its values";
    case fault::length: return "a length is negative or over the limit";
    case fault::dictionary: return "the dictionary is damaged";
    case fault::index: return "an index is outside the dictionary";
    case fault::range: return "a value is outside the range of its type";
    default: return "a decimal does not fit the column's precision and scale";
  }
}

}  // namespace

std::optional<pass> load_pass(context& ctx, source const& file, file_tail const& tail,
                              std::vector<stripe_part> const& parts, int64_t limit) {
  pass out;
  std::vector<byte_range> ranges;
  for (auto const& [stripe, begin, end] : parts) {
    for (int64_t group = begin; group < end; ++group) {
      out.groups.push_back(
          {stripe->number, group, smaller(stripe->rows - group * stripe->group_rows, stripe->group_rows)});
    }
    for (column_layout const& column : stripe->columns) {
      for (int slot = 0; slot < stream_slots; ++slot) {
        ranges.push_back(needed_range(column, slot, begin, end, tail.compression));
        out.stored_bytes += ranges.back().size;
      }
    }
  }
  loaded_ranges const stored = file.load(ctx.space, ranges);
  plain_streams plain;
  if (tail.compression.kind == codec::none) {
    out.storage.keep(stored.owner);
  } else {
    int64_t const scratch = smaller(limit / 4, int64_t{1} << 30);
    int64_t const room = out.groups.size() == 1 ? unlimited : limit - scratch - out.stored_bytes;
    plain = decompress_streams(ctx, tail.compression, stored.ranges, scratch, room);
    if (plain.size > room) return std::nullopt;
    out.storage = plain.storage;
    out.plain_bytes = plain.size;
  }
  pass_builder{ctx.space, tail, out, ranges, stored.ranges, plain.streams}.add_all(parts);
  out.kernel_chunks = out.storage.keep(ctx.space.upload(out.chunks));
  out.kernel_units = out.storage.keep(ctx.space.upload(out.units));
  return out;
}

void throw_if_raised(error_flag<fault> const& errors, schema const& fields, pass const& loaded) {
  auto const report = errors.raised();
  if (!report) return;
  group_origin const origin = loaded.groups[report->where % loaded.groups.size()];
  fail("column ", fields.path(report->where / std::ssize(loaded.groups)), ", stripe ", origin.stripe, ", row group ",
       origin.group, ": ", describe_fault(report->code));
}

}  // namespace formats::orc::SIDE
