// SPDX-License-Identifier: Apache-2.0
#include "common/table.hpp"

#include <stdexcept>

namespace formats {

table slice(schema const& fields, table const& whole, int64_t begin, int64_t end) {
  if (begin < 0 || begin > end || end > whole.rows()) throw std::invalid_argument{"the slice is outside the table"};
  table out = whole;
  for (int32_t index = 0; index < fields.size();) {
    out.columns.at(index) = whole.columns.at(index).slice(begin, end);
    index = fields[index].type.is_repeated() ? fields.subtree_end(index) : index + 1;
  }
  return out;
}

int64_t size_in_bytes(table const& rows) {
  int64_t total = 0;
  for (column const& each : rows.columns) {
    total += each.data.ssize() + each.offsets.ssize() * 8 + divide_up(each.booleans.size(), 8);
    if (!each.validity.is_absent()) total += divide_up(each.size, 8);
  }
  return total;
}

void check_shape(schema const& fields, table const& rows) {
  if (std::ssize(rows.columns) != fields.size()) throw std::invalid_argument{"the table does not have the schema"};
  for (int32_t index = 0; index < fields.size(); ++index) {
    column const& each = rows.columns[index];
    data_type const type = fields[index].type;
    int32_t const parent = fields[index].parent;
    bool const in_struct = parent >= 0 && !fields[parent].type.is_repeated();
    bool const fits = each.type == type && each.validity.size() == each.size &&
                      (type.id != type_id::boolean || each.booleans.size() == each.size) &&
                      (!type.has_offsets() || each.offsets.ssize() == each.size + 1) &&
                      each.data.ssize() >= each.size * type.width() &&
                      (!in_struct || each.size == rows.columns[parent].size);
    if (!fits) throw std::invalid_argument{"column " + fields.path(index) + " does not fit its type or its size"};
  }
}

}  // namespace formats
