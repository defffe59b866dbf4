// SPDX-License-Identifier: Apache-2.0
//
// Stage 2: each chunk's dictionary, and the page at which the chunk falls back to PLAIN.
#include "common/byte_cursor.hpp"
#include "common/error.hpp"
#include "parquet/write/pages.hpp"

#include <algorithm>
#include <functional>

namespace formats::parquet::inline SIDE {
namespace {

constexpr int64_t dictionary_bytes = 1 << 20;
constexpr int64_t few_entries = 1 << 14;  // Their hash tables stay in the cache.

page_extent total_of(span<page_job const> pages) {
  page_extent total{};
  for (page_job const& page : pages) {
    total.values += page.extent.values;
    total.plain_size += page.extent.plain_size;
  }
  return total;
}

/// Looks for the most pages of a chunk whose distinct values fit. Most chunks have few values, which the first try
/// shows, or hardly any twice, which the second does. For the rest, the next tries go on from the last
/// dictionary that fitted as if it grew evenly, and only then does a binary search follow.
class page_search {
 public:
  page_search(chunk_job& chunk, span<page_job const> pages)
      : chunk_{&chunk}, pages_{pages}, trying_{pages.ssize()}, too_many_{pages.ssize() + 1} {
    if (pages_for_a_probe() == pages.ssize()) tries_ = 1;
  }

  bool is_over() const { return too_many_ - fits_ <= 1; }

  dictionary_request request() const {
    bool const is_text = chunk_->values.type.is_text();
    int64_t const width = is_text ? length_size : chunk_->stored.width;
    page_extent const plain = total_of(pages_);
    int64_t const indexes = packed_size(plain.values, bit_width(static_cast<uint32_t>(plain.values / 8)));
    // Past this, the entries and the indexes are larger than the values.
    int64_t const room = smaller(larger(plain.plain_size - indexes, plain.plain_size / 4), dictionary_bytes);
    return {chunk_->values.slice(0, pages_[trying_ - 1].extent.entries.end),
            smaller(room / width, tries_ == 0 ? few_entries : unlimited), is_text ? dictionary_bytes : unlimited};
  }

  void learn(dictionary const& found) {
    ++tries_;
    if (found.built) {
      fits_ = trying_;
      keep_if_smaller(found);
      even_fit_ = fits_ * dictionary_bytes / larger(dictionary_size(found.entries, chunk_->stored), 1);
      if (too_many_ <= pages_.ssize() && even_fit_ == fits_) too_many_ = fits_ + 1;
    } else if (tries_ > 1) {
      int64_t const most_saved = total_of(pages_.first(trying_)).plain_size - dictionary_bytes;
      too_many_ = most_saved * 16 < total_of(pages_).plain_size ? 0 : trying_;
    }
    trying_ = tries_ == 1 ? pages_for_a_probe() : too_many_ > pages_.ssize() ? pages_.ssize() : between();
  }

 private:
  int64_t between() const {
    return tries_ <= 4 && even_fit_ > fits_ && even_fit_ < too_many_ ? even_fit_ : (fits_ + too_many_) / 2;
  }

  /// Just too many to fit if their values are all distinct.
  int64_t pages_for_a_probe() const {
    int64_t count = 0;
    for (int64_t size = 0; count < pages_.ssize() && size < dictionary_bytes * 5 / 4; ++count) {
      size += pages_[count].extent.plain_size;
    }
    return count;
  }

  void keep_if_smaller(dictionary const& found) {
    page_extent const plain = total_of(pages_.first(fits_));
    int const width = bit_width(static_cast<uint32_t>(found.entries.size - 1));
    if (dictionary_size(found.entries, chunk_->stored) + packed_size(plain.values, width) >= plain.plain_size) return;
    chunk_->distinct = found;
    chunk_->indexed_pages = static_cast<int32_t>(fits_);
  }

  chunk_job* chunk_;
  span<page_job const> pages_;
  int64_t tries_ = 0;
  int64_t trying_;
  int64_t fits_ = 0;
  int64_t too_many_;
  int64_t even_fit_ = 0;
};

/// Entries are numbered as they first occur, so the categories go before the chunk's values. Polars reads such a
/// column only if every page has indexes.
void index_by_categories(context& ctx, page_set& set, chunk_job& chunk, text_list const& categories, int64_t pages) {
  schema alone;
  alone.add(0, "", chunk.values.type);
  auto const piece = [&](column const& values) {
    table const rows{{{{}, values.size, 0, mask_view::absent(values.size)}, values}};
    return table_piece{rows, locate(ctx, alone, rows, {0, values.size})};
  };
  int64_t const count = std::ssize(categories.offsets) - 1;
  auto const characters = ctx.space.upload(categories.characters);
  auto const offsets = ctx.space.upload(categories.offsets);
  column const first{chunk.values.type, count, 0, mask_view::absent(count), {}, characters.view(), offsets.view()};
  table const both = concatenate(ctx, alone, {piece(first), piece(chunk.values)});

  dictionary_set const built = build_dictionaries(ctx, {{both.columns[1], unlimited, largest_page}});
  chunk.distinct = built.dictionaries.front();
  if (!chunk.distinct.built) fail("column ", set.fields.path(chunk.field), ": its categories do not fit in a page");
  chunk.distinct.indices = chunk.distinct.indices.subspan(count);
  chunk.indexed_pages = static_cast<int32_t>(pages);
  set.storage.owners.insert(set.storage.owners.end(), built.storage.owners.begin(), built.storage.owners.end());
}

}  // namespace

void choose_dictionaries(context& ctx, page_set& set, bool for_size) {
  std::vector<page_search> searches;
  for (span<page_job const> rest = view_of(set.pages); !rest.empty();) {
    auto const pages =
        rest.first(std::ranges::upper_bound(rest, rest.front().chunk, {}, &page_job::chunk) - rest.begin());
    rest = rest.subspan(pages.size());
    chunk_job& chunk = set.chunks[pages.front().chunk];
    if (auto const& categories = set.fields[chunk.field].notes.parquet.categories) {
      index_by_categories(ctx, set, chunk, *categories, pages.ssize());
    } else if (for_size && total_of(pages).values > 0 && chunk.stored.physical != physical_type::boolean) {
      searches.emplace_back(chunk, pages);
    }
  }
  while (!searches.empty()) {
    std::vector<dictionary_request> requests(searches.size());
    std::ranges::transform(searches, requests.begin(), &page_search::request);
    dictionary_set const built = build_dictionaries(ctx, requests);
    set.storage.owners.insert(set.storage.owners.end(), built.storage.owners.begin(), built.storage.owners.end());
    for (std::size_t i = 0; i < searches.size(); ++i) searches[i].learn(built.dictionaries[i]);
    std::erase_if(searches, std::mem_fn(&page_search::is_over));
  }
}

}  // namespace formats::parquet::inline SIDE
