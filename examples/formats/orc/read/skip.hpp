// SPDX-License-Identifier: Apache-2.0
//
// Moving on in a stream without decoding its values, which does for a slice what the row index does for a row group.
// A stream that is damaged or ends too soon becomes empty, so that the next slice to need it fails.
#pragma once

#include "orc/read/integer_rle.hpp"

namespace formats::orc {

/// Each lane follows the headers alone.
template <class Group>
BITSPAN_HOST_DEVICE run_input skip_runs(Group group, run_input input, coding how, bool is_version_2, int64_t count) {
  if (how == coding::bits) {
    input.bit += static_cast<int32_t>(bitspan::intra_word_index<uint8_t>(count));
    count = bitspan::word_index<uint8_t>(count) + bitspan::word_index<uint8_t>(input.bit);
    input.bit = bitspan::intra_word_index<uint8_t>(input.bit);
  }
  auto const ignore = [](int64_t /*i*/, int64_t /*value*/) {};
  byte_cursor in{input.bytes};
  for (int64_t left = input.skip + count; left > 0;) {
    bytes_view const here = in.rest();
    run_sink<decltype(group.alone()), decltype(ignore)> run{group.alone(), 0, 0, ignore};
    if (how == coding::bits || how == coding::bytes) {
      decode_byte_run(in, run);
    } else {
      integer_decoder<decltype(run)>{in, run, {is_version_2, false}}.next_run();
    }
    if (in.failed()) return {};
    if (run.done > left) return {here, static_cast<int32_t>(left), input.bit};
    left -= run.done;
  }
  return {in.rest(), 0, input.bit};
}

BITSPAN_HOST_DEVICE inline run_input skip_bytes(run_input input, int64_t count) {
  return {input.bytes.subspan(smaller(count, input.bytes.ssize()))};
}

/// A varint ends at a byte whose top bit is clear, so the next `count` bytes hold no more than `count` ends.
template <class Group>
BITSPAN_HOST_DEVICE run_input skip_varints(Group group, run_input input, int64_t count) {
  byte_cursor in{input.bytes.first(smaller(input.bytes.ssize(), count * varint_size(~uint128_t{0})))};
  while (count > 0 && !in.failed()) {
    bytes_view const next = in.take(count);
    count -= group.sum(next.ssize(), [&](int64_t i) { return next[i] < 0x80 ? 1 : 0; });
  }
  return in.failed() ? run_input{} : skip_bytes(input, in.position());
}

}  // namespace formats::orc
