// SPDX-License-Identifier: Apache-2.0
#include "common/schema.hpp"

#include "common/error.hpp"
#include "common/metadata.hpp"

#include <set>

namespace formats {

int32_t schema::add(int32_t parent, std::string name, data_type type, bool nullable, field_notes notes) {
  int32_t const index = size();
  int32_t const depth = (*this)[parent].depth + 1;
  require(depth <= max_nesting, "columns are nested more than ", max_nesting, " levels deep");
  fields_[parent].children.push_back(index);
  fields_.push_back({std::move(name), type, nullable, parent, depth, {}, std::move(notes)});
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

std::vector<std::string> schema::names() const {
  std::vector<std::string> all;
  for (int32_t const column : fields_.front().children) all.push_back(fields_[column].name);
  return all;
}

projection project(schema const& whole, std::vector<std::string> const& names) {
  std::multimap<std::string_view, int32_t> columns;
  for (int32_t const column : whole[0].children) columns.emplace(whole[column].name, column);
  std::vector<int32_t> chosen = names.empty() ? whole[0].children : std::vector<int32_t>{};
  std::set<std::string_view> seen;
  for (auto const& name : names) {
    auto const matches = columns.count(name);
    require(matches > 0, "there is no column ", quote(name));
    require(matches == 1, "the name ", quote(name), " is ambiguous: ", matches, " columns have it");
    require(seen.insert(name).second, "column ", quote(name), " is selected twice");
    chosen.push_back(columns.find(name)->second);
  }

  projection out{{}, {0}};
  out.fields.notes() = whole.notes();
  out.fields.notes_of(0) = whole[0].notes;
  for (int32_t const column : chosen) {
    int32_t const shift = out.fields.size() - column;
    for (int32_t index = column, end = whole.subtree_end(column); index < end; ++index) {
      field const& from = whole[index];
      out.fields.add(index == column ? 0 : from.parent + shift, from.name, from.type, from.nullable, from.notes);
      out.origin.push_back(index);
    }
  }
  note_column_selection(whole, out);
  return out;
}

}  // namespace formats
