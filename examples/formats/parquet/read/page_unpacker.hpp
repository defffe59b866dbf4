// SPDX-License-Identifier: Apache-2.0
//
// What stage 3 does with one page, in each encoding.
#pragma once

#include "parquet/read/byte_arrays.hpp"
#include "parquet/read/pass.hpp"

namespace formats::parquet {

enum class method : uint8_t {
  plain,
  plain_strings,
  indexes,
  boolean_runs,
  delta_numbers,
  delta_lengths,
  delta_prefixes,
  split_streams,
};

BITSPAN_HOST_DEVICE inline method method_of(encoding values, physical_type type) {
  switch (values) {
    case encoding::dictionary: return method::indexes;
    case encoding::rle: return method::boolean_runs;
    case encoding::delta_binary_packed: return method::delta_numbers;
    case encoding::delta_length_byte_array: return method::delta_lengths;
    case encoding::delta_byte_array: return method::delta_prefixes;
    case encoding::byte_stream_split: return method::split_streams;
    default: return type == physical_type::byte_array ? method::plain_strings : method::plain;
  }
}

inline bool is_chain(method how) {
  return how == method::plain_strings || how == method::indexes || how == method::boolean_runs;
}

/// The steps are for a page with values. They run in this order, and those that can fail return whether it was sound.
struct page_unpacker {
  method how;
  bytes_view data;
  int32_t width;            // Of a PLAIN value.
  int64_t count;            // Of its values, without the nulls.
  int64_t dictionary_size;  // Zero if it has none.
  span<uint8_t> scratch;    // Up to three arrays of `count + 1` numbers, or one and then marks or segments.

  /// Why `make_table` or `finish_slice` failed.
  BITSPAN_HOST_DEVICE fault cause() const {
    if (how == method::indexes) return fault::dictionary_index;
    bool const has_lengths =
        how == method::plain_strings || how == method::delta_lengths || how == method::delta_prefixes;
    return has_lengths ? fault::lengths : fault::values;
  }

  /// Says where the values are, or will be after the other steps. The DELTA encodings need none of those.
  template <class Group>
  BITSPAN_HOST_DEVICE bool make_table(Group warp, value_table& table) const {
    switch (how) {
      case method::plain:
        table = {.data = data, .width = width};
        return data.ssize() >= (width == 0 ? packed_size(count, 1) : count * width);
      case method::plain_strings: table = {.data = data, .starts = array(0), .gap = length_size}; return true;
      case method::indexes:
      case method::boolean_runs: table = {.indexes = array(0).first(count)}; return true;
      case method::split_streams:
        table = {.data = scratch, .width = width};
        return data.ssize() % width == 0 && data.ssize() / width >= count;
      case method::delta_numbers:
        table = {.data = scratch, .width = width};
        return width == 4 ? delta_numbers<uint32_t>(warp) : delta_numbers<uint64_t>(warp);
      default: return delta_strings(warp, table);
    }
  }

  template <class Group>
  BITSPAN_HOST_DEVICE void guess_slice(Group warp, int64_t slice) const {
    if (how != method::plain_strings) return;
    auto const walk = strings(warp);
    warp.for_each(segments_in(walk, slice), [&](int64_t i) { walk.guess(slice * segments_per_slice + i); });
  }

  /// For a chain: finds where each slice, or each of its segments, begins.
  template <class Group>
  BITSPAN_HOST_DEVICE bool follow(Group group, span<chain_segment> room) const {
    if (how == method::plain_strings) {
      strings(group).settle(group);
      return true;
    }
    hybrid_stream const stream = runs();
    return stream.width <= 32 && mark_runs<slice_size>(group, stream, static_cast<uint32_t>(count), room, marks());
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool finish_slice(Group warp, int64_t slice) const {
    auto const begin = static_cast<uint32_t>(slice * slice_size);
    auto const end = static_cast<uint32_t>(smaller(count, begin + slice_size));
    if (how == method::plain_strings) {
      auto const walk = strings(warp);
      return 0 == warp.sum(segments_in(walk, slice), [&](int64_t i) {
        return !find_plain_strings(walk, slice * segments_per_slice + i, array(0));
      });
    }
    if (how == method::split_streams) {  // The first bytes of all values, then their second bytes, and so on.
      warp.for_each(end - begin, [*this, begin, stride = data.ssize() / width](int64_t i) {
        for (int64_t byte = 0; byte < width; ++byte) {
          scratch[(begin + i) * width + byte] = data[byte * stride + begin + i];
        }
      });
      return true;
    }
    uint32_t const largest = decode_hybrid(warp, runs(), marks()[slice], begin, end, array(0));
    return how == method::boolean_runs || largest < dictionary_size;
  }

 private:
  BITSPAN_HOST_DEVICE span<uint32_t> array(int index) const {
    return view_as<uint32_t>(scratch).subspan(index * (count + 1), count + 1);
  }

  BITSPAN_HOST_DEVICE span<run_mark> marks() const {
    return view_as<run_mark>(scratch).last(divide_up(count, slice_size));
  }

  /// Booleans come after their length, and dictionary indexes after their width.
  BITSPAN_HOST_DEVICE hybrid_stream runs() const {
    byte_cursor in{data};
    if (how == method::boolean_runs) return {in.take(in.little_endian<uint32_t>()), 1};
    int const bits = in.byte();
    return {in.rest(), bits};
  }

  /// A CPU core gains nothing by guessing, so it has one segment.
  template <class Group>
  BITSPAN_HOST_DEVICE chain_walk<plain_strings> strings(Group /*group*/) const {
    auto const room = view_as<chain_segment>(scratch.subspan(array(0).size_bytes()));
    return {{data, data.ssize() / count + 1},
            static_cast<uint32_t>(count),
            room.first(Group::is_serial ? 1 : string_segments(count))};
  }

  BITSPAN_HOST_DEVICE static int64_t segments_in(chain_walk<plain_strings> const& walk, int64_t slice) {
    return larger(smaller(walk.segments() - slice * segments_per_slice, segments_per_slice), 0);
  }

  template <class Number, class Group>
  BITSPAN_HOST_DEVICE bool delta_numbers(Group warp) const {
    byte_cursor in{data};
    decode_delta(warp, in, view_as<Number>(scratch).first(count));
    return !in.failed();
  }

  template <class Group>
  BITSPAN_HOST_DEVICE bool delta_strings(Group warp, value_table& table) const {
    bool const has_prefixes = how == method::delta_prefixes;
    auto const prefixes = has_prefixes ? array(1).first(count) : span<uint32_t>{};
    return find_delta_strings(warp, data, count, array(0), prefixes, table) &&
           (!has_prefixes || link_prefixes(warp, array(2), width, table));
  }
};

}  // namespace formats::parquet
