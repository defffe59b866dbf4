// SPDX-License-Identifier: Apache-2.0
//
// The hybrid of runs and bit packing that holds levels, dictionary indexes and booleans. One walk over the headers
// leaves marks at even steps, and from each mark a lane or a warp decodes on its own.
#pragma once

#include "common/byte_cursor.hpp"
#include "parquet/read/chain.hpp"

namespace formats::parquet {

struct hybrid_run : chain_link {
  bool is_packed = false;  // Otherwise one number is repeated.
  uint32_t first_byte = 0;
};

/// The run that holds some number.
struct alignas(8) run_mark {
  uint32_t position;
  uint32_t first_number;
};

struct hybrid_stream {
  bytes_view bytes;
  int width;  // 0 to 32.

  BITSPAN_HOST_DEVICE uint32_t size() const { return static_cast<uint32_t>(bytes.size()); }
  /// Wide numbers make long runs, among which a guess takes many tries.
  BITSPAN_HOST_DEVICE int64_t shortest_segment() const { return (width <= 4 ? 64 : 1024) * larger(width * width, 1); }

  /// The last run needs no padding.
  BITSPAN_HOST_DEVICE hybrid_run at(uint32_t position) const {
    if (position >= size()) return {};
    uint32_t header = bytes[position];
    uint32_t first = position + 1;
    if (header >= 0x80) {
      byte_cursor in{bytes.subspan(position)};
      header = in.varint<uint32_t>();
      first = position + static_cast<uint32_t>(in.position());
      if (in.failed()) return {};
    }
    uint32_t const left = size() - first;
    if (header % 2 == 0) {
      auto const taken = static_cast<uint32_t>(packed_size(1, width));
      if (taken > left || (width % 8 != 0 && bytes[first + taken - 1] >> width % 8 != 0)) return {};
      return {{first + taken, header / 2, header >= 8}, false, first};
    }
    uint32_t const eights = smaller(header / 2, 1 << 26);
    if (eights * width > left) return {{size(), static_cast<uint32_t>(int64_t{left} * 8 / width), false}, true, first};
    return {{first + eights * width, eights * 8, header > 1 && header < 0x82}, true, first};
  }

  /// Numbers [begin, end) of a packed run. Any other run has one.
  BITSPAN_HOST_DEVICE bitspan::packed_span<uint8_t const> numbers(hybrid_run const& run, uint32_t begin,
                                                                  uint32_t end) const {
    return bitspan::packed_span{bitspan::bit_span{bytes.subspan(run.first_byte)}, width, end}.slice(begin, end);
  }

  /// Calls `piece(run, first, from, to)` for the runs that hold numbers [begin, end), given the mark of `begin`. A
  /// run begins at number `first`, and its share is [from, to).
  template <class Piece>
  BITSPAN_HOST_DEVICE void for_each_run(run_mark mark, uint32_t begin, uint32_t end, Piece const& piece) const {
    for (auto [position, first] = mark; first < end;) {
      hybrid_run const run = at(position);
      if (run.items > 0) piece(run, first, larger(first, begin), smaller(first + run.items, end));
      position = run.next;
      first += run.items;
    }
  }
};

/// Marks every `Step`th of `count` numbers. Returns whether the stream holds them all.
template <uint32_t Step, class Group>
BITSPAN_HOST_DEVICE bool mark_runs(Group group, hybrid_stream stream, uint32_t count, span<chain_segment> room,
                                   span<run_mark> marks) {
  if (stream.at(0).items >= count) {  // As without nulls. All lanes share the marks of that one run.
    group.for_each(divide_up(count, Step), [&](int64_t mark) { marks[mark] = {}; });
    return true;
  }
  return follow_chain(group, stream, count, room, [&](uint32_t position, hybrid_run const& run, uint32_t first) {
    uint32_t const end = smaller(first + run.items, count);
    for (uint32_t mark = (first + Step - 1) / Step; mark * Step < end; ++mark) marks[mark] = {position, first};
  });
}

/// Writes numbers [begin, end) to their places in `out`, given the mark of `begin`. Returns the largest.
template <class Group>
BITSPAN_HOST_DEVICE uint32_t decode_hybrid(Group warp, hybrid_stream stream, run_mark mark, uint32_t begin,
                                           uint32_t end, span<uint32_t> out) {
  uint32_t largest = 0;
  stream.for_each_run(mark, begin, end, [&](hybrid_run const& run, uint32_t first, uint32_t from, uint32_t to) {
    auto const numbers = stream.numbers(run, 0, run.is_packed ? to - first : 1);
    for (uint32_t i = from + warp.rank(); i < to; i += warp.size()) {
      auto const number = static_cast<uint32_t>(numbers[run.is_packed ? i - first : 0]);
      largest = larger(largest, number);
      out[i] = number;
    }
  });
  return warp.all_reduce(largest, [](uint32_t a, uint32_t b) { return larger(a, b); });
}

}  // namespace formats::parquet
