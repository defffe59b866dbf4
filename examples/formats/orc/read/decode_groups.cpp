// SPDX-License-Identifier: Apache-2.0
//
// With every size known, the columns are allocated once and each unit is told where its part of them is.
#include "common/copy_bytes.hpp"
#include "orc/read/jobs.hpp"

namespace formats::orc::SIDE {
namespace {

struct job_planner {
  memory& space;
  schema const& fields;
  pass const& loaded;
  std::vector<unit_size> const& sizes;
  int64_t begin;
  int64_t end;

  table out;
  std::vector<column_output> columns;
  std::vector<span<uint32_t>> masks;
  std::vector<std::vector<bits_job>> bits_by_depth;  // A mask is needed by the depth below it.
  std::vector<runs_job> runs;
  std::vector<place_job> places;
  int64_t scratch_words = 0;
  int64_t scratch_integers = 0;

  mutable_mask new_mask(int64_t size) {
    masks.push_back(out.keep(space.allocate<uint32_t>(bitspan::num_bitmask_words(size))));
    return {masks.back(), 0, size};
  }

  void allocate(int32_t field) {
    unit_size total;
    for (int64_t group = begin; group < end; ++group) {
      unit_size const size = sizes[loaded.unit(field, group)];
      total = {total.rows + size.rows, 0, total.valid + size.valid, total.inner + size.inner};
    }
    data_type const type = fields[field].type;
    column_output const made{
        type, total.valid < total.rows ? new_mask(total.rows) : mutable_mask::absent(total.rows),
        new_mask(type.id == type_id::boolean ? total.rows : 0),
        out.keep(space.allocate<uint8_t>(type.is_text() ? total.inner : total.rows * type.width())),
        out.keep(space.allocate<int64_t>(type.has_offsets() ? total.rows + 1 : 0))};
    columns.push_back(made);
    out.columns.push_back(
        {type, total.rows, total.rows - total.valid, made.validity, made.booleans, made.data, made.offsets});
  }

  void add_bits(std::size_t depth, bits_job job) {
    job.scratch_at = scratch_words;
    scratch_words += bitspan::num_bitmask_words(job.input.bit + job.count);
    bits_by_depth.resize(larger(bits_by_depth.size(), depth + 1));
    bits_by_depth[depth].push_back(job);
  }

  void add_masks(place_job const& place) {
    unit_input const& unit = loaded.units[place.unit];
    field const& own = fields[place.field];
    column_output const& made = columns[place.field];
    auto const part = [&](auto mask) { return mask.slice(place.first_row, place.first_row + place.size.rows); };
    if (!made.validity.is_absent()) {
      bool const is_padded = place.size.stored < place.size.rows;
      add_bits(own.depth, {place.unit, loaded.chunks[unit.chunk].has_present, unit.present, place.size.stored, 0,
                           is_padded ? part(out.columns[own.parent].validity) : mask_view::absent(place.size.rows),
                           part(made.validity)});
    }
    if (own.type.id == type_id::boolean) {
      add_bits(own.depth + 1,
               {place.unit, true, unit.first, place.size.valid, 0, part(made.validity), part(made.booleans)});
    }
  }

  void add_values(place_job place, std::vector<stream_layout> const& streams) {
    unit_input const& unit = loaded.units[place.unit];
    chunk_input const& chunk = loaded.chunks[unit.chunk];
    place.scratch_at = scratch_integers;
    for (int64_t i = 0, at = place.scratch_at; i < std::ssize(streams); ++i) {
      if (streams[i].how == coding::raw && chunk.kind != type_kind::decimal) continue;
      runs.push_back(
          {place.unit, streams[i].how, chunk.is_version_2, i == 0 ? unit.first : unit.second, place.size.valid, at});
      at += place.size.valid;
    }
    scratch_integers += scratch_arrays(fields[place.field].type) * place.size.valid;
    places.push_back(place);
  }

  void add_field(int32_t field) {
    allocate(field);
    type_kind const kind = kind_of(fields[field].type);
    auto const direct = value_streams(kind, false);
    auto const indexed = value_streams(kind, true);
    for (int64_t group = begin, row = 0, inner = 0; group < end; ++group) {
      int64_t const unit = loaded.unit(field, group);
      place_job const place{unit, field, sizes[unit], row, inner, 0, group + 1 == end};
      add_masks(place);
      if (kind != type_kind::structure && kind != type_kind::boolean) {
        add_values(place, loaded.chunks[loaded.units[unit].chunk].has_dictionary ? indexed : direct);
      }
      row += place.size.rows;
      inner += place.size.inner;
    }
  }
};

}  // namespace

table decode_groups(context& ctx, schema const& fields, pass const& loaded, std::vector<unit_size> const& sizes,
                    int64_t begin, int64_t end) {
  job_planner plan{ctx.space, fields, loaded, sizes, begin, end};
  plan.runs.reserve((end - begin) * fields.size());
  plan.places.reserve((end - begin) * fields.size());
  for (int32_t field = 0; field < fields.size(); ++field) plan.add_field(field);

  clear_all(ctx, plan.masks);
  error_flag<fault> errors{ctx.space};
  auto const words = ctx.space.zeros<uint32_t>(plan.scratch_words);
  auto const integers = ctx.space.allocate<int64_t>(plan.scratch_integers);
  decode_runs(ctx, ctx.space.upload(plan.runs).view(), integers.view(), errors.word());
  for (auto const& jobs : plan.bits_by_depth)
    decode_bits(ctx, ctx.space.upload(jobs).view(), words.view(), errors.word());
  place_values(ctx, loaded, ctx.space.upload(plan.places).view(), ctx.space.upload(plan.columns).view(),
               integers.view(), errors.word());
  throw_if_raised(errors, fields, loaded);

  column& root = plan.out.columns.front();  // A null row of the file is a row of nulls.
  root.validity = mask_view::absent(root.size);
  root.null_count = 0;
  return std::move(plan.out);
}

}  // namespace formats::orc::SIDE
