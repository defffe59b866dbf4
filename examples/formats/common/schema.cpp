// SPDX-License-Identifier: Apache-2.0
#include "common/schema.hpp"

#include "common/error.hpp"

#include <algorithm>

namespace formats {

int32_t schema::add(int32_t parent, std::string name, data_type type, bool nullable) {
  int32_t const index = size();
  int32_t const depth = (*this)[parent].depth + 1;
  require(depth <= max_nesting, "columns are nested more than ", max_nesting, " levels deep");
  fields_[parent].children.push_back(index);
  fields_.push_back({std::move(name), type, nullable, parent, depth, {}});
  return index;
}

int32_t schema::subtree_end(int32_t index) const {
  while (!(*this)[index].children.empty()) index = (*this)[index].children.back();
  return index + 1;
}

std::string schema::path(int64_t index) const {
  std::string dotted = (*this)[index].name;
  for (int32_t above = (*this)[index].parent; above > 0; above = (*this)[above].parent) {
    dotted.insert(0, (*this)[above].name + ".");
  }
  return quote(dotted);
}

projection project(schema const& whole, std::vector<std::string> const& names) {
  auto const& columns = whole[0].children;
  std::vector<int32_t> chosen = names.empty() ? columns : std::vector<int32_t>{};
  for (auto const& name : names) {
    auto const found = std::ranges::find(columns, name, [&](int32_t column) { return whole[column].name; });
    require(found != columns.end(), "there is no column ", quote(name));
    require(std::ranges::count(chosen, *found) == 0, "column ", quote(name), " is selected twice");
    chosen.push_back(*found);
  }

  projection out{{}, {0}};
  for (int32_t const column : chosen) {
    int32_t const shift = out.fields.size() - column;
    for (int32_t index = column, end = whole.subtree_end(column); index < end; ++index) {
      field const& from = whole[index];
      out.fields.add(index == column ? 0 : from.parent + shift, from.name, from.type, from.nullable);
      out.origin.push_back(index);
    }
  }
  return out;
}

}  // namespace formats
