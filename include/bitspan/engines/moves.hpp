// SPDX-License-Identifier: Apache-2.0
//
// The job of a ranked scan that moves one element for each set bit. The lanes of a warp share out the elements in one
// of two ways. Where set bits are few, they list them in the stage, and then take one each. Where they are many, they
// take 32 positions at a time, one each.
#pragma once

#include "ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A move adds `load(position, rank, piece)` and `store(position, rank, piece, loaded)`, and may replace these
/// defaults.
struct element_move {
  /// An element is this many pieces, which neighbouring lanes take.
  static constexpr int pieces = 1;
  /// How many elements a lane has registers for.
  static constexpr int batch = 8;
  /// Whether the positions of clear bits are stored too, with a value-initialised piece.
  static constexpr bool fills_gaps = false;
  /// Above this many set bits in 32, a list costs more than it saves.
  static constexpr int most_listed = 24;
  /// Set bits of this rank and above count as clear.
  int64_t room;

  /// A move may take a dense step in its own way, and says whether it did.
  template <class Warp, class Step>
  BITSPAN_HOST_DEVICE bool take_step(Warp, Step const&, stage) const {
    return false;
  }
};

/// A warp's words, with what a move needs to place them.
struct dense_step {
  int64_t start;
  int length;  // The positions from `start` on that belong to the step. Those of the mask are [begin, end) of them.
  int begin;
  int end;
  int64_t first_rank;
  uint32_t word;
  int offset;
  int total;
};

/// The word without its set bits of rank `room` and above.
template <class Word>
BITSPAN_HOST_DEVICE Word fitting_bits(Word word, int64_t rank, int64_t room) {
  if (room - rank >= bitspan::popcount(word)) return word;
  return room <= rank ? 0
                      : word & set_least_significant_bits<Word>(select_in_word(word, static_cast<int>(room - rank)));
}

/// One lane moves the elements of its own word.
template <class Move, class Word>
BITSPAN_HOST_DEVICE void move_alone(Move const& move, int64_t size, int64_t start, Word word, int64_t rank) {
  if constexpr (Move::fills_gaps) {
    for (int64_t position = detail::max<int64_t>(start, 0); position < detail::min(start + width<Word>, size);
         ++position) {
      for (int piece = 0; piece < Move::pieces; ++piece) move.store(position, 0, piece, {});
    }
  }
  BITSPAN_KEEP_LOOP
  for (word = detail::fitting_bits(word, rank, move.room); word != 0; word &= word - 1, ++rank) {
    int64_t const position = start + bitspan::lowest_set_bit(word);
    for (int piece = 0; piece < Move::pieces; ++piece)
      move.store(position, rank, piece, move.load(position, rank, piece));
  }
}

/// The warp goes through its words in order, so that neighbouring lanes touch neighbouring elements.
template <class Warp, class Move>
BITSPAN_HOST_DEVICE void move_together(Warp warp, Move const& move, dense_step step) {
  constexpr int batch = detail::min(Move::batch, Warp::size());
  constexpr int rounds = 32 * Move::pieces / Warp::size();  // For each word.
  auto const piece_in_word = [&](int round) { return static_cast<unsigned>(round * warp.size() + warp.rank()); };
  step.word = detail::fitting_bits(step.word, step.first_rank + step.offset, move.room);
  BITSPAN_KEEP_LOOP
  for (int owner = 0; 32 * owner < step.end; owner += batch) {
    decltype(move.load(0, 0, 0)) loaded[batch][rounds]{};
    int offsets[batch][rounds];  // Or -1 for a clear bit.
    BITSPAN_UNROLL
    for (int k = 0; k < batch; ++k) {
      uint32_t const word = warp.broadcast(step.word, owner + k);
      int const offset = warp.broadcast(step.offset, owner + k);
      BITSPAN_UNROLL
      for (int r = 0; r < rounds; ++r) {
        unsigned const bit = piece_in_word(r) / Move::pieces;
        bool const is_set = (word & 1U << bit) != 0;
        offsets[k][r] = is_set ? offset + bitspan::popcount(word & ((1U << bit) - 1)) : -1;
        if (is_set) {
          loaded[k][r] =
              move.load(step.start + bit + 32 * owner + 32 * k, step.first_rank + static_cast<unsigned>(offsets[k][r]),
                        static_cast<int>(piece_in_word(r) % Move::pieces));
        }
      }
    }
    BITSPAN_UNROLL
    for (int k = 0; k < batch; ++k) {
      BITSPAN_UNROLL
      for (int r = 0; r < rounds; ++r) {
        unsigned const bit = piece_in_word(r) / Move::pieces;
        auto const from_begin = static_cast<unsigned>(32 * (owner + k) - step.begin) + bit;
        if (Move::fills_gaps ? from_begin < static_cast<unsigned>(step.end - step.begin) : offsets[k][r] >= 0) {
          move.store(step.start + bit + 32 * owner + 32 * k, step.first_rank + static_cast<unsigned>(offsets[k][r]),
                     static_cast<int>(piece_in_word(r) % Move::pieces), loaded[k][r]);
        }
      }
    }
  }
}

/// The positions of some set bits of a stretch, in order, in a warp's stage.
struct position_list {
  static constexpr int capacity = 1536;
  span<stl::uint16_t> places;  // From the start of the stretch.
  int64_t start;
  int64_t first_rank;
  int size = 0;

  BITSPAN_HOST_DEVICE bool has_room(int more) const { return size + more <= capacity; }

  template <class Warp, class Unit>
  BITSPAN_HOST_DEVICE void add(Warp warp, ranked_step<Unit> const& step) {
    int next = size + step.offset + detail::ones_in(step.unit);
    int const first_place = step.at + warp.rank() * width<Unit>;
    BITSPAN_UNROLL
    for (int k = width<Unit> / 32 - 1; k >= 0; --k) {
      for (uint32_t word = word32(step.unit, k); word != 0;) {  // A GPU finds the highest bit in one instruction.
        int const bit = bitspan::highest_set_bit(word);
        places[--next] = static_cast<stl::uint16_t>(first_place + 32 * k + bit);
        word ^= 1U << bit;
      }
    }
    size += step.total;
  }

  /// Moves the listed elements, and empties the list.
  template <class Warp, class Move>
  BITSPAN_HOST_DEVICE void flush(Warp warp, Move const& move) {
    constexpr int batch = sizeof(move.load(0, 0, 0)) <= 16 ? 4 : 1;
    auto const n = static_cast<unsigned>(detail::clamp<int64_t>(move.room - first_rank, 0, size) * Move::pieces);
    warp.sync();
    // Starting early aligns the stores of a warp with the lines of its destination.
    int const early = static_cast<int>(first_rank * Move::pieces) & (warp.size() - 1);
    BITSPAN_KEEP_LOOP
    for (int first = warp.rank() - early; first < static_cast<int>(n); first += warp.size() * batch) {
      decltype(move.load(0, 0, 0)) loaded[batch]{};
      unsigned at[batch];
      auto const each = [&](auto const& f) {
        BITSPAN_UNROLL
        for (int k = 0; k < batch; ++k) {
          auto const i = static_cast<unsigned>(first + warp.size() * k);
          if (i < n) f(k, i / Move::pieces, static_cast<int>(i % Move::pieces));
        }
      };
      each([&](int k, unsigned i, int piece) {
        loaded[k] = move.load(start + (at[k] = places[i]), first_rank + i, piece);
      });
      each([&](int k, unsigned i, int piece) { move.store(start + at[k], first_rank + i, piece, loaded[k]); });
    }
    warp.sync();
    first_rank += size;
    size = 0;
  }
};

template <class Source, class Move>
struct move_job : ranked_scan<Source> {
  static constexpr int stage_words = move_job::kept_words + position_list::capacity / 2;
  Move move;

  BITSPAN_HOST_DEVICE dense_step place(int64_t start, int length, int64_t first_rank, uint32_t word, int offset,
                                       int total) const {
    auto const within = [&](int64_t position) {
      return static_cast<int>(detail::clamp<int64_t>(position - start, 0, length));
    };
    return {start, length, within(0), within(this->tiles.size), first_rank, word, offset, total};
  }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    using Word = stl::conditional_t<Group::is_serial, uint64_t, uint32_t>;
    return this->template each_ranked_word<Word>(group, [&](int64_t start, Word word, int64_t rank) {
      if constexpr (!Group::is_serial) {
        if (auto const warp = group.subgroup(); Move::fills_gaps || warp.any_lane(bitspan::popcount(word) > 2)) {
          int64_t const first_rank = warp.broadcast(rank);
          return detail::move_together(warp, move,
                                       place(start - 32 * warp.rank(), 32 * warp.size(), first_rank, word,
                                             static_cast<int>(rank - first_rank), 0));
        }
      }
      detail::move_alone(move, this->tiles.size, start, word, rank);
    });
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage shared) const {
    auto const bits = this->bits_of(warp, part, shared);
    stage const own = shared.subspan(move_job::kept_words);
    position_list list{stage_as<stl::uint16_t>(own), bits.start(), part.before};
    if constexpr (!Move::fills_gaps) {
      if (part.after == part.before) return part.after;
      if (!move_job::keeps_bits && bits.length() > 256 * warp.size() / 4 &&
          part.after - part.before <= list.capacity / 2) {
        // Most words are clear, so lanes take wide steps. The mask may have changed since it was measured.
        detail::each_step<vector<4>>(warp, bits, [&](auto const& step) {
          if (list.has_room(step.total)) list.add(warp, step);
        });
        list.flush(warp, move);
        return part.after;
      }
    }
    detail::each_step<uint32_t>(warp, bits, [&](ranked_step<uint32_t> const& step) {
      int const length = detail::min(bits.length() - step.at, 32 * warp.size());
      bool const is_dense = Move::fills_gaps || 32 * step.total > Move::most_listed * length;
      if (!is_dense) list.add(warp, step);
      bool const is_last = step.at + length == bits.length();
      if (!Move::fills_gaps && list.size > 0 &&
          (is_dense || is_last || !list.has_room(Move::most_listed * warp.size())))
        list.flush(warp, move);
      if (!is_dense) return;
      dense_step const placed =
          place(bits.start() + step.at, length, list.first_rank, step.unit, step.offset, step.total);
      if (!move.take_step(warp, placed, own)) detail::move_together(warp, move, placed);
      list.first_rank += step.total;
    });
    return part.after;
  }
};

/// Returns the number of set bits. `address` is that of position 0 in whatever is accessed by position.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source, class Move>
BITSPAN_HOST_DEVICE auto move_each_set_bit(On const& on, Source const& mask, uint64_t address, Move const& move) {
  move_job<Source, Move> const job{{mask, address}, move};
  return on.scan(job.tiles.count(), job);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
