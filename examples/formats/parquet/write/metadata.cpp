// SPDX-License-Identifier: Apache-2.0
//
// The numbers in this file are the field ids of parquet.thrift.
#include "parquet/write/metadata.hpp"

#include "common/error.hpp"
#include "parquet/write/schema_elements.hpp"

namespace formats::parquet {
namespace {

int64_t first_page(written_chunk const& chunk) {
  return chunk.dictionary_offset > 0 ? chunk.dictionary_offset : chunk.data_offset;
}

void write_column_metadata(thrift_writer& out, schema const& fields, physical_type type, compression codec,
                           written_chunk const& chunk) {
  bool const has_dictionary = chunk.dictionary_offset > 0;
  out.i32(1, type);
  out.list(2, thrift_type::i32, has_dictionary ? 3 : 2);
  out.integer(static_cast<int>(encoding::plain));
  out.integer(static_cast<int>(encoding::rle));
  if (has_dictionary) out.integer(static_cast<int>(encoding::dictionary));
  auto const path = path_in_schema(fields, chunk.field);
  out.list(3, thrift_type::binary, std::ssize(path));
  for (std::string_view const name : path) out.text(name);
  out.i32(4, codec);
  out.i64(5, chunk.levels);
  out.i64(6, chunk.size);
  out.i64(7, chunk.stored_size);
  out.i64(9, chunk.data_offset);
  if (has_dictionary) out.i64(11, chunk.dictionary_offset);
  out.structure(12, [&] {
    out.i64(3, chunk.nulls);
    if (!chunk.bounds) return;
    out.text(5, chunk.bounds->max);
    out.text(6, chunk.bounds->min);
  });
}

void write_row_group(thrift_writer& out, schema const& fields, std::vector<storage> const& stored, compression codec,
                     written_group const& group) {
  int64_t size = 0;
  int64_t stored_size = 0;
  out.list(1, thrift_type::structure, std::ssize(group.chunks));
  for (written_chunk const& chunk : group.chunks) {
    size += chunk.size;
    stored_size += chunk.stored_size;
    out.structure([&] {
      out.i64(2, 0);
      out.structure(3, [&] { write_column_metadata(out, fields, stored[chunk.field].physical, codec, chunk); });
    });
  }
  out.i64(2, size);
  out.i64(3, group.rows);
  if (!group.chunks.empty()) out.i64(5, first_page(group.chunks.front()));
  out.i64(6, stored_size);
}

void write_key_values(thrift_writer& out, key_values const& metadata) {
  if (!metadata.empty()) out.list(5, thrift_type::structure, std::ssize(metadata));
  for (key_value const& pair : metadata) {
    out.structure([&] {
      out.text(1, pair.key);
      if (pair.value) out.text(2, *pair.value);
    });
  }
}

}  // namespace

void append_page_header(std::vector<uint8_t>& bytes, written_page const& page) {
  thrift_writer out{bytes};
  out.structure([&] {
    out.i32(1, page.is_dictionary ? page_type::dictionary : page_type::data_v1);
    out.i32(2, page.size);
    out.i32(3, page.stored_size);
    out.structure(page.is_dictionary ? 7 : 5, [&] {
      out.i32(1, page.count);
      out.i32(2, page.values);
      if (page.is_dictionary) return;
      out.i32(3, encoding::rle);
      out.i32(4, encoding::rle);
    });
  });
}

std::vector<uint8_t> encode_footer(schema const& fields, std::vector<storage> const& stored, compression codec,
                                   std::vector<written_group> const& groups, key_values const& metadata) {
  int64_t rows = 0;
  for (written_group const& group : groups) rows += group.rows;
  int64_t leaves = 0;
  for (int32_t index = 0; index < fields.size(); ++index) leaves += fields[index].type.is_nested() ? 0 : 1;

  std::vector<uint8_t> bytes;
  thrift_writer out{bytes};
  out.structure([&] {
    out.i32(1, 1);
    write_schema(out, fields, stored);
    out.i64(3, rows);
    out.list(4, thrift_type::structure, std::ssize(groups));
    for (written_group const& group : groups) {
      out.structure([&] { write_row_group(out, fields, stored, codec, group); });
    }
    write_key_values(out, metadata);
    out.text(6, "bitspan version 0.1.1");
    out.list(7, thrift_type::structure, leaves);  // Readers ignore bounds unless each column states their order.
    for (int64_t leaf = 0; leaf < leaves; ++leaf) out.structure([&] { out.structure(1, [] {}); });
  });

  int64_t const size = std::ssize(bytes);
  require(size <= max_footer_size, "the footer would have ", size, " bytes, over the limit of ", max_footer_size);
  bytes.resize(size + length_size);
  store_unaligned(view_of(bytes), size, static_cast<uint32_t>(size));
  bytes.insert(bytes.end(), magic.begin(), magic.end());
  return bytes;
}

}  // namespace formats::parquet
