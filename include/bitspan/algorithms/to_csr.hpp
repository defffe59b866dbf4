// SPDX-License-Identifier: Apache-2.0
//
// A matrix of bits as compressed sparse rows: one ranked scan over all its rows, as if they were one mask.
#pragma once

#include "../engines/lists.hpp"
#include "../engines/moves.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A source of the rows of a matrix one after another, without their padding.
template <class Word>
struct joined_rows : source_traits {
  static constexpr bool shifts_views = false;
  static constexpr bool is_bitwise = false;
  bit_matrix<Word> matrix;

  BITSPAN_HOST_DEVICE int64_t size() const { return matrix.rows() * matrix.columns(); }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    f(matrix.bits(), 0);
  }
  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return detail::inner_by_edges<Unit, Access>(*this, position, index);
  }
  template <class T, class Access>
  BITSPAN_HOST_DEVICE T edge(int64_t begin, int64_t end) const {
    T word = 0;
    BITSPAN_KEEP_LOOP
    for (int64_t row = begin / matrix.columns(); row * matrix.columns() < end; ++row)
      word |= detail::read<T, Access>(matrix[row], begin - row * matrix.columns());
    return word;
  }
};

template <class Index, bool InGlobalMemory>
struct column_move : element_move {
  span<Index> out;
  int64_t columns;
  /// Places are small, so longer rows are all alike to them. A product gives their quotient, or one less.
  static constexpr int64_t far = 1 << 30;
  unsigned row = static_cast<unsigned>(detail::min(columns, far));
  unsigned reciprocal = ~0U / row;

  struct placed {
    elements_from<Index, InGlobalMemory> out;
    int64_t first;  // The column of the step's start, or that start itself if it is negative.
    unsigned left;  // The places before the next row.
    unsigned row;
    unsigned reciprocal;

    BITSPAN_HOST_DEVICE Index load(unsigned place, unsigned, int) const {
      unsigned const past = place - left;
      unsigned const rest = past - static_cast<unsigned>(uint64_t{past} * reciprocal >> 32) * row;
      return place < left ? static_cast<Index>(first + place) : static_cast<Index>(detail::min(rest, rest - row));
    }
    BITSPAN_HOST_DEVICE void store(unsigned, unsigned offset, int, Index index) const { out.store(offset, index); }
  };
  BITSPAN_HOST_DEVICE placed at(int64_t position, int64_t rank) const {
    int64_t const first = position < 0 ? position : position % columns;
    return {{out, rank}, first, static_cast<unsigned>(detail::min(columns - first, far)), row, reciprocal};
  }
};

/// `to_indices` for the columns, which also notes the rank at which each row ends.
template <class Source, class Move, class Offset>
struct csr_job : move_job<Source, Move> {
  span<Offset> offsets;

  /// For the rows whose last bit is in the word at `start`, before which `rank` bits are set.
  template <class Word>
  BITSPAN_HOST_DEVICE void end_rows(int64_t start, Word word, int64_t rank) const {
    int64_t const columns = this->move.columns;
    int64_t const end = detail::min(start + width<Word>, this->tiles.size);
    for (int64_t row = detail::max<int64_t>(start, 0) / columns + 1; row * columns <= end; ++row) {
      int const ones = bitspan::popcount<Word>(word & set_least_significant_bits<Word>(row * columns - start));
      offsets[row] = static_cast<Offset>(detail::min(rank + ones, this->move.room));
    }
  }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    if (group.rank() == 0) offsets[0] = 0;
    return this->move_all(group, [&](int64_t start, auto word, int64_t rank) { end_rows(start, word, rank); });
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage shared) const {
    if (part.is_final && warp.rank() == 0) offsets[0] = 0;
    int64_t const columns = this->move.columns;
    if (int64_t const begin = this->tiles.begin(part.first);
        begin % columns + this->tiles.begin(part.last) - begin >= columns) {
      int64_t rank = part.before;
      detail::each_step<uint32_t>(warp, this->words_of(part, shared), [&](ranked_step<uint32_t> const& step) {
        int64_t const start = this->tiles.start(part.first) + step.at + 32 * warp.rank();
        if (start < this->tiles.start(part.last)) end_rows(start, step.unit, rank + step.offset);
        rank += step.total;
      });
    }
    return move_job<Source, Move>::emit(warp, part, shared);
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source, class Move, class Offset>
BITSPAN_HOST_DEVICE auto run_csr(On const& on, Source const& bits, Move const& move, span<Offset> offsets) {
  csr_job<Source, Move, Offset> const job{{{bits, detail::origin(bits)}, move}, offsets};
  return detail::require_fit(on.scan(job.tiles.count(), job), move.room);
}

}  // namespace detail

/// Writes the columns of the set bits, row by row, as far as they fit, and the `rows + 1` offsets at which each row's
/// begin and end. Returns the number of set bits.
template <class On, class Word, class Offsets, class Indices, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto to_csr(On const& on, bit_matrix<Word> matrix, Offsets&& row_offsets,
                                Indices&& column_indices) {
  auto const rows = detail::input_rows(on, bit_matrix<Word const>{matrix}).items;
  auto const offsets = detail::output_values(on, row_offsets);
  auto const indices = detail::output_values(on, column_indices);
  using Offset = typename decltype(offsets)::value_type;
  using Index = typename decltype(indices)::value_type;
  static_assert(stl::is_integral_v<Offset> && stl::is_integral_v<Index>, "bitspan: offsets and indices are integers");
  detail::require(offsets.ssize() - 1 == rows.rows(), "bitspan: %lld offsets for %lld rows", offsets.ssize(),
                  rows.rows());
  detail::require_indexable<Index>(rows.columns());
  detail::require_apart(offsets, rows.bits(), indices);
  detail::require_apart(indices, rows.bits());
  if (rows.columns() == 0) bitspan::fill(on, detail::as_byte_view(offsets), false);
  detail::column_move<Index, On::space == memory_space::device> const move{
      {detail::min(indices.ssize(), detail::largest<Offset>)}, indices, detail::max<int64_t>(rows.columns(), 1)};
  return rows.pitch() == rows.columns() ? detail::run_csr(on, rows.bits(), move, offsets)
                                        : detail::run_csr(on, detail::joined_rows<Word const>{{}, rows}, move, offsets);
}

BITSPAN_END_NAMESPACE
