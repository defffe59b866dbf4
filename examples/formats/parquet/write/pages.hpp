// SPDX-License-Identifier: Apache-2.0
//
// The pages of some row groups on their way from columns to bytes. Each stage is one launch for all of them.
#pragma once

#include "common/batcher.hpp"
#include "common/context.hpp"
#include "common/dictionary.hpp"
#include "parquet/write/nesting.hpp"
#include "parquet/write/storage.hpp"

namespace formats::parquet {

/// A page's sizes are 32-bit. This leaves room for its levels, and for a codec that makes it larger.
inline constexpr int64_t largest_page = int64_t{3} << 29;

/// Of a dictionary's page.
inline int64_t dictionary_size(column const& entries, storage const& stored) {
  return entries.type.is_text() ? entries.data.ssize() + entries.size * length_size : entries.size * stored.width;
}

struct chunk_job {
  column values;
  storage stored;
  int32_t field = 0;
  int32_t first_field = 0;  // Its path, among all the path fields.
  int32_t depth = 0;
  dictionary distinct;
  int32_t indexed_pages = 0;  // The first pages hold indexes into the dictionary, and the others are PLAIN.
};

/// What can be known of a data page before its encoding is chosen.
struct page_extent {
  entry_range entries;  // Of the leaf.
  int64_t levels;
  int64_t values;
  int64_t plain_size;
};

struct page_job {
  int32_t chunk = 0;
  int32_t ordinal = 0;  // Among the chunk's data pages.
  entry_range rows{};
  page_extent extent{};
};

/// One page's bytes, uncompressed.
struct page_body {
  int32_t chunk = 0;
  bool is_dictionary = false;
  encoding values = encoding::plain;
  int64_t count = 0;  // Levels, or the entries of a dictionary.
  bytes_view bytes;
};

/// Of a data page: its repetition levels, its definition levels, and its dictionary indexes or its booleans.
inline constexpr int streams_per_page = 3;

struct page_streams {
  std::vector<bytes_view> encoded;  // `streams_per_page` for each page, empty where it has none.
  buffer<uint8_t> owner;
};

inline namespace SIDE {

struct page_set {
  schema const& fields;
  std::vector<chunk_job> chunks;  // By row group, then by leaf.
  std::vector<page_job> pages;    // By chunk.
  buffer<path_field> path_fields;
  table storage;  // Owns what those point into.
};

/// Cuts each leaf of each batch into pages of whole rows, and measures them.
page_set cut_pages(context& ctx, schema const& fields, std::vector<storage> const& stored,
                   std::vector<batch> const& batches);

/// Gives each chunk a dictionary for as many pages as 1 MiB of entries serves, if that makes those pages smaller
/// and `for_size` is set. A column of categories always gets one, for all of its pages.
void choose_dictionaries(context& ctx, page_set& set, bool for_size);

page_streams encode_streams(context& ctx, page_set const& set);

/// In file order, each dictionary before its chunk's data. `set.storage` owns them.
std::vector<page_body> write_bodies(context& ctx, page_set& set, page_streams const& streams);

}  // namespace SIDE
}  // namespace formats::parquet
