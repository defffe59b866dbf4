// SPDX-License-Identifier: Apache-2.0
//
// Files in memory, and tables as text.
#pragma once

#include "orc/orc.hpp"
#include "test_side.hpp"

#include <string>

namespace formats::inline SIDE {

inline std::vector<uint8_t> write_orc(memory& space, schema const& fields, std::vector<table> const& tables,
                                      write_options const& options = {}) {
  vector_sink file;
  auto const to = orc::SIDE::open_writer(space, file, fields, options);
  for (table const& rows : tables) to->write(rows);
  to->close();
  return file.bytes;
}

inline std::vector<table> read_orc(memory& space, std::vector<uint8_t> const& bytes, read_options const& options = {}) {
  memory_source const file{view_of(bytes)};
  std::vector<table> chunks;
  for (auto const from = orc::SIDE::open_reader(space, file, options); from->has_next();) {
    chunks.push_back(from->read_chunk());
  }
  return chunks;
}

inline std::vector<bool> download_bits(memory& space, mask_view bits) {
  if (bits.is_absent()) return std::vector<bool>(bits.size(), true);
  auto const words = space.download(span{bits.words(), bitspan::num_bitmask_words(bits.end_bit())});
  mask_view const here{words, bits.begin_bit(), bits.end_bit()};
  return {here.begin(), here.end()};
}

/// Each row of one field of int32s, strings, structs or lists.
inline std::vector<std::string> print_rows(memory& space, schema const& fields, table const& rows, int32_t field) {
  column const& own = rows.columns[field];
  auto const valid = download_bits(space, own.validity);
  auto const data = space.download(own.data);
  auto const offsets = space.download(own.offsets);
  std::vector<std::string> out(own.size);
  for (int32_t const child : fields[field].children) {
    auto const items = print_rows(space, fields, rows, child);
    for (int64_t row = 0; row < own.size; ++row) {
      int64_t const end = offsets.empty() ? row + 1 : offsets[row + 1];
      for (int64_t i = offsets.empty() ? row : offsets[row]; i < end; ++i) out[row] += "(" + items[i] + ")";
    }
  }
  for (int64_t row = 0; row < own.size; ++row) {
    if (own.type.id == type_id::int32) out[row] = std::to_string(view_as<int32_t const>(view_of(data))[row]);
    if (own.type.is_text()) out[row].assign(data.begin() + offsets[row], data.begin() + offsets[row + 1]);
    if (!valid[row]) out[row] = "null";
  }
  return out;
}

inline std::vector<std::string> print_rows(memory& space, schema const& fields, std::vector<table> const& tables) {
  std::vector<std::string> out;
  for (table const& rows : tables) {
    auto const more = print_rows(space, fields, rows, 0);
    out.insert(out.end(), more.begin(), more.end());
  }
  return out;
}

}  // namespace formats::inline SIDE
