// SPDX-License-Identifier: Apache-2.0
//
// The job of a ranked scan that moves one element for each set bit. The lanes of a warp share out the elements in one
// of two ways. Where set bits are few, they list them in the stage, and then take one each. Where they are many, they
// take 32 positions at a time, one each.
#pragma once

#include "ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A move adds `at(position, rank)`, and may replace these defaults. What that returns has `load(place, offset, piece)`
/// and `store(place, offset, piece, loaded)`, for the set bit `place` positions on and `offset` ranks on. Those are
/// 32-bit numbers, which saves a GPU a third of its instructions.
struct element_move {
  /// An element is this many pieces, which neighbouring lanes take.
  static constexpr int pieces = 1;
  /// How many elements a lane has registers for.
  static constexpr int batch = 8;
  /// Whether the positions of clear bits are stored too, with a value-initialised piece.
  static constexpr bool fills_gaps = false;
  /// Above this many set bits in 32, a list costs more than it saves.
  static constexpr int most_listed = 24;
  /// Whether a store might change the mask, which no block may then read after an earlier one has begun to move.
  static constexpr bool may_write_mask = false;

  /// Set bits of this rank and above count as clear.
  int64_t room;

  /// A move may take a dense step in its own way, and says whether it did.
  template <class Warp, class Step>
  BITSPAN_HOST_DEVICE bool take_step(Warp, Step const&, stage) const {
    return false;
  }
};

/// The elements of a span from `first` on, which may be negative as long as none before the span is used. If they
/// `Stream`, they are in a GPU's global memory, and each is done with after one access. Saying so keeps the L2 cache
/// for what is still needed, which saves an H100 6%.
template <class T, bool Stream = false>
class elements_from {
 public:
  BITSPAN_HOST_DEVICE elements_from(span<T> all, int64_t first)  // NOLINTNEXTLINE(performance-no-int-to-ptr)
      : base_{reinterpret_cast<T*>(reinterpret_cast<uint64_t>(all.data()) + static_cast<uint64_t>(first) * sizeof(T))},
        first_{first},
        size_{all.ssize()} {}

  BITSPAN_HOST_DEVICE T& operator[](unsigned index) const {
    check_index(first_ + index, size_);
    return base_[index];
  }

  BITSPAN_HOST_DEVICE plain_t<T> load(unsigned index) const {
    if constexpr (streams) {
      return detail::load_streaming((*this)[index]);
    } else {
      return (*this)[index];
    }
  }

  BITSPAN_HOST_DEVICE void store(unsigned index, T const& value) const {
    if constexpr (streams) {
      detail::store_streaming((*this)[index], value);
    } else {
      (*this)[index] = value;
    }
  }

 private:
  static constexpr bool streams = Stream && fits_vectors<T> && (sizeof(T) == 4 || sizeof(T) == 8);
  T* base_;
  int64_t first_;
  int64_t size_;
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
  auto const here = move.at(start, rank);
  if constexpr (Move::fills_gaps) {
    for (int64_t place = detail::max<int64_t>(-start, 0); place < detail::min<int64_t>(width<Word>, size - start);
         ++place) {
      for (int piece = 0; piece < Move::pieces; ++piece) here.store(static_cast<unsigned>(place), 0, piece, {});
    }
  }
  word = detail::fitting_bits(word, rank, move.room);
  BITSPAN_KEEP_LOOP
  for (unsigned offset = 0; word != 0; word &= word - 1, ++offset) {
    auto const place = static_cast<unsigned>(bitspan::lowest_set_bit(word));
    for (int piece = 0; piece < Move::pieces; ++piece)
      here.store(place, offset, piece, here.load(place, offset, piece));
  }
}

/// The warp goes through its words in order, so that neighbouring lanes touch neighbouring elements.
template <class Warp, class Move>
BITSPAN_HOST_DEVICE void move_together(Warp warp, Move const& move, dense_step step) {
  constexpr int batch = detail::min(Move::batch, Warp::size());
  constexpr int rounds = 32 * Move::pieces / Warp::size();  // For each word.
  step.word = detail::fitting_bits(step.word, step.first_rank + step.offset, move.room);
  BITSPAN_KEEP_LOOP
  for (int owner = 0; 32 * owner < step.end; owner += batch) {
    auto const here = move.at(step.start + 32 * owner, step.first_rank);
    decltype(here.load(0, 0, 0)) loaded[batch][rounds]{};
    int offsets[batch][rounds];  // Or -1 for a clear bit.
    auto const each_round = [&](auto const& f) {
      BITSPAN_UNROLL
      for (int r = 0; r < rounds; ++r) {
        auto const in_word = static_cast<unsigned>(r * warp.size() + warp.rank());
        f(r, in_word / Move::pieces, static_cast<int>(in_word % Move::pieces));
      }
    };
    BITSPAN_UNROLL
    for (int k = 0; k < batch; ++k) {
      uint32_t const word = warp.broadcast(step.word, owner + k);
      int const offset = warp.broadcast(step.offset, owner + k);
      each_round([&](int r, unsigned bit, int piece) {
        bool const is_set = (word & 1U << bit) != 0;
        offsets[k][r] = is_set ? offset + bitspan::popcount(word & ((1U << bit) - 1)) : -1;
        if (is_set)
          loaded[k][r] = here.load(bit + 32 * static_cast<unsigned>(k), static_cast<unsigned>(offsets[k][r]), piece);
      });
    }
    BITSPAN_UNROLL
    for (int k = 0; k < batch; ++k) {
      each_round([&](int r, unsigned bit, int piece) {
        auto const from_begin = static_cast<unsigned>(32 * (owner + k) - step.begin) + bit;
        if (Move::fills_gaps ? from_begin < static_cast<unsigned>(step.end - step.begin) : offsets[k][r] >= 0)
          here.store(bit + 32 * static_cast<unsigned>(k), static_cast<unsigned>(offsets[k][r]), piece, loaded[k][r]);
      });
    }
  }
}

/// The positions of some set bits of a part, in order, in a warp's stage.
struct position_list {
  static constexpr int capacity = 1024;
  span<stl::uint16_t> places;  // From the start of the part.
  int64_t start;
  int64_t first_rank;
  int size = 0;

  BITSPAN_HOST_DEVICE bool has_room(int more) const { return size + more <= capacity; }

  template <class Warp, class Unit>
  BITSPAN_HOST_DEVICE void add(Warp warp, ranked_step<Unit> const& step) {
    stl::uint16_t* next = places.first(size + step.offset + detail::ones_in(step.unit)).end();
    int const first_place = step.at + warp.rank() * width<Unit>;
    BITSPAN_UNROLL
    for (int k = width<Unit> / 32 - 1; k >= 0; --k) {
      for (uint32_t word = word32(step.unit, k); word != 0;) {  // A GPU finds the highest bit in one instruction.
        int const bit = bitspan::highest_set_bit(word);
        *--next = static_cast<stl::uint16_t>(first_place + 32 * k + bit);
        word ^= 1U << bit;
      }
    }
    size += step.total;
  }

  /// Moves the listed elements, and empties the list.
  template <class Warp, class Move>
  BITSPAN_HOST_DEVICE void flush(Warp warp, Move const& move) {
    auto const here = move.at(start, first_rank);
    constexpr int batch = sizeof(here.load(0, 0, 0)) <= 16 ? 4 : 1;
    auto const n = static_cast<unsigned>(detail::clamp<int64_t>(move.room - first_rank, 0, size) * Move::pieces);
    warp.sync();
    // Starting early aligns the stores of a warp with the lines of its destination.
    int const early = static_cast<int>(first_rank * Move::pieces) & (warp.size() - 1);
    BITSPAN_KEEP_LOOP
    for (int first = warp.rank() - early; first < static_cast<int>(n); first += warp.size() * batch) {
      decltype(here.load(0, 0, 0)) loaded[batch]{};
      unsigned at[batch];
      auto const each = [&](auto const& f) {
        BITSPAN_UNROLL
        for (int k = 0; k < batch; ++k) {
          auto const i = static_cast<unsigned>(first + warp.size() * k);
          if (i < n) f(k, i / Move::pieces, static_cast<int>(i % Move::pieces));
        }
      };
      each([&](int k, unsigned i, int piece) { loaded[k] = here.load(at[k] = places[i], i, piece); });
      each([&](int k, unsigned i, int piece) { here.store(at[k], i, piece, loaded[k]); });
    }
    warp.sync();
    first_rank += size;
    size = 0;
  }
};

template <class Source, class Move>
struct move_job : ranked_scan<Source> {
  /// After the mask's words the stage has the list, or what the move's `take_step` puts there.
  static constexpr int mask_words = ranked_scan<Source>::stage_words;
  static constexpr int stage_words = mask_words + position_list::capacity / 2 + 8;
  Move move;

  /// Which of the `length` positions from `start` on are in the mask.
  BITSPAN_HOST_DEVICE dense_step step_at(int64_t start, int length) const {
    auto const place = [&](int64_t position) {
      return static_cast<int>(detail::clamp<int64_t>(position - start, 0, length));
    };
    return {start, length, place(0), place(this->tiles.size), 0, 0, 0, 0};
  }

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    return move_all(group, [](int64_t, uint64_t, int64_t) {});
  }

  /// It also calls `see(start, word, rank)` for each word.
  template <class Group, class See>
  BITSPAN_HOST_DEVICE int64_t move_all(Group group, See const& see) const {
    using Word = stl::conditional_t<Group::is_serial, uint64_t, uint32_t>;
    return this->template each_ranked_word<Word>(group, [&](int64_t start, Word word, int64_t rank) {
      see(start, word, rank);
      if constexpr (!Group::is_serial) {
        if (auto const warp = group.subgroup(); Move::fills_gaps || warp.any_lane(bitspan::popcount(word) > 2)) {
          return use_words(warp, start - 32 * warp.rank(), warp.size(), word, rank);
        }
      }
      detail::move_alone(move, this->tiles.size, start, word, rank);
    });
  }

  /// The first `count` lanes of a warp each bring a word and its rank. The first word begins at `start`.
  template <class Warp>
  BITSPAN_HOST_DEVICE void use_words(Warp warp, int64_t start, int count, uint32_t word, int64_t rank) const {
    dense_step step = step_at(start, 32 * count);
    step.first_rank = warp.broadcast(rank);
    step.word = word;
    step.offset = static_cast<int>(rank - step.first_rank);
    detail::move_together(warp, move, step);
  }

  /// Whether most words are clear. The whole part then fits in the list, which lanes make in wide steps.
  template <class Warp>
  BITSPAN_HOST_DEVICE static bool is_sparse(Warp warp, scan_part part) {
    auto const length = static_cast<int>(part.last - part.first) * tile_bits;
    return !Move::fills_gaps && 16 * static_cast<int>(part.after - part.before) <= length && length > 32 * warp.size();
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE void prepare(Warp warp, scan_part part, stage shared) const {
    if (part.after == part.before || !is_sparse(warp, part)) return;
    position_list list{detail::retyped<stl::uint16_t>(shared.subspan(mask_words)), 0, 0};
    detail::each_step<vector<2>>(warp, this->words_of(part, shared), [&](auto const& step) { list.add(warp, step); });
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage shared) const {
    stage const words = this->words_of(part, shared);
    stage const own = shared.subspan(mask_words);
    dense_step const all = step_at(this->tiles.start(part.first), 32 * static_cast<int>(words.size()));
    position_list list{detail::retyped<stl::uint16_t>(own), all.start, part.before};
    if (!Move::fills_gaps && part.after == part.before) return part.after;
    if (is_sparse(warp, part)) {
      list.size = static_cast<int>(part.after - part.before);
      list.flush(warp, move);
      return part.after;
    }
    detail::each_step<uint32_t>(warp, words, [&](ranked_step<uint32_t> const& step) {
      int const length = detail::min(all.length - step.at, 32 * warp.size());
      bool const is_dense =
          Move::fills_gaps || 32 * step.total > Move::most_listed * length || all.length <= 8 * warp.size();
      if (!is_dense) list.add(warp, step);
      bool const is_full = step.at + length == all.length || !list.has_room(Move::most_listed * warp.size());
      if (!Move::fills_gaps && list.size > 0 && (is_dense || is_full)) list.flush(warp, move);
      if (!is_dense) return;
      auto const place = [&](int in_part) { return detail::clamp(in_part - step.at, 0, length); };
      dense_step const dense{all.start + step.at, length,    place(all.begin), place(all.end),
                             list.first_rank,     step.unit, step.offset,      step.total};
      if (!move.take_step(warp, dense, own)) detail::move_together(warp, move, dense);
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
  if constexpr (has_small_scan<On, Source> && !Move::may_write_mask) {
    if (mask.size() <= On::recounted_bits) return on.small_scan(job);
  }
  return on.scan(job.tiles.count(), job);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
