// SPDX-License-Identifier: Apache-2.0
//
// A matrix of bools to a matrix of bits, and back. The padding between rows is left alone.
#pragma once

#include "../engines/lists.hpp"
#include "pack.hpp"
#include "unpack.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Each row is a segment. Rows of bits may share a word or a byte.
template <class Byte, class Word>
struct pack_rows_job : segmented_job {
  struct row {
    span<Byte> bools;
    bit_span<Word> bits;
    BITSPAN_HOST_DEVICE int64_t size() const { return bits.size(); }
  };
  span_2d<Byte> bools;
  bit_matrix<Word> bits;

  BITSPAN_HOST_DEVICE row item(int64_t i) const { return {bools[i], bits[i]}; }
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t run(Group group, row both, int64_t begin, int64_t end) const {
    auto const part = both.bools.slice(begin, end);
    if constexpr (!Group::access::is_gpu) {
      if (bits.columns() >= 8 && bits.columns() < 64) return run_short<typename Group::access>(both), 0;
    }
    if constexpr (stl::is_const_v<Byte>) {
      detail::write_shared(group, bitspan::where(part, is_nonzero{}), both.bits, begin);
    } else {
      detail::unpack_bits(group, both.bits.slice(begin, end), part);
    }
    return 0;
  }

  /// On a CPU a sweep's set-up would cost more than such a row. A whole word or line is quicker to load than a part of
  /// one, so this loads on into the next rows.
  template <class Access>
  BITSPAN_HOST_DEVICE void run_short(row both) const {
    if constexpr (stl::is_const_v<Byte>) {
      auto const rest = bools.elements().subspan(both.bools.data() - bools.elements().data());
      both.bits.store(0, detail::read<uint64_t, Access>(bitspan::where(rest, is_nonzero{}), 0));
    } else {
      auto const word = detail::read<uint64_t, Access>(bits.bits(), both.bits.begin_bit() - bits.bits().begin_bit());
      for (int64_t done = 0; done < both.size(); done += 8) {  // The last eight overlap those before them.
        int64_t const at = detail::min(done, both.size() - 8);
        uint64_t const bytes = bits_to_bytes(static_cast<uint32_t>(word >> at)).words[0];
        detail::store_aligned<Access>(detail::as_byte_view(both.bools), 8 * at, 0, bytes);
      }
    }
  }
};

/// Packs if the bytes are const, and unpacks if the words are.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Byte, class Word, class Shape>
BITSPAN_HOST_DEVICE void pack_rows(On const& on, span<Byte> bytes, Shape const& shape, bit_matrix<Word> bits) {
  require_same_size(shape.rows(), bits.rows());
  require_same_size(shape.columns(), bits.columns());
  detail::require_apart(bytes, bits.bits());
  pack_rows_job<Byte, Word> job{{}, {bytes, shape.rows(), shape.columns(), shape.pitch()}, bits};
  if (shape.pitch() == shape.columns() && bits.pitch() == bits.columns()) {  // One long row is quicker.
    job = {{}, {bytes, 1, bits.bits().size()}, {bits.bits(), 1, bits.bits().size()}};
  }
  on.segmented(job.bits.rows(), {job.bits.columns(), job.bits.columns()}, job);
}

}  // namespace detail

/// `out[row][column] = bools[row][column] != 0`.
template <class On, class T, memory_space Space, class Word, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void pack(On const& on, span_2d<T, Space> bools, bit_matrix<Word> out) {
  auto const elements = bools.elements();
  detail::pack_rows(on, detail::as_bytes(detail::input_values(on, elements)), bools,
                    detail::output_rows(on, out).items);
}

/// `bools[row][column] = bits[row][column]`, as 0 or 1.
template <class On, class Word, class T, memory_space Space, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void unpack(On const& on, bit_matrix<Word> bits, span_2d<T, Space> bools) {
  auto const elements = bools.elements();
  detail::pack_rows(on, detail::as_bytes(detail::output_values(on, elements)), bools,
                    detail::input_rows(on, bit_matrix<Word const>{bits}).items);
}

BITSPAN_END_NAMESPACE
