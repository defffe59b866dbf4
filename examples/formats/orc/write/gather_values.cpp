// SPDX-License-Identifier: Apache-2.0
//
// ORC stores nothing for a null, so each segment first packs the values of its valid rows together.
#include "common/byte_cursor.hpp"
#include "common/copy_bytes.hpp"
#include "orc/timestamp.hpp"
#include "orc/write/stages.hpp"

namespace formats::orc::SIDE {
namespace {

template <class Group>
BITSPAN_HOST_DEVICE void gather_integers(Group group, stream_plan const& stream, column const& rows,
                                         span<int64_t> out) {
  auto const gather = [&](auto const& value_at) {
    bitspan::for_each_set_bit(group, rows.validity,
                              [&](int64_t row, int64_t rank) { out[rank] = static_cast<int64_t>(value_at(row)); });
  };
  content const what = stream.what;
  if (what == content::integers) return with_integers(rows, gather);
  if (what == content::scales) return group.for_each(out.ssize(), [&](int64_t i) { out[i] = rows.type.scale; });
  if (what == content::indices) {
    return gather([&, ranks = stream.entry_ranks](int64_t row) { return ranks[rows.values<int32_t>()[row]]; });
  }
  gather([&](int64_t row) {
    stored_time const time = store_time(time_at(rows, row));
    return what == content::seconds ? time.seconds : time.nanos;
  });
}

BITSPAN_HOST_DEVICE void store_real(column const& rows, int64_t row, span<uint8_t> out, int64_t rank) {
  if (rows.type.id == type_id::float64) return store_unaligned(out, 8 * rank, rows.values<uint64_t>()[row]);
  if (rows.type.id == type_id::float32) return store_unaligned(out, 4 * rank, rows.values<uint32_t>()[row]);
  store_unaligned(out, 4 * rank, half_to_float(rows.values<std::uint16_t>()[row]));
}

template <class Group>
BITSPAN_HOST_DEVICE int64_t gather_decimals(Group group, column const& rows, span<uint8_t> out) {
  auto const code = [&](int64_t row) { return zigzag_encode(static_cast<uint128_t>(integer_at(rows, row))); };
  return group.exclusive_scan(
      rows.size, [&](int64_t row) { return rows.validity[row] ? varint_size(code(row)) : 0; },
      [&](int64_t row, int64_t start, int64_t size) {
        if (size > 0) put_varint(out, start, code(row));
      });
}

/// For a column in which nulls span characters.
template <class Group>
BITSPAN_HOST_DEVICE void gather_characters(Group group, column const& rows, span<int64_t> starts, span<uint8_t> out) {
  auto const text = [&](int64_t row) { return rows.validity[row] ? rows.text(row) : bytes_view{}; };
  group.exclusive_scan(
      rows.size, [&](int64_t row) { return text(row).ssize(); },
      [&](int64_t row, int64_t start, int64_t /*size*/) { starts[row] = start; });
  copy_texts(group, rows.size,
             [&](int64_t row) { return byte_copy{text(row), out.subspan(starts[row], text(row).size())}; });
}

}  // namespace

void gather_values(context& ctx, encode_state state) {
  ctx.on.for_each_block(state.segments.ssize(), [=] KERNEL(auto block, int64_t i) {
    segment const part = state.segments[i];
    content const what = state.streams[part.stream].what;
    auto const out = state.bytes.subspan(part.bytes_at, part.room);
    int64_t size = out.ssize();
    if (what != content::mask && what != content::verbatim) {
      column const rows = state.streams[part.stream].rows.slice(part.begin, part.end);
      if (what == content::decimals) {
        size = gather_decimals(block, rows, out);
      } else if (what == content::characters) {
        gather_characters(block, rows, state.values.subspan(part.values_at, rows.size), out);
      } else if (what == content::reals) {
        bitspan::for_each_set_bit(block, rows.validity,
                                  [&](int64_t row, int64_t rank) { store_real(rows, row, out, rank); });
      } else {
        gather_integers(block, state.streams[part.stream], rows, state.values.subspan(part.values_at, part.count));
      }
    }
    if (block.rank() == 0) state.sizes[i] = size;
  });
}

}  // namespace formats::orc::SIDE
