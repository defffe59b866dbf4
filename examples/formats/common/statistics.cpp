// SPDX-License-Identifier: Apache-2.0
#include "common/statistics.hpp"

#include "common/copy_bytes.hpp"

#include <cuda/std/limits>

namespace formats::inline SIDE {
namespace {

BITSPAN_HOST_DEVICE bool before(double a, double b) { return a < b; }
BITSPAN_HOST_DEVICE bool before(bytes_view a, bytes_view b) {
  for (int64_t i = 0, shared = smaller(a.ssize(), b.ssize()); i < shared; ++i) {
    if (a[i] != b[i]) return a[i] < b[i];
  }
  return a.size() < b.size();
}

template <class Value, class Sum>
struct tally {
  Value min;
  Value max;
  Sum sum;
  int64_t ordered;  // The values that the bounds cover.

  BITSPAN_HOST_DEVICE friend tally operator+(tally a, tally const& b) {
    if (b.ordered > 0) {
      if (a.ordered == 0 || before(b.min, a.min)) a.min = b.min;
      if (a.ordered == 0 || before(a.max, b.max)) a.max = b.max;
    }
    a.sum += b.sum;
    a.ordered += b.ordered;
    return a;
  }
};

struct integer_tally {
  int128_t min;
  int128_t max;
  uint128_t sum;
};
using real_tally = tally<double, double>;
using text_tally = tally<bytes_view, int64_t>;

/// Only the tally for the column's type is filled.
struct range_summary {
  integer_tally integers;
  real_tally reals;
  text_tally texts;
  int64_t rows;
  int64_t valid;
};
static_assert(sizeof(range_summary) == sizeof(integer_tally) + sizeof(real_tally) + sizeof(text_tally) + 16,
              "padding would reach the host uninitialised");

template <class Tally, class Group, class Single>
BITSPAN_HOST_DEVICE Tally add_up(Group group, mask_view valid, Single const& single) {
  auto const add = [](Tally const& a, Tally const& b) { return a + b; };
  return group.reduce(valid.size(), Tally{}, add, [&](int64_t row) { return valid[row] ? single(row) : Tally{}; });
}

/// A null has a slot too, so its value is loaded like any other, and nothing waits for the mask.
template <class Group, class ValueAt>
BITSPAN_HOST_DEVICE integer_tally add_integers(Group group, mask_view valid, ValueAt const& value_at) {
  using Value = decltype(value_at(0));
  struct totals {
    Value min = cuda::std::numeric_limits<Value>::max();
    Value max = cuda::std::numeric_limits<Value>::min();
    uint128_t sum = 0;
  };
  auto const add = [](totals const& a, totals const& b) {
    return totals{smaller(a.min, b.min), larger(a.max, b.max), a.sum + b.sum};
  };
  totals const all = group.reduce(valid.size(), totals{}, add, [&](int64_t row) {
    Value const value = value_at(row);
    return valid[row] ? totals{value, value, static_cast<uint128_t>(value)} : totals{};
  });
  return {all.min, all.max, all.sum};
}

template <class Group>
BITSPAN_HOST_DEVICE range_summary summarise(Group group, column const& rows) {
  range_summary out{.rows = rows.size};
  out.valid = bitspan::count(group, rows.validity);
  if (out.valid == 0 || rows.type.id == type_id::structure) return out;
  if (is_real(rows.type)) {
    out.reals = add_up<real_tally>(group, rows.validity, [&](int64_t row) {
      double const value = real_at(rows, row);
      return real_tally{value, value, value, value == value ? 1 : 0};  // NOLINT(misc-redundant-expression): NaN
    });
  } else if (is_bytes(rows.type)) {
    out.texts = add_up<text_tally>(group, rows.validity, [&](int64_t row) {
      bytes_view const text = rows.text(row);
      return text_tally{text, text, text.ssize(), 1};
    });
  } else {
    with_integers(rows, [&](auto const& value_at) { out.integers = add_integers(group, rows.validity, value_at); });
  }
  return out;
}

/// The kernel leaves text bounds as views of the columns. This brings their bytes to the host.
void fetch_text_bounds(context& ctx, std::vector<range_summary> const& summaries, std::vector<statistics>& out) {
  std::vector<bytes_view> bounds;
  std::vector<std::string*> homes;
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    text_tally const& texts = summaries[i].texts;
    if (texts.ordered == 0) continue;
    for (bytes_view const bound : {texts.min, texts.max}) {
      bounds.push_back(bound.first(smaller(bound.ssize(), statistics::longest_text + 1)));
    }
    homes.insert(homes.end(), {&out[i].text_min, &out[i].text_max});
  }
  auto const bytes = join(ctx, bounds).download();
  auto rest = view_of(bytes);
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    auto const bound = rest.first(bounds[i].size());
    homes[i]->assign(bound.begin(), bound.end());
    rest = rest.subspan(bound.size());
  }
}

}  // namespace

std::vector<statistics> compute_statistics(context& ctx, std::vector<column> const& columns,
                                           std::vector<row_range> const& ranges) {
  auto const all_columns = ctx.space.upload(columns);
  auto const all_ranges = ctx.space.upload(ranges);
  auto const results = ctx.space.allocate<range_summary>(all_ranges.size());
  ctx.on.for_each_block(results.size(), [columns = all_columns.const_view(), ranges = all_ranges.const_view(),
                                         results = results.view()] KERNEL(auto block, int64_t i) {
    range_summary const summary = summarise(block, columns[ranges[i].column].slice(ranges[i].begin, ranges[i].end));
    if (block.rank() == 0) results[i] = summary;
  });

  auto const summaries = results.download();
  std::vector<statistics> out;
  out.reserve(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    auto const& [integers, reals, texts, rows, valid] = summaries[i];
    out.push_back({.rows = rows,
                   .valid = valid,
                   .nans = is_real(columns[ranges[i].column].type) ? valid - reals.ordered : 0,
                   .min = integers.min,
                   .max = integers.max,
                   .sum = static_cast<int128_t>(integers.sum + texts.sum),
                   .real_min = reals.min,
                   .real_max = reals.max,
                   .real_sum = reals.sum});
  }
  fetch_text_bounds(ctx, summaries, out);
  return out;
}

}  // namespace formats::inline SIDE
