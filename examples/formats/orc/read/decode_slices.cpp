// SPDX-License-Identifier: Apache-2.0
//
// With every size known, the columns are allocated once and each unit is told where its part of them is.
#include "orc/read/jobs.hpp"

namespace formats::orc::SIDE {
namespace {

struct output_planner {
  memory& space;
  table out;
  std::vector<column_output> columns;
  std::vector<unit_place> places;
  std::vector<mutable_mask> masks;
  int64_t words = 0;
  int64_t integers = 0;

  mutable_mask new_mask(int64_t size) {
    masks.emplace_back(out.keep(space.allocate<uint32_t>(bitspan::num_bitmask_words(size))));
    return masks.back().slice(0, size);
  }

  void add_column(field const& own, span<unit_size const> units) {
    data_type const type = own.type;
    unit_size total;
    for (unit_size const size : units) {
      places.push_back({total.rows, total.inner, words, integers});
      total = {total.rows + size.rows, 0, total.valid + size.valid, total.inner + size.inner};
      words += size.valid < size.stored || type.id == type_id::boolean ? scratch_words(size) : 0;
      integers += scratch_integers(type, size);
    }
    column_output const made{
        type,
        own.parent,
        total.valid < total.rows ? new_mask(total.rows) : mutable_mask::absent(total.rows),
        new_mask(type.id == type_id::boolean ? total.rows : 0),
        out.keep(space.allocate<uint8_t>(type.is_text() ? total.inner : total.rows * type.width())),
        out.keep(space.allocate<int64_t>(type.has_offsets() ? total.rows + 1 : 0))};
    columns.push_back(made);
    out.columns.push_back(
        {type, total.rows, total.rows - total.valid, made.validity, made.booleans, made.data, made.offsets});
  }
};

void run_stages(context& ctx, schema const& fields, table const& out, decode_state state) {
  std::vector<std::vector<int32_t>> nullable_by_depth(max_nesting + 1);
  std::vector<int32_t> booleans;
  std::vector<int32_t> integers;
  std::vector<int32_t> others;
  for (int32_t index = 0; index < fields.size(); ++index) {
    data_type const type = fields[index].type;
    if (out.columns[index].null_count > 0) nullable_by_depth[fields[index].depth].push_back(index);
    if (type.id == type_id::structure) continue;
    (type.id == type_id::boolean ? booleans : is_plain_integer(type) ? integers : others).push_back(index);
  }
  for (auto const& nullable : nullable_by_depth) {
    decode_masks(ctx, state, ctx.space.upload(nullable).view(), mask_kind::validity);
  }
  decode_masks(ctx, state, ctx.space.upload(booleans).view(), mask_kind::booleans);
  decode_plain_integers(ctx, state, ctx.space.upload(integers).view());
  auto const rest = ctx.space.upload(others);
  decode_runs(ctx, state, rest.view());
  place_values(ctx, state, rest.view());
}

}  // namespace

table decode_slices(context& ctx, schema const& fields, pass const& loaded, int64_t begin, int64_t end) {
  output_planner plan{ctx.space};
  plan.places.reserve((end - begin) * fields.size());
  for (int32_t field = 0; field < fields.size(); ++field) {
    plan.add_column(fields[field], view_of(loaded.sizes).subspan(loaded.view.unit(field, begin), end - begin));
  }
  bitspan::fill_each(ctx.on, ctx.space.upload(plan.masks).const_view(), false);
  error_flag<fault> errors{ctx.space};
  table scratch;
  run_stages(ctx, fields, plan.out,
             {loaded.view, begin, end - begin, scratch.keep(ctx.space.upload(plan.columns)),
              scratch.keep(ctx.space.upload(plan.places)), scratch.keep(ctx.space.zeros<uint32_t>(plan.words)),
              scratch.keep(ctx.space.allocate<int64_t>(plan.integers)), errors.word()});
  throw_if_raised(errors, fields, loaded);

  column& root = plan.out.columns.front();  // A null row of the file is a row of nulls.
  root.validity = mask_view::absent(root.size);
  root.null_count = 0;
  return std::move(plan.out);
}

}  // namespace formats::orc::SIDE
