// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/outputs.hpp"

#include "common/error.hpp"

namespace formats::parquet::inline SIDE {
namespace {

/// Gives each field its type, size and null count. Leaves under one field must agree on its size.
std::vector<column> size_columns(pass const& pages, row_bounds const& begin, row_bounds const& end) {
  schema const& fields = pages.layout.fields;
  std::vector<column> columns(fields.size());
  columns[0].size = end.row - begin.row;
  for (int64_t leaf = 0; leaf < std::ssize(pages.host_leaves); ++leaf) {
    leaf_bounds const from = begin.of(pages.host_leaves, leaf);
    leaf_bounds const to = end.of(pages.host_leaves, leaf);
    auto const& path = pages.layout.leaves[leaf].path;
    for (std::size_t depth = 0; depth < path.size(); ++depth) {
      path_step const& step = path[depth];
      data_type const type = fields[step.field].type;
      int64_t const size = to[step.entries] - from[step.entries];
      int64_t const valid = type.id == type_id::null ? 0 : to[step.valid] - from[step.valid];
      if (step.owned) columns[step.field] = {type, size, size - valid};
      // The first child of a field directly follows it.
      int32_t const sibling = fields[step.field].parent + 1;
      if (size != columns[step.field].size || size != columns[sibling].size) {
        fail("column ", fields.path(path.back().field), ": its levels disagree with those of the columns beside it");
      }
    }
  }
  for (column& each : columns) each.validity = mask_view::absent(each.size);
  return columns;
}

/// Hands out masks from one zeroed buffer, each from a word of its own.
class mask_supply {
 public:
  mask_supply(memory& space, table& rows) {
    int64_t words = 0;
    for (column const& each : rows.columns) {
      int const masks = (each.null_count > 0 ? 1 : 0) + (each.type.id == type_id::boolean ? 1 : 0);
      words += masks * bitspan::num_bitmask_words(each.size);
    }
    rest_ = rows.keep(space.zeros<uint32_t>(words));
  }

  mutable_mask take(int64_t bits) {
    auto const words = rest_.first(bitspan::num_bitmask_words(bits));
    rest_ = rest_.subspan(words.size());
    return {words, 0, bits};
  }

 private:
  span<uint32_t> rest_;
};

}  // namespace

chunk_outputs allocate_outputs(context& ctx, pass const& pages, row_bounds const& begin, row_bounds const& end) {
  chunk_outputs out{{size_columns(pages, begin, end), {}}, {}, {}};
  mask_supply masks{ctx.space, out.rows};
  auto const offsets_for = [&](column& owner) {
    auto const offsets = out.rows.keep(ctx.space.allocate<int64_t>(owner.size + 1));
    owner.offsets = offsets;
    return offsets;
  };

  for (int64_t index = 0; index < std::ssize(pages.host_leaves); ++index) {
    leaf_layout const& layout = pages.layout.leaves[index];
    column& values = out.rows.columns[layout.field()];
    leaf_output leaf{values.type.id, values.type.width(), layout.path.back().entries,
                     static_cast<int32_t>(out.fields.size())};
    for (path_step const& step : layout.path) {
      if (!step.owned) continue;
      column& owner = out.rows.columns[step.field];
      field_output field{step};
      if (owner.null_count > 0) owner.validity = field.validity = masks.take(owner.size);
      if (owner.type.is_repeated()) field.offsets = offsets_for(owner);
      if (owner.type.id != type_id::null) out.fields.push_back(field);
    }
    leaf.fields = static_cast<int32_t>(out.fields.size()) - leaf.first_field;

    int32_t const counter = pages.host_leaves[index].character_counter();
    int64_t const characters = end.of(pages.host_leaves, index)[counter] - begin.of(pages.host_leaves, index)[counter];
    values.data = leaf.data = out.rows.keep(ctx.space.allocate<uint8_t>(values.size * leaf.width + characters));
    if (values.type.is_text()) leaf.offsets = offsets_for(values);
    if (leaf.type == type_id::boolean) values.booleans = leaf.booleans = masks.take(values.size);
    out.leaves.push_back(leaf);
  }
  return out;
}

}  // namespace formats::parquet::inline SIDE
