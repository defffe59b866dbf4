// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/categories.hpp"

#include "common/byte_cursor.hpp"
#include "parquet/read/page_codecs.hpp"
#include "parquet/read/page_headers.hpp"

#include <algorithm>

namespace formats::parquet {
namespace {

/// Nothing for a damaged page.
std::optional<text_list> entries_of(source const& file, page_header const& page) {
  host_memory host;
  auto const stored = file.read(page.body());
  auto const plain = host.allocate<uint8_t>(page.size);
  text_list entries;
  if (page.size > 0 && !inflate_on_host(page.compressed_by, view_of(stored), plain.view())) return std::nullopt;
  byte_cursor in{plain.view()};
  for (int32_t i = 0; i < page.count; ++i) {
    bytes_view const entry = in.take(in.little_endian<uint32_t>());
    if (in.failed()) return std::nullopt;
    entries.characters.insert(entries.characters.end(), entry.begin(), entry.end());
    entries.offsets.push_back(std::ssize(entries.characters));
  }
  return entries;
}

}  // namespace

void read_categories(source const& file, footer const& metadata, file_layout& layout) {
  auto const group = std::ranges::find_if(metadata.row_groups, [](row_group const& each) { return each.rows > 0; });
  if (group == metadata.row_groups.end()) return;
  int64_t room = most_category_bytes;
  for (int64_t leaf = 0; leaf < std::ssize(layout.leaves); ++leaf) {
    auto& categories = layout.fields.notes_of(layout.leaves[leaf].field()).parquet.categories;
    if (!categories) continue;
    auto const pages =
        read_page_headers(file, metadata, layout, leaf, static_cast<int32_t>(group - metadata.row_groups.begin()));
    page_header const* const dictionary = pages.front().dictionary.get();
    if (dictionary == nullptr) continue;
    room -= dictionary->size;
    if (room < 0) fail_at(layout, leaf, *dictionary, "the categories of the columns are over the limit of 1 GiB");
    auto entries = entries_of(file, *dictionary);
    if (!entries) fail_at(layout, leaf, *dictionary, "its dictionary is damaged");
    categories = std::make_shared<text_list const>(std::move(*entries));
  }
}

}  // namespace formats::parquet
