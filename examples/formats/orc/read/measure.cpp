// SPDX-License-Identifier: Apache-2.0
//
// The sizing stage. Every count is held against the bytes that must back it, which stops a small file from claiming
// a huge table. A unit that fails counts as empty, so the levels below it stay safe.
#include "orc/read/integer_rle.hpp"
#include "orc/read/level.hpp"

#include <utility>

namespace formats::orc::SIDE {
namespace {

constexpr int64_t most_values_in_a_byte = longest_run / 4;
constexpr int64_t most_bits_in_a_byte = 130 * 8 / 2;
constexpr int64_t longest_value = (int64_t{1} << 31) - 1;
constexpr int64_t most_group_characters = int64_t{1} << 40;

template <class Group>
BITSPAN_HOST_DEVICE int64_t sum_of_lanes(Group group, int64_t mine) {
  return group.all_reduce(mine, [](int64_t a, int64_t b) { return a + b; });
}

/// The set bits among `count`, or -1.
template <class Group>
BITSPAN_HOST_DEVICE int64_t count_present(Group group, run_input input, int64_t count) {
  int64_t set = 0;
  bool const whole = decode_bytes(group, input, bytes_for_bits(input, count), [&](int64_t i, int64_t stored) {
    auto const below = [&](int64_t bit) {
      return bitspan::set_least_significant_bits(smaller(larger(bit - 8 * i, 0), 8));
    };
    uint32_t const bits = bitspan::flip_bit_order(static_cast<uint8_t>(stored));
    set += bitspan::popcount(bits & below(input.bit + count) & ~below(input.bit));
  });
  set = sum_of_lanes(group, set);
  return whole ? set : -1;
}

BITSPAN_HOST_DEVICE bool can_hold(chunk_input const& chunk, unit_input const& unit, int64_t valid) {
  int64_t const first = unit.first.bytes.ssize();
  switch (chunk.kind) {
    case type_kind::structure: return true;
    case type_kind::boolean: return valid <= first * most_bits_in_a_byte;
    case type_kind::float32: return valid <= first / 4;
    case type_kind::float64: return valid <= first / 8;
    case type_kind::decimal: return valid <= first;
    case type_kind::string:
    case type_kind::binary:
      return valid <= (chunk.has_dictionary ? first : unit.second.bytes.ssize()) * most_values_in_a_byte;
    default: return valid <= first * most_values_in_a_byte;
  }
}

struct verdict {
  bool failed;
  fault code;
};

/// Adds up the lengths of a unit's strings, lists or maps.
template <class Group>
BITSPAN_HOST_DEVICE verdict add_lengths(Group group, chunk_input const& chunk, unit_input const& unit,
                                        unit_size& size) {
  bool const is_direct_text = chunk.is_direct_text();
  span<int64_t const> const entries = chunk.dictionary_offsets;
  int64_t const most = chunk.has_dictionary ? entries.ssize() - 2 : longest_value;
  int64_t total = 0;
  bool wild = false;
  bool const whole = decode_integers(group, is_direct_text ? unit.second : unit.first, {chunk.is_version_2, false},
                                     size.valid, [&](int64_t /*i*/, int64_t value) {
                                       wild = wild || value < 0 || value > most;
                                       if (!wild)
                                         total += entries.empty() ? value : entries[value + 1] - entries[value];
                                     });
  size.inner = sum_of_lanes(group, total);
  if (!whole) return {true, fault::runs};
  if (group.any_lane(wild)) return {true, chunk.has_dictionary ? fault::index : fault::length};
  if (is_direct_text) return {size.inner > unit.first.bytes.ssize(), fault::too_few_values};
  return {size.inner > (chunk.is_text() ? most_group_characters : most_group_rows), fault::length};
}

/// Leaves offsets that are safe to use even if it fails.
void decode_dictionaries(context& ctx, span<chunk_input const> chunks, error_word<fault> errors) {
  ctx.on.for_each_warp(chunks.ssize(), [=] KERNEL(auto warp, int64_t i) {
    chunk_input const& chunk = chunks[i];
    if (!chunk.has_dictionary) return;
    auto const offsets = chunk.dictionary_offsets;
    int64_t const most = smaller(chunk.dictionary_data.ssize(), longest_value);
    bool wild = false;
    warp.for_each(offsets.ssize(), [&](int64_t entry) { offsets[entry] = 0; });
    bool const whole = decode_integers(warp, {chunk.dictionary_lengths}, {chunk.is_version_2, false},
                                       offsets.ssize() - 1, [&](int64_t entry, int64_t length) {
                                         wild = wild || length < 0 || length > most;
                                         if (!wild) offsets[entry] = length;
                                       });
    warp.sync();
    int64_t const total = warp.exclusive_scan(
        offsets.ssize(), [&](int64_t entry) { return offsets[entry]; },
        [&](int64_t entry, int64_t start, int64_t /*length*/) { offsets[entry] = start; });
    if (!whole || wild || total > chunk.dictionary_data.ssize()) errors.raise(fault::dictionary, chunk.first_unit);
  });
}

template <class Group>
BITSPAN_HOST_DEVICE void store_size(Group group, level const& at, int64_t unit, unit_size size, verdict result) {
  group.single([&] {
    if (result.failed) at.errors.raise(result.code, unit);
    at.pass.sizes[unit] = result.failed ? unit_size{} : size;
  });
}

void count_valid_rows(context& ctx, level at) {
  ctx.on.for_each_warp(at.fields.ssize() * at.pass.slices, [=] KERNEL(auto warp, int64_t i) {
    level_field const field = at.fields[i / at.pass.slices];
    int64_t const unit = at.pass.unit(field.index, i % at.pass.slices);
    unit_input const& input = at.pass.units[unit];
    unit_size size = field.rows_in(at.pass, i % at.pass.slices);
    size.valid =
        at.pass.chunks[input.chunk].has_present ? count_present(warp, input.present, size.stored) : size.stored;
    store_size(warp, at, unit, size, {size.valid < 0, fault::present});
  });
}

void count_inner_rows(context& ctx, level at) {
  ctx.on.for_each_warp(at.fields.ssize() * at.pass.slices, [=] KERNEL(auto warp, int64_t i) {
    int64_t const unit = at.pass.unit(at.fields[i / at.pass.slices].index, i % at.pass.slices);
    unit_input const& input = at.pass.units[unit];
    chunk_input const& chunk = at.pass.chunks[input.chunk];
    unit_size size = at.pass.sizes[unit];
    if (!can_hold(chunk, input, size.valid)) return store_size(warp, at, unit, size, {true, fault::too_few_values});
    if (!chunk.is_text() && chunk.kind != type_kind::list && chunk.kind != type_kind::map) return;
    verdict const result = add_lengths(warp, chunk, input, size);
    store_size(warp, at, unit, size, result);
  });
}

void measure_level(context& ctx, level at) {
  seek_slices(ctx, at, seek_step::present);
  count_valid_rows(ctx, at);
  seek_slices(ctx, at, seek_step::values);
  count_inner_rows(ctx, at);
  seek_slices(ctx, at, seek_step::characters);
}

}  // namespace

void measure_units(context& ctx, schema const& fields, pass& loaded) {
  error_flag<fault> errors{ctx.space};
  decode_dictionaries(ctx, loaded.view.chunks, errors.word());

  std::vector<unit_size> roots;  // The root starts as its own parent.
  roots.reserve(loaded.slices.size());
  for (slice_origin const& slice : loaded.slices) roots.push_back({slice.rows, slice.rows, slice.rows});
  loaded.view.sizes = loaded.storage.keep(ctx.space.allocate<unit_size>(loaded.view.units.ssize()));
  ctx.space.send(view_as<uint8_t const>(view_of(roots)), view_as<uint8_t>(loaded.view.sizes.first(roots.size())));
  auto const cuts = ctx.space.upload(loaded.cuts);
  for (std::vector<level_field> above{{0, 0, false}}, below; !above.empty(); above = std::exchange(below, {})) {
    measure_level(ctx, {loaded.view, ctx.space.upload(above).view(), cuts.view(), errors.word()});
    for (level_field const& each : above) {
      field const& parent = fields[each.index];
      for (int32_t const child : parent.children) below.push_back({child, each.index, parent.type.is_repeated()});
    }
  }
  throw_if_raised(errors, fields, loaded);
  loaded.sizes = ctx.space.download(loaded.view.sizes);
}

}  // namespace formats::orc::SIDE
