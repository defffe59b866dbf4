// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/pass.hpp"

namespace formats::parquet::inline SIDE {
namespace {

std::string_view describe(fault code) {
  switch (code) {
    case fault::levels: return "its levels are damaged or cut short";
    case fault::level_range: return "it has a level above the column's largest";
    case fault::row_start: return "the column chunk begins in the middle of a row";
    case fault::values: return "its values are damaged or cut short";
    case fault::dictionary_index: return "it has an index outside its dictionary";
    case fault::lengths: return "the lengths of its values do not fit";
    case fault::decimal_size: return "it has a decimal of more than 128 bits";
  }
  return "it is damaged";
}

}  // namespace

void pass::check() const {
  if (auto const error = errors.raised()) refuse(error->code, error->where);
}

void pass::refuse(fault cause, int64_t page) const {
  fail_at(layout, leaf_of_page.at(page), *headers.at(page), describe(cause));
}

pass_view pass::view() const {
  return {leaves.view(), tests.view(), pages.view(), page_tiles.view(), masks.view(), totals.view(), tables.view()};
}

std::vector<std::vector<int64_t>> pass::page_rows() const {
  std::vector<std::vector<int64_t>> rows(host_leaves.size(), std::vector<int64_t>{0});
  for (std::size_t page = 0; page < counts.size(); ++page) {
    auto& sums = rows[leaf_of_page[page]];
    if (headers[page]->type != page_type::dictionary) sums.push_back(sums.back() + counts[page].rows);
  }
  return rows;
}

}  // namespace formats::parquet::inline SIDE
