// SPDX-License-Identifier: Apache-2.0
#include "common/locate.hpp"

#include "common/context.hpp"

namespace formats::inline SIDE {
namespace {

struct located_field {
  span<int64_t const> offsets;
  int32_t parent;
  int32_t subtree_end;
};

}  // namespace

locations locate(context& ctx, schema const& fields, table const& whole, std::vector<int64_t> const& rows) {
  locations out{std::ssize(rows), {}};
  std::vector<located_field> tree;
  bool has_offsets = false;
  for (int32_t index = 0; index < fields.size(); ++index) {
    bool const own = fields[index].type.has_offsets();
    tree.push_back(
        {own ? whole.columns[index].offsets : span<int64_t const>{}, fields[index].parent, fields.subtree_end(index)});
    for (int64_t const row : rows) out.all.push_back({row, row});
    has_offsets = has_offsets || own;
  }
  if (!has_offsets) return out;

  // A thread takes one row down through one top-level column. Parents come before their children.
  auto const uploaded_tree = ctx.space.upload(tree);
  auto const found = ctx.space.upload(out.all);
  ctx.on.for_each(
      found.size(), [tree = uploaded_tree.const_view(), found = found.view(), count = out.rows] KERNEL(int64_t i) {
        int64_t const top = i / count;
        if (tree[top].parent != 0) return;
        for (int64_t index = top; index < tree[top].subtree_end; ++index) {
          int64_t const row = found[tree[index].parent * count + i % count].inner;
          found[index * count + i % count] = {row, tree[index].offsets.empty() ? row : tree[index].offsets[row]};
        }
      });
  out.all = found.download();
  return out;
}

}  // namespace formats::inline SIDE
