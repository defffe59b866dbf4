// SPDX-License-Identifier: Apache-2.0
//
// From the masks and offsets on the way to a leaf, to the levels of one page.
#pragma once

#include "parquet/levels.hpp"

namespace formats::parquet {

struct path_field {
  mask_view validity;           // With its ancestors' nulls pushed down.
  span<int64_t const> offsets;  // Of a list or a map.
  /// For each entry, the page's levels before it. Empty below the last list, where each entry is one level. Page p
  /// keeps entry e at e + p, which leaves each page room for its total.
  span<int64_t> level_sums;
  field_levels levels;
  bool optional = false;
};

struct entry_range {
  int64_t begin;
  int64_t end;
};

struct level_pair {
  uint8_t repetition;
  uint8_t definition;
  bool is_missing;  // A field is null that may not be.
};

struct page_nesting {
  span<path_field const> path;  // From a top-level column to the leaf.
  entry_range rows;
  int64_t page;  // In its chunk.

  /// Of the field at a depth.
  BITSPAN_HOST_DEVICE entry_range entries(int64_t depth) const {
    entry_range range = rows;
    for (path_field const& above : path.first(depth)) {
      if (!above.offsets.empty()) range = {above.offsets[range.begin], above.offsets[range.end]};
    }
    return range;
  }

  /// Fills the level sums from the leaf up, and returns the page's levels. A null or empty list takes one level.
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t count_levels(Group group) const {
    int64_t levels = rows.end - rows.begin;
    for (int64_t depth = path.ssize() - 2; depth >= 0; --depth) {
      path_field const list = path[depth];
      if (list.offsets.empty()) continue;
      entry_range const range = entries(depth);
      auto const below = path[depth + 1].level_sums;
      auto const sums = list.level_sums.slice(range.begin + page, range.end + page + 1);
      auto const levels_of = [&](int64_t i) -> int64_t {
        if (range.begin + i == range.end) return 0;
        int64_t const begin = list.offsets[range.begin + i];
        int64_t const end = list.offsets[range.begin + i + 1];
        if (begin == end || !list.validity[range.begin + i]) return 1;
        return below.empty() ? end - begin : below[end + page] - below[begin + page];
      };
      levels = group.exclusive_scan(sums.ssize(), levels_of, [&](int64_t i, int64_t sum, int64_t) { sums[i] = sum; });
    }
    return levels;
  }

  /// Calls `use(pair)` for levels [begin, end) in order. Only the first takes a search among the rows.
  template <class Use>
  BITSPAN_HOST_DEVICE void for_each_level(int64_t begin, int64_t end, Use const& use) const {
    auto const sums = path[0].level_sums;
    int64_t index = begin;
    int64_t row = enter(path[0], rows, index);
    for (int64_t i = begin; i < end; ++i) {
      use(level(row, index));
      if (sums.empty() || sums[row + page + 1] == i + 1) {
        ++row;
        index = 0;
      } else {
        ++index;
      }
    }
  }

 private:
  /// Follows level `index` of a row down to the leaf, or to the first thing that is null or empty.
  BITSPAN_HOST_DEVICE level_pair level(int64_t row, int64_t index) const {
    int64_t entry = row;
    uint8_t repetition = 0;
    for (int64_t depth = 0;; ++depth) {
      path_field const& here = path[depth];
      uint8_t const defined = here.levels.valid;
      if (!here.validity[entry]) return {repetition, static_cast<uint8_t>(defined - 1), !here.optional};
      if (depth + 1 == path.ssize()) return {repetition, defined, false};
      if (here.offsets.empty()) continue;
      entry_range const elements{here.offsets[entry], here.offsets[entry + 1]};
      if (elements.begin == elements.end) return {repetition, defined, false};
      entry = enter(path[depth + 1], elements, index);
      if (entry > elements.begin) repetition = path[depth + 1].levels.repetition;
    }
  }

  /// Which of some entries holds level `index` of them all. Leaves `index` as the level within that entry.
  BITSPAN_HOST_DEVICE int64_t enter(path_field const& field, entry_range range, int64_t& index) const {
    if (field.level_sums.empty()) return range.begin + index;
    auto const sums = field.level_sums.slice(range.begin + page, range.end + page + 1);
    index += sums[0];
    int64_t const found = bitspan::find_segment(sums, index).value();
    index -= sums[found];
    return range.begin + found;
  }
};

}  // namespace formats::parquet
