// SPDX-License-Identifier: Apache-2.0
//
// The numbers in this file are the field ids of parquet.thrift.
#include "parquet/read/footer.hpp"

#include "common/error.hpp"
#include "parquet/read/thrift_reader.hpp"

#include <algorithm>

namespace formats::parquet {
namespace {

void read_time_fields(thrift_reader& in, int64_t id, annotation& out) {
  if (id == 1) out.utc = in.boolean();
  if (id != 2) return;
  in.structure([&](int64_t unit) {
    if (unit >= 1 && unit <= 3) {
      out.unit = static_cast<time_unit>(unit - 1);
    } else {
      out.kind = logical_type::other;
    }
  });
}

annotation read_logical_type(thrift_reader& in) {
  annotation out;
  in.structure([&](int64_t member) {
    bool const is_known = member > 0 && member < static_cast<int>(logical_type::other);
    auto const kind = out.kind = is_known ? static_cast<logical_type>(member) : logical_type::other;
    in.structure([&](int64_t id) {
      if (kind == logical_type::decimal && id == 1) out.scale = in.i32();
      if (kind == logical_type::decimal && id == 2) out.precision = in.i32();
      if (kind == logical_type::integer && id == 1) out.bits = in.i32();
      if (kind == logical_type::integer && id == 2) out.is_signed = in.boolean();
      if (kind == logical_type::time || kind == logical_type::timestamp) read_time_fields(in, id, out);
    });
  });
  return out;
}

annotation from_converted(converted_type type, int32_t precision, int32_t scale) {
  using enum converted_type;
  if (type >= uint8 && type <= int64) {
    int const size = (static_cast<int>(type) - static_cast<int>(uint8)) % 4;
    return {.kind = logical_type::integer, .bits = 8 << size, .is_signed = type >= int8};
  }
  switch (type) {
    case none: return {};
    case utf8: return {logical_type::string};
    case enumeration: return {logical_type::enumeration};
    case json: return {logical_type::json};
    case bson: return {logical_type::bson};
    case map:
    case map_key_value: return {logical_type::map};
    case list: return {logical_type::list};
    case decimal: return {logical_type::decimal, precision, scale};
    case date: return {logical_type::date};
    case time_millis: return {logical_type::time};
    case time_micros: return {.kind = logical_type::time, .unit = time_unit::micro};
    case timestamp_millis: return {logical_type::timestamp};
    case timestamp_micros: return {.kind = logical_type::timestamp, .unit = time_unit::micro};
    default: return {logical_type::other};
  }
}

schema_element read_element(thrift_reader& in) {
  schema_element out;
  parquet_notes& notes = out.notes.parquet;
  int32_t precision = 0;
  int32_t scale = 0;
  bool named = false;
  in.structure([&](int64_t id) {
    if (id == 1) out.type = in.i32<physical_type>();
    if (id == 2) out.length = in.i32();
    if (id == 3) out.repeats = in.i32<repetition>();
    if (id == 4) out.name = in.text();
    if (id == 5) out.children = in.i32();
    if (id == 6) notes.converted_type = in.i32();
    if (id == 7) scale = in.i32();
    if (id == 8) precision = in.i32();
    if (id == 9) out.notes.id = in.i32();
    if (id == 10) notes.logical_type = in.bytes_of([&] { out.logical = read_logical_type(in); });
    named |= id == 4;
  });
  if (!named || out.children < 0 || out.repeats < repetition::required || out.repeats > repetition::repeated) in.fail();
  // A logical type that is newer than this reader may come with an older one to be read as.
  annotation const older = from_converted(converted_type{notes.converted_type.value_or(-1)}, precision, scale);
  notes.says_more = out.logical.kind == logical_type::other;
  if (out.logical.kind == logical_type::none || (notes.says_more && older.kind != logical_type::none))
    out.logical = older;
  return out;
}

key_value read_key_value(thrift_reader& in) {
  key_value out;
  in.structure([&](int64_t id) {
    if (id == 1) out.key = in.text();
    if (id == 2) out.value = in.text();
  });
  return out;
}

void read_column_metadata(thrift_reader& in, column_chunk& out, left_out_keys& left_out) {
  int64_t dictionary = 0;
  in.structure([&](int64_t id) {
    if (id == 4) out.compressed_by = in.i32<compression>();
    if (id == 5) out.levels = in.i64();
    if (id == 6) out.uncompressed_size = in.i64();
    if (id == 8)
      in.list([&] { left_out.emplace(read_key_value(in).key, "it belongs to a column chunk of the input"); });
    if (id == 9) out.begin = in.i64();
    if (id == 11) dictionary = in.i64();
  });
  // Some writers say "no dictionary" with an offset of zero.
  if (dictionary > 0 && (dictionary < out.begin || out.begin == 0)) out.begin = dictionary;
}

column_chunk read_chunk(thrift_reader& in, left_out_keys& left_out) {
  column_chunk out;
  bool described = false;
  in.structure([&](int64_t id) {
    if (id == 1) out.elsewhere = !in.text().empty();
    if (id == 3) read_column_metadata(in, out, left_out);
    if (id == 4) out.offset_index.offset = in.i64();
    if (id == 5) out.offset_index.size = in.i32();
    out.encrypted |= id == 8 || id == 9;
    described |= id == 3;
  });
  if (!described && !out.encrypted) in.fail();
  return out;
}

row_group read_row_group(thrift_reader& in, left_out_keys& left_out) {
  row_group out{.rows = -1};
  in.structure([&](int64_t id) {
    if (id == 1) in.list([&] { out.chunks.push_back(read_chunk(in, left_out)); });
    if (id == 3) out.rows = in.i64();
  });
  if (out.rows < 0) in.fail();
  return out;
}

/// Gives each chunk that has rows the room up to the next. No two share bytes, so pages cost no more than the file.
void bound_chunks(footer& out, int64_t footer_begin) {
  std::vector<column_chunk*> in_order;
  for (row_group& group : out.row_groups) {
    for (column_chunk& chunk : group.chunks) {
      if (group.rows > 0 && !chunk.encrypted && !chunk.elsewhere) in_order.push_back(&chunk);
    }
  }
  std::ranges::sort(in_order, std::greater{}, &column_chunk::begin);
  int64_t end = footer_begin;
  for (column_chunk* const chunk : in_order) {
    require(chunk->begin >= std::ssize(magic) && chunk->begin < end,
            "the footer is damaged: a column chunk cannot begin at offset ", chunk->begin);
    chunk->end = end;
    end = chunk->begin;
  }
}

byte_range locate_footer(source const& file) {
  constexpr int64_t tail_size = 8;  // The footer's size, then the magic.
  require(file.size() >= std::ssize(magic) + tail_size, "not a Parquet file: it has only ", file.size(), " bytes");
  auto const tail = file.read({file.size() - tail_size, tail_size});
  auto const ending = view_of(tail).last(magic.size());
  require(!std::ranges::equal(ending, encrypted_magic), "the file is encrypted, which is not supported");
  require(std::ranges::equal(ending, magic), "not a Parquet file, or cut short: it does not end in PAR1");
  int64_t const size = load_unaligned<uint32_t>(view_of(tail), 0);
  int64_t const begin = file.size() - tail_size - size;
  require(begin >= std::ssize(magic), "the footer is damaged: it claims ", size, " bytes, more than the file has");
  require(size <= max_footer_size, "the footer has ", size, " bytes, over the limit of ", max_footer_size);
  return {begin, size};
}

}  // namespace

footer read_footer(source const& file) {
  byte_range const range = locate_footer(file);
  auto const bytes = file.read(range);
  thrift_reader in{view_of(bytes)};
  footer out;
  int64_t stated_rows = 0;
  in.structure([&](int64_t id) {
    if (id == 2) in.list([&] { out.elements.push_back(read_element(in)); });
    if (id == 3) stated_rows = in.i64();
    if (id == 4) in.list([&] { out.row_groups.push_back(read_row_group(in, out.notes.left_out)); });
    if (id == 5) in.list([&] { out.notes.metadata.push_back(read_key_value(in)); });
  });
  require(!in.failed() && !out.elements.empty(), "the footer is damaged: it is not valid Thrift metadata");

  for (row_group& group : out.row_groups) {
    require(group.rows <= unlimited / 4 - out.rows, "the footer is damaged: it claims too many rows");
    group.first_row = out.rows;
    out.rows += group.rows;
  }
  // Some writers leave the file's count at zero. A count above the row groups' means that rows are missing.
  require(stated_rows <= out.rows, "the footer is damaged: it claims ", stated_rows, " rows but lists ", out.rows);
  bound_chunks(out, range.offset);
  return out;
}

}  // namespace formats::parquet
