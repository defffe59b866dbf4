// SPDX-License-Identifier: Apache-2.0
//
// A column's rows depend on its parent's nulls and lengths, so units are measured one depth at a time. Every count is
// held against the bytes that must back it, which stops a small file from claiming a huge table.
#include "orc/read/integer_rle.hpp"
#include "orc/read/pass.hpp"

namespace formats::orc::SIDE {
namespace {

constexpr int64_t most_values_in_a_byte = longest_run / 4;
constexpr int64_t most_bits_in_a_byte = 130 * 8 / 2;
constexpr int64_t longest_value = (int64_t{1} << 31) - 1;
constexpr int64_t most_group_characters = int64_t{1} << 40;

struct measured_field {
  int64_t index;
  int64_t parent;
  bool parent_is_repeated;
};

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
  bool const is_text = chunk.kind == type_kind::string || chunk.kind == type_kind::binary;
  bool const is_direct_text = is_text && !chunk.has_dictionary;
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
  return {size.inner > (is_text ? most_group_characters : most_group_rows), fault::length};
}

template <class Group>
BITSPAN_HOST_DEVICE verdict measure_unit(Group group, chunk_input const& chunk, unit_input const& unit,
                                         unit_size& size) {
  size.valid = chunk.has_present ? count_present(group, unit.present, size.stored) : size.stored;
  if (size.valid < 0) return {true, fault::present};
  if (!can_hold(chunk, unit, size.valid)) return {true, fault::too_few_values};
  bool const has_lengths = chunk.kind == type_kind::string || chunk.kind == type_kind::binary ||
                           chunk.kind == type_kind::list || chunk.kind == type_kind::map;
  return has_lengths ? add_lengths(group, chunk, unit, size) : verdict{};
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

void measure_depth(context& ctx, pass const& loaded, span<measured_field const> fields, span<unit_size> sizes,
                   error_word<fault> errors) {
  int64_t const groups = std::ssize(loaded.groups);
  auto const chunks = loaded.kernel_chunks;
  auto const units = loaded.kernel_units;
  ctx.on.for_each_warp(fields.ssize() * groups, [=] KERNEL(auto warp, int64_t i) {
    measured_field const field = fields[i / groups];
    int64_t const index = field.index * groups + i % groups;
    unit_size const parent = sizes[field.parent * groups + i % groups];
    unit_size size =
        field.parent_is_repeated ? unit_size{parent.inner, parent.inner} : unit_size{parent.rows, parent.valid};
    verdict const result = measure_unit(warp, chunks[units[index].chunk], units[index], size);
    warp.single([&] {
      if (result.failed) errors.raise(result.code, index);
      sizes[index] = result.failed ? unit_size{} : size;
    });
  });
}

}  // namespace

std::vector<unit_size> measure_units(context& ctx, schema const& fields, pass const& loaded) {
  error_flag<fault> errors{ctx.space};
  decode_dictionaries(ctx, loaded.kernel_chunks, errors.word());

  std::vector<unit_size> whole_groups;  // The root starts as its own parent.
  for (group_origin const& group : loaded.groups) whole_groups.push_back({group.rows, group.rows, group.rows});
  auto const sizes = ctx.space.allocate<unit_size>(std::ssize(loaded.units));
  ctx.space.send(view_as<uint8_t const>(view_of(whole_groups)),
                 view_as<uint8_t>(sizes.view().first(whole_groups.size())));
  std::vector<measured_field> level{{0, 0, false}};
  while (!level.empty()) {
    measure_depth(ctx, loaded, ctx.space.upload(level).view(), sizes.view(), errors.word());
    std::vector<measured_field> below;
    for (measured_field const& each : level) {
      field const& parent = fields[each.index];
      for (int32_t const child : parent.children) below.push_back({child, each.index, parent.type.is_repeated()});
    }
    level = std::move(below);
  }
  throw_if_raised(errors, fields, loaded);
  return sizes.download();
}

}  // namespace formats::orc::SIDE
