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
  if (auto const error = errors.raised()) {
    fail_at(layout, leaf_of_page.at(error->where), *headers.at(error->where), describe(error->code));
  }
}

pass_view pass::view() const {
  return {leaves.view(), tests.view(), pages.view(), page_tiles.view(), masks.view(), totals.view(), tables.view()};
}

std::vector<std::vector<int64_t>> count_page_rows(context& ctx, pass const& pages) {
  pass_view const in = pages.view();
  auto const counted = ctx.space.allocate<int64_t>(in.pages.ssize());
  auto const ends = counted.view();
  ctx.on.for_each(ends.ssize(), [=] KERNEL(int64_t page) {
    leaf_info const leaf = in.leaves[in.pages[page].leaf];
    ends[page] = leaf.totals_in(in.totals, row_test)[in.page_tiles[page + 1] - leaf.first_tile];
  });

  std::vector<std::vector<int64_t>> rows(pages.host_leaves.size(), std::vector<int64_t>{0});
  auto const host_ends = counted.download();
  for (std::size_t page = 0; page < host_ends.size(); ++page) {
    if (pages.headers[page]->type != page_type::dictionary) rows[pages.leaf_of_page[page]].push_back(host_ends[page]);
  }
  return rows;
}

}  // namespace formats::parquet::inline SIDE
