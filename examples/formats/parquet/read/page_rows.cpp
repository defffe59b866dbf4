// SPDX-License-Identifier: Apache-2.0
//
// The numbers in this file are the field ids of parquet.thrift.
#include "parquet/read/page_rows.hpp"

#include "parquet/read/thrift_reader.hpp"

namespace formats::parquet {
namespace {

/// The first row of each page, or none if the OffsetIndex does not list them all.
std::vector<int64_t> first_rows(source const& file, byte_range index, span<page_header const> pages) {
  constexpr int64_t largest_index = 64 << 20;
  if (index.offset <= 0 || index.size <= 0 || index.size > smaller(file.size() - index.offset, largest_index))
    return {};
  auto const bytes = file.read(index);
  thrift_reader in{view_of(bytes)};
  std::vector<int64_t> firsts;
  auto const read_location = [&] {
    int64_t offset = -1;
    int64_t first = -1;
    in.structure([&](int64_t id) {
      if (id == 1) offset = in.i64();
      if (id == 3) first = in.i64();
    });
    if (firsts.size() < pages.size() && offset == pages[firsts.size()].offset && first >= 0) firsts.push_back(first);
  };
  in.structure([&](int64_t id) {
    if (id == 1) in.list(read_location);
  });
  if (in.failed() || firsts.size() < pages.size()) firsts.clear();
  return firsts;
}

}  // namespace

void state_page_rows(source const& file, column_chunk const& chunk, int64_t rows, span<page_header> pages) {
  std::vector<int64_t> const firsts = first_rows(file, chunk.offset_index, pages);
  std::vector<int32_t> stated;
  int64_t sum = 0;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    int64_t const own =
        firsts.empty() ? pages[i].header_rows : (i + 1 < pages.size() ? firsts[i + 1] : rows) - firsts[i];
    if (own < 0 || own > pages[i].count) return;
    stated.push_back(static_cast<int32_t>(own));
    sum += own;
  }
  for (std::size_t i = 0; sum == rows && i < pages.size(); ++i) pages[i].rows = stated[i];
}

}  // namespace formats::parquet
