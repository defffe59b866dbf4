// SPDX-License-Identifier: Apache-2.0
#include "common/error.hpp"
#include "orc/write/stages.hpp"

namespace formats::orc::SIDE {
namespace {

void add_stripe(context& ctx, schema const& fields, batch const& stripe, encode_plan& plan) {
  std::vector<int64_t> bounds;
  for (int64_t row = 0; row < stripe.rows.rows(); row += index_stride) bounds.push_back(row);
  int64_t const groups = std::ssize(bounds);
  bounds.push_back(stripe.rows.rows());
  locations const found = locate(ctx, fields, stripe.rows, bounds);
  for (int32_t field = 0; field < fields.size(); ++field) {
    for (int64_t group = 0; group < groups; ++group) {
      location const begin = found.at(field, group);
      location const end = found.at(field, group + 1);
      plan.ranges.push_back({std::ssize(plan.chunks), begin.row, end.row});
      plan.groups.push_back({{}, end.row - begin.row, begin.inner, end.inner});
    }
    plan.chunks.push_back(
        {stripe.rows.columns[field], stripe.reached[field], std::ssize(plan.groups) - groups, groups});
  }
}

void check_values(schema const& fields, int32_t field, statistics const& values) {
  data_type const type = fields[field].type;
  auto const within = [&](int128_t limit) { return values.min > -limit && values.max < limit; };
  if (type.id == type_id::decimal && !within(power_of_ten(type.precision))) {
    fail("column ", fields.path(field), " has a decimal of more than its ", type.precision, " digits");
  }
  if (type.id == type_id::wide_timestamp && !within(int128_t{unlimited} * (nanos_per_second / 1000))) {
    fail("column ", fields.path(field), " has a timestamp too far from 1970 for ORC");
  }
}

}  // namespace

encode_plan survey_stripes(context& ctx, schema const& fields, std::vector<batch> const& stripes) {
  encode_plan plan;
  int64_t groups = 0;
  for (batch const& stripe : stripes) groups += divide_up(stripe.rows.rows(), index_stride) * fields.size();
  plan.ranges.reserve(groups);
  plan.groups.reserve(groups);
  for (batch const& stripe : stripes) add_stripe(ctx, fields, stripe, plan);
  std::vector<column> columns;
  columns.reserve(plan.chunks.size());
  for (chunk_plan const& chunk : plan.chunks) columns.push_back(chunk.rows);
  auto found = compute_statistics(ctx, columns, plan.ranges);

  for (int64_t index = 0; index < std::ssize(plan.chunks); ++index) {
    chunk_plan& chunk = plan.chunks[index];
    auto const field = static_cast<int32_t>(index % fields.size());
    int32_t const parent = fields[field].parent;
    for (int64_t i = chunk.first_group; i < chunk.first_group + chunk.groups; ++i) {
      row_group_plan& group = plan.groups[i];
      group.values = std::move(found[i]);
      if (parent >= 0) {  // A column stores one row for each valid struct above it, or each element of a valid list.
        statistics const& above = plan.groups[i - (field - parent) * chunk.groups].values;
        group.stored = fields[parent].type.is_repeated() ? static_cast<int64_t>(above.sum) : above.valid;
      }
      chunk.values.merge(group.values);
      chunk.stored += group.stored;
    }
    check_values(fields, field, chunk.values);
  }
  return plan;
}

}  // namespace formats::orc::SIDE
