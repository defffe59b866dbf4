// SPDX-License-Identifier: Apache-2.0
//
// Integer run-length encoding, version 2. Literals become the smallest of a direct, a delta and a patched run.
#pragma once

#include "orc/write/runs.hpp"

#include <cuda/std/bit>

namespace formats::orc {

/// One pass over a run of literals gives all that the choice needs.
struct literal_survey {
  enum flag : uint32_t { rises = 1, falls = 2, uneven = 4 };

  uint64_t codes = 0;  // The OR of the values as a direct run stores them.
  uint64_t steps = 0;  // The OR of the distances between neighbours, after the first.
  int64_t min = unlimited;
  int64_t max = -unlimited - 1;
  uint32_t flags = 0;

  BITSPAN_HOST_DEVICE friend literal_survey operator|(literal_survey const& a, literal_survey const& b) {
    return {a.codes | b.codes, a.steps | b.steps, smaller(a.min, b.min), larger(a.max, b.max), a.flags | b.flags};
  }
};

BITSPAN_HOST_DEVICE constexpr int bits_in(uint64_t value) { return larger(64 - cuda::std::countl_zero(value), 1); }

BITSPAN_HOST_DEVICE constexpr uint64_t minus(int64_t a, int64_t b) {
  return static_cast<uint64_t>(a) - static_cast<uint64_t>(b);
}

BITSPAN_HOST_DEVICE constexpr uint64_t distance(int64_t a, int64_t b) { return a < b ? minus(b, a) : minus(a, b); }

template <class Group>
struct integer_encoder {
  static constexpr int longest_repeat = longest_run;
  static constexpr int longest_literals = longest_run;

  run_output<Group>& out;
  run_window& window;
  bool is_signed;
  bool whole_bytes;  // Widths that divide bytes or fill them are larger, but leave a codec more to find.

  /// Where short repeats cost more in headers than they save, only longer ones get a run.
  BITSPAN_HOST_DEVICE int worthwhile_repeat(span<int64_t const> values, repeat_census census) const {
    auto const either = [](uint64_t a, uint64_t b) { return a | b; };
    int const width =
        width_for(out.group.reduce(values.ssize(), uint64_t{0}, either, [&](int64_t i) { return code(values[i]); }));
    int const interruptions = smaller(census.runs, static_cast<int>(values.ssize()) - census.values);
    bool const all_pay = census.runs * (8 + round_up(width, 8)) + interruptions * 20 < census.values * width;
    return all_pay ? shortest_repeat : shortest_repeat + 28 / width;
  }

  BITSPAN_HOST_DEVICE void repeat(int64_t value, int count) {
    if (count <= 10) {
      int const bytes = (bits_in(code(value)) + 7) / 8;
      out.big_endian((bytes - 1) << 3 | (count - shortest_repeat), 1);
      out.big_endian(code(value), bytes);
    } else {
      start_delta(value, 0, count, 0);
    }
  }

  BITSPAN_HOST_DEVICE void literals(span<int64_t const> values) {
    int const count = static_cast<int>(values.size());
    literal_survey const found = survey(values);
    int const width = width_for(found.codes);
    // Readers do their sums in 64 signed bits.
    bool const may_subtract = count > shortest_repeat && minus(found.max, found.min) <= uint64_t{unlimited};
    if (may_subtract && (try_delta(values, found, count * width) || try_patched(values, found, count * width))) return;
    header(run_kind::direct, width, count);
    out.pack(count, width, [&](int i) { return code(values[i]); });
  }

  BITSPAN_HOST_DEVICE uint64_t code(int64_t value) const {
    return is_signed ? zigzag_encode(static_cast<uint64_t>(value)) : static_cast<uint64_t>(value);
  }

  BITSPAN_HOST_DEVICE int width_for(uint64_t value) const {
    int const bits = bits_in(value);
    return !whole_bytes ? coded_width(bits) : bits <= 2 ? bits : bits <= 4 ? 4 : (bits + 7) / 8 * 8;
  }

  BITSPAN_HOST_DEVICE void header(run_kind kind, int width, int count) {
    out.big_endian(static_cast<int>(kind) << 14 | code_of_width(width) << 9 | (count - 1), 2);
  }

  BITSPAN_HOST_DEVICE literal_survey survey(span<int64_t const> values) const {
    auto const either = [](literal_survey const& a, literal_survey const& b) { return a | b; };
    return out.group.reduce(values.ssize(), literal_survey{}, either, [&](int64_t i) {
      int64_t const value = values[i];
      literal_survey one{code(value), 0, value, value, 0};
      if (i == 0) return one;
      int64_t const last = values[i - 1];
      if (i > 1) one.steps = distance(value, last);
      if (value != last) one.flags = value > last ? literal_survey::rises : literal_survey::falls;
      if (minus(value, last) != minus(values[1], values[0])) one.flags |= literal_survey::uneven;
      return one;
    });
  }

  /// With a width of 0 the first step repeats. Otherwise it gives the direction, and the other steps follow.
  BITSPAN_HOST_DEVICE void start_delta(int64_t first, uint64_t step, int count, int width) {
    header(run_kind::delta, width, count);
    out.varint(code(first));
    out.varint(zigzag_encode(step));
  }

  BITSPAN_HOST_DEVICE bool try_delta(span<int64_t const> values, literal_survey const& found, int direct_bits) {
    int const count = static_cast<int>(values.size());
    bool const even = (found.flags & literal_survey::uneven) == 0;
    bool const turns = (found.flags & literal_survey::rises) != 0 && (found.flags & literal_survey::falls) != 0;
    uint64_t const step = minus(values[1], values[0]);
    if (turns || (step == 0 && !even)) return false;
    int const width = even ? 0 : larger(width_for(found.steps), 2);  // The code for 1 bit means 0 here.
    int const start_bits = 8 * (varint_size(code(values[0])) + varint_size(zigzag_encode(step)));
    if (start_bits + (count - 2) * width >= direct_bits) return false;
    start_delta(values[0], step, count, width);
    if (!even) out.pack(count - 2, width, [&](int i) { return distance(values[i + 2], values[i + 1]); });
    return true;
  }

  /// The narrowest width that all but a few values fit in above the minimum, if that saves two bits or more.
  BITSPAN_HOST_DEVICE bitspan::maybe_index narrow_width(span<int64_t const> values, int64_t min, int full) const {
    int64_t const allowed = smaller(1 + values.ssize() / 16, 29);  // Long gaps may take two more of the 31 patches.
    auto const fits = [&](int width) {
      return out.group.sum(values.ssize(), [&](int64_t i) { return minus(values[i], min) >> width != 0 ? 1 : 0; }) <=
             allowed;
    };
    int low = larger(full - 56, 1);  // A patch and its gap share 64 bits.
    int high = full - 2;
    if (high < low || !fits(high)) return {};
    while (low < high) {
      int const middle = (low + high) / 2;
      if (fits(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return coded_width(high) < full ? bitspan::maybe_index{coded_width(high)} : bitspan::maybe_index{};
  }

  /// Each patch is an 8-bit gap and the high bits of an outlier. Returns their number.
  BITSPAN_HOST_DEVICE int list_patches(span<int64_t const> values, int64_t min, int width, int patch_width) const {
    mutable_mask const outliers{window.outliers, 0, values.ssize()};
    span<uint64_t> const patches{window.patches};
    bitspan::pack_if(out.group, outliers, [&](int64_t i) { return minus(values[i], min) >> width != 0; });
    return out.group.single([&] {
      int count = 0;
      int64_t last = 0;
      bitspan::for_each_set_bit(out.group.alone(), outliers, [&](int64_t at, int64_t /*rank*/) {
        for (; at - last > 255; last += 255) patches[count++] = uint64_t{255} << patch_width;
        patches[count++] = static_cast<uint64_t>(at - last) << patch_width | minus(values[at], min) >> width;
        last = at;
      });
      return count;
    });
  }

  BITSPAN_HOST_DEVICE bool try_patched(span<int64_t const> values, literal_survey const& found, int direct_bits) {
    int const count = static_cast<int>(values.size());
    int const full = bits_in(minus(found.max, found.min));
    uint64_t const magnitude = distance(found.min, 0);
    if (bits_in(magnitude) > 56) return false;  // Some readers mishandle a base that large.
    auto const width = static_cast<int>(narrow_width(values, found.min, full).value_or(0));
    if (width == 0) return false;
    int const base_bytes = bits_in(magnitude) / 8 + 1;  // With a sign bit.
    int const patch_width = coded_width(full - width);
    int const entry_width = coded_width(patch_width + 8);
    int const patches = list_patches(values, found.min, width, patch_width);
    if (8 * (2 + base_bytes) + count * width + patches * entry_width >= direct_bits) return false;

    header(run_kind::patched_base, width, count);
    out.big_endian((base_bytes - 1) << 13 | code_of_width(patch_width) << 8 | (8 - 1) << 5 | patches, 2);
    out.big_endian(magnitude | uint64_t{found.min < 0} << (8 * base_bytes - 1), base_bytes);
    auto const low_bits = bitspan::set_least_significant_bits<uint64_t>(width);
    out.pack(count, width, [&](int i) { return minus(values[i], found.min) & low_bits; });
    out.pack(patches, entry_width, [&](int i) { return span<uint64_t>{window.patches}[i]; });
    return true;
  }
};

/// Room enough for any `count` integers whose codes fit in `bytes` bytes.
constexpr int64_t integer_rle_room(int64_t count, int64_t bytes) { return count * (bytes + 1) + 16; }

}  // namespace formats::orc
