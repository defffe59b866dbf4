// SPDX-License-Identifier: Apache-2.0
//
// Decoding runs of integers, in both versions. Sums wrap, as they did in the writer.
#pragma once

#include "common/byte_cursor.hpp"
#include "orc/read/byte_rle.hpp"

namespace formats::orc {

struct integer_format {
  bool is_version_2;
  bool is_signed;
};

template <class Sink>
struct integer_decoder {
  byte_cursor& in;
  Sink& out;
  integer_format format;

  BITSPAN_HOST_DEVICE void next_run() { format.is_version_2 ? version_2_run() : version_1_run(); }

  BITSPAN_HOST_DEVICE uint64_t value_of(uint64_t code) const { return format.is_signed ? zigzag_decode(code) : code; }

  BITSPAN_HOST_DEVICE uint64_t big_endian(int bytes) {
    uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) value = value << 8 | in.byte();
    return value;
  }

  /// None if they are not all there.
  BITSPAN_HOST_DEVICE bitspan::packed_span<uint8_t const, bitspan::msb_first> take_fields(int count, int width) {
    bytes_view const bytes = in.take(count < 0 ? -1 : packed_size(count, width));
    return {bitspan::bit_span{bytes}, width, in.failed() ? 0 : count};
  }

  BITSPAN_HOST_DEVICE void even_steps(int length, uint64_t first, uint64_t step) {
    out.run(length, [&](int i) { return first + i * step; });
  }

  /// Up to 130 values a small step apart, or up to 128 varints, which only a walk can find.
  BITSPAN_HOST_DEVICE void version_1_run() {
    int const header = in.byte();
    if (header < 128) {
      auto const step = static_cast<std::int8_t>(in.byte());
      return even_steps(header + shortest_repeat, value_of(in.varint()), step);
    }
    for (int i = 0; i < 256 - header; ++i) {
      uint64_t const value = value_of(in.varint());
      if (i % out.group.size() == out.group.rank()) out.put(i, value);
    }
    out.done += 256 - header;
  }

  BITSPAN_HOST_DEVICE void version_2_run() {
    int const header = in.byte();
    auto const kind = static_cast<run_kind>(header >> 6);
    if (kind == run_kind::short_repeat) {
      return even_steps((header & 7) + shortest_repeat, value_of(big_endian((header >> 3 & 7) + 1)), 0);
    }
    int const code = header >> 1 & 31;
    int const length = ((header & 1) << 8 | in.byte()) + 1;
    int const width = width_of_code(code);
    if (kind == run_kind::delta) return delta_run(length, code == 0 ? 0 : width);
    if (kind == run_kind::patched_base) return patched_run(length, width);
    auto const packed = take_fields(length, width);
    if (!in.failed()) out.run(length, [&](int i) { return value_of(packed[i]); });
  }

  /// The first step gives the direction of the rest, which a scan adds up.
  BITSPAN_HOST_DEVICE void delta_run(int length, int width) {
    uint64_t last = value_of(in.varint());
    int64_t const first_step = in.signed_varint();
    if (width == 0) return even_steps(length, last, first_step);
    auto const packed = take_fields(length - 2, width);
    if (in.failed()) return;
    for (int base = 0; base < length && out.wants_some_of(length); base += out.group.size()) {
      int const i = base + out.group.rank();
      uint64_t const size = i >= 2 && i < length ? packed[i - 2] : 0;
      uint64_t const step = i == 1 ? first_step : first_step < 0 ? 0 - size : size;
      uint64_t const value = last + out.group.inclusive_scan(step);
      if (i < length) out.put(i, value);
      last = out.group.broadcast(value, out.group.size() - 1);
    }
    out.done += length;
  }

  /// Distances above a base. A few have high bits in a list of patches, which each lane walks beside its values.
  BITSPAN_HOST_DEVICE void patched_run(int length, int width) {
    auto const sizes = static_cast<int>(big_endian(2));
    int const base_bytes = (sizes >> 13) + 1;
    int const patch_width = width_of_code(sizes >> 8 & 31);
    int const gap_width = (sizes >> 5 & 7) + 1;
    int const patches = sizes & 31;
    if (patch_width + gap_width > 64) return in.fail();
    int const entry_width = coded_width(patch_width + gap_width);
    uint64_t const sign = uint64_t{1} << (8 * base_bytes - 1);
    uint64_t base = big_endian(base_bytes);
    if ((base & sign) != 0) base = 0 - (base ^ sign);
    auto const packed = take_fields(length, width);
    auto const entries = take_fields(patches, entry_width);
    if (in.failed()) return;

    int next = 0;
    int64_t patched = 0;  // The index that `patch` is for.
    uint64_t patch = 0;
    out.run(length, [&](int i) {
      while (next < patches && (patched < i || patch == 0)) {
        uint64_t const entry = entries[next++];
        patched += static_cast<int64_t>(entry >> patch_width);
        patch = entry & bitspan::set_least_significant_bits<uint64_t>(patch_width);
      }
      return base + (packed[i] | (patched == i && width < 64 ? patch << width : 0));
    });
  }
};

/// Some lane calls `emit(i, value)` for each of `count` integers. Returns false if a run is damaged or missing.
template <class Group, class Emit>
BITSPAN_HOST_DEVICE bool decode_integers(Group group, run_input input, integer_format format, int64_t count,
                                         Emit const& emit) {
  byte_cursor in{input.bytes};
  run_sink<Group, Emit> out{group, -input.skip, count, emit};
  integer_decoder<decltype(out)> decoder{in, out, format};
  while (count > 0 && !out.is_full() && !in.failed()) decoder.next_run();
  return !in.failed();
}

}  // namespace formats::orc
