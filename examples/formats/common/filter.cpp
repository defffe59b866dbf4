// SPDX-License-Identifier: Apache-2.0
//
// A level is the columns that one mask filters: the table's own, or the children of one list, with the fields of their
// structs. Every level is sized first, so the host waits once, and then each is moved by one `compact_each`.
#include "common/filter.hpp"

namespace formats::inline SIDE {
namespace {

using bitspan::filtered_column;

/// Where a field's entries are among those of all levels.
struct entries {
  int64_t validity = -1;
  int64_t values = -1;
};

struct level {
  int32_t parent;  // The root, a list or a map.
  mutable_mask mask;
  std::vector<int32_t> fields;
  int64_t first_entry = 0;
};

/// A column whose buffers can be written. They are empty while the table is only being sized.
struct destination {
  mutable_mask validity;
  mutable_mask booleans;
  span<uint8_t> data;
  span<int64_t> offsets;
};

class filter {
 public:
  filter(context& ctx, schema const& fields, table const& rows, mask_view wanted)
      : ctx_{ctx}, in_{rows}, places_(fields.size()), child_masks_(fields.size()), to_(fields.size()) {
    bitspan::host_mask<> aligned{wanted.size()};
    bitspan::copy(bitspan::host, wanted, aligned);
    levels_.push_back({0, {masks_.keep(ctx.space.upload(aligned.words())), 0, wanted.size()}});
    std::vector<std::size_t> level_of_children(fields.size());
    for (int32_t index = 1; index < fields.size(); ++index) {
      level_of_children[index] = level_of_children[fields[index].parent];
      levels_[level_of_children[index]].fields.push_back(index);
      if (!fields[index].type.is_repeated()) continue;
      child_masks_[index] = masks_.keep_mask(ctx.space, rows.columns[fields[index].children.front()].size);
      level_of_children[index] = levels_.size();
      levels_.push_back({index, child_masks_[index]});
    }
  }

  table run(int64_t kept) {
    auto const on_side = ctx_.space.zeros<int64_t>(2 * std::ssize(places_));
    int64_t used = 0;
    for (level& each : levels_) {
      each.first_entry = used;
      auto const list = columns_of(each);
      bitspan::compacted_sizes(ctx_.on.async(), each.mask, list, on_side.view().subspan(used, list.size()));
      used += std::ssize(list);
    }
    auto const counts = on_side.download();

    table out{in_.columns};
    out.columns[0] = out.columns[0].slice(0, kept);
    for (level const& each : levels_) {
      int64_t const rows = each.parent == 0 ? kept : counts[places_[each.parent].values];
      for (int32_t const field : each.fields) allocate(out, field, rows, counts);
      bitspan::compact_each(ctx_.on.async(), each.mask, columns_of(each));
    }
    return out;
  }

 private:
  std::vector<filtered_column> columns_of(level const& one) {
    std::vector<filtered_column> list;
    auto const add = [&](int64_t& place, filtered_column const& entry) {
      place = one.first_entry + std::ssize(list);
      list.push_back(entry);
    };
    for (int32_t const field : one.fields) {
      column const& from = in_.columns[field];
      destination const& to = to_[field];
      int64_t& values = places_[field].values;
      if (!from.validity.is_absent()) add(places_[field].validity, filtered_column::bits(from.validity, to.validity));
      if (from.type.id == type_id::boolean) add(values, filtered_column::bits(from.booleans, to.booleans));
      if (from.type.is_text()) add(values, filtered_column::strings(from.offsets, from.data, to.offsets, to.data));
      if (from.type.is_repeated()) add(values, filtered_column::lists(from.offsets, child_masks_[field], to.offsets));
      if (int64_t const width = from.type.width(); width > 0) {
        add(values, filtered_column::fixed_width(width, from.data.first(from.size * width), to.data));
      }
    }
    return list;
  }

  void allocate(table& out, int32_t field, int64_t rows, std::vector<int64_t> const& counts) {
    data_type const type = in_.columns[field].type;
    entries const at = places_[field];
    destination& to = to_[field];
    to.validity = at.validity < 0 ? mutable_mask::absent(rows) : out.keep_mask(ctx_.space, rows);
    if (type.id == type_id::boolean) to.booleans = out.keep_mask(ctx_.space, rows);
    if (type.has_offsets()) to.offsets = out.keep(ctx_.space.allocate<int64_t>(rows + 1));
    to.data = out.keep(ctx_.space.allocate<uint8_t>(type.is_text() ? counts[at.values] : rows * type.width()));
    int64_t const nulls = at.validity < 0 ? 0 : rows - counts[at.validity];
    out.columns[field] = {type, rows, nulls, to.validity, to.booleans, to.data, to.offsets};
  }

  context& ctx_;
  table const& in_;
  table masks_;  // It only owns them.
  std::vector<level> levels_;
  std::vector<entries> places_;
  std::vector<mutable_mask> child_masks_;
  std::vector<destination> to_;
};

}  // namespace

table keep_rows(context& ctx, schema const& fields, table const& rows, mask_view wanted) {
  int64_t const kept = bitspan::count(bitspan::host, wanted);
  return kept == rows.rows() ? rows : filter{ctx, fields, rows, wanted}.run(kept);
}

}  // namespace formats::inline SIDE
