// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/arguments.hpp"
#include "../executors/group.hpp"
#include "../offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The tables of a rank index. A block is 512 bits, and a stretch is the blocks from one sample to the next.
struct rank_tables {
  static constexpr int64_t block_bits = 512;
  static constexpr int64_t blocks_per_group = 128;
  static constexpr int64_t ones_per_sample = 8192;
  static constexpr int64_t long_stretch = 65536;

  span<int64_t> group_ranks;  // The rank at the start of each group of blocks.
  span<uint32_t> samples;     // The block of every 8,192nd set bit.
  span<uint32_t> listed;      // The block of each set bit of the long stretches, placed by where these begin.
  span<stl::uint16_t> ranks;  // The low 16 bits of the rank at the start of each block, and at the end.
  int64_t words = 0;

  /// Lays the tables out in `storage`. Without it, only counts the words.
  BITSPAN_HOST_DEVICE explicit rank_tables(int64_t bits, uint64_t* storage = nullptr) {
    int64_t const blocks = detail::divide_up(bits, block_bits);
    auto const take = [&](auto& table, int64_t size) {
      using T = plain_t<decltype(table[0])>;
      if (storage != nullptr) table = {reinterpret_cast<T*>(storage + words), size};
      words += detail::divide_up(size * bytes_in<T>, 8);
    };
    take(group_ranks, blocks / blocks_per_group + 1);
    take(samples, bits / ones_per_sample + 1);
    take(listed, blocks / long_stretch * ones_per_sample);
    take(ranks, blocks + 1);
  }

  BITSPAN_HOST_DEVICE int64_t blocks() const { return ranks.ssize() - 1; }
  BITSPAN_HOST_DEVICE int64_t rank_at(int64_t block) const {
    int64_t const base = group_ranks[block / blocks_per_group];
    return base + ((ranks[block] - base) & 0xFFFF);  // A block starts less than 2^16 bits into its group.
  }

  struct stretch {
    int64_t first;
    int64_t last;
    BITSPAN_HOST_DEVICE bool is_long() const { return last - first >= long_stretch; }
    /// Long stretches share no block but their ends, so each has a place of its own in `listed`.
    BITSPAN_HOST_DEVICE int64_t place(int64_t rank) const {
      return first / long_stretch * ones_per_sample + rank % ones_per_sample;
    }
  };

  /// An entry of `samples` or `listed`. If the mask changed during the build, it may be anything.
  BITSPAN_HOST_DEVICE int64_t as_block(uint32_t entry) const { return detail::min<int64_t>(entry, blocks() - 1); }
  BITSPAN_HOST_DEVICE int64_t ones() const {
    return detail::min(rank_at(blocks()), samples.ssize() * ones_per_sample - 1);
  }

  /// For a rank below `ones()`.
  BITSPAN_HOST_DEVICE stretch stretch_of(int64_t rank, int64_t ones) const {
    int64_t const sample = rank / ones_per_sample;
    return {as_block(samples[sample]),
            (sample + 1) * ones_per_sample < ones ? as_block(samples[sample + 1]) : blocks() - 1};
  }
};

template <class Word>
struct block_ones {
  bit_span<Word const> bits;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t block) const {
    return detail::ones_in(detail::read<wide<rank_tables::block_bits / 64>>(bits, block * rank_tables::block_bits));
  }
};

struct record_block {
  rank_tables tables;
  BITSPAN_HOST_DEVICE void operator()(int64_t block, int64_t rank, int64_t ones) const {
    tables.ranks[block] = static_cast<stl::uint16_t>(rank);
    if (block % tables.blocks_per_group == 0) tables.group_ranks[block / tables.blocks_per_group] = rank;
    int64_t const sample = detail::divide_up(rank, tables.ones_per_sample);
    if (sample * tables.ones_per_sample < rank + ones) tables.samples[sample] = static_cast<uint32_t>(block);
  }
};

template <class Word>
struct rank_blocks_job : exclusive_scan_job<block_ones<Word>, record_block> {
  static constexpr int steps = 3;  // A longer part would leave the cache between its two passes.
  static constexpr int waves = 1;
};

struct list_block {
  rank_tables tables;
  BITSPAN_HOST_DEVICE void operator()(int64_t block) const {
    int64_t const ones = tables.ones();
    int64_t const end = detail::min(tables.rank_at(block + 1), ones);
    for (int64_t rank = tables.rank_at(block); rank < end;) {
      auto const stretch = tables.stretch_of(rank, ones);
      if (stretch.is_long()) tables.listed[stretch.place(rank)] = static_cast<uint32_t>(block);
      rank += stretch.is_long() ? 1 : tables.ones_per_sample - rank % tables.ones_per_sample;
    }
  }
};

}  // namespace detail

/// Rank and select in constant time, for one thread on the side that built it. It views the mask, which must not
/// change, and its own storage.
template <class Word>
class rank_index {
 public:
  BITSPAN_HOST_DEVICE rank_index(bit_span<Word const> bits, detail::rank_tables tables)
      : bits_{bits}, tables_{tables} {}

  BITSPAN_HOST_DEVICE int64_t count() const { return tables_.ones(); }

  /// The number of set bits before `position`, which may be the size.
  BITSPAN_HOST_DEVICE int64_t rank(int64_t position) const {
    detail::require_range(0, position, bits_.size());
    int64_t const block = position / tables_.block_bits;
    int64_t ones = tables_.rank_at(block);
    for (int64_t at = block * tables_.block_bits; at < position; at += 64) {
      auto const before = set_least_significant_bits<uint64_t>(position - at);
      ones += bitspan::popcount(detail::read<uint64_t>(bits_, at) & before);
    }
    return ones;
  }

  /// The position of the set bit that has `rank` set bits before it. A search among blocks takes at most 16 steps.
  BITSPAN_HOST_DEVICE maybe_index select(int64_t rank) const {
    int64_t const ones = count();
    if (rank < 0 || rank >= ones) return {};
    auto const stretch = tables_.stretch_of(rank, ones);
    auto const ends_before = [&](int64_t block) { return tables_.rank_at(block + 1) <= rank; };
    int64_t const block = stretch.is_long() ? tables_.as_block(tables_.listed[stretch.place(rank)])
                                            : detail::partition_point(stretch.first, stretch.last, ends_before);
    auto rest = static_cast<int>(rank - tables_.rank_at(block));
    for (int64_t at = block * tables_.block_bits; at < (block + 1) * tables_.block_bits; at += 64) {
      auto const word = detail::read<uint64_t>(bits_, at);
      if (rest < bitspan::popcount(word)) return maybe_index{at + select_in_word(word, rest)};
      rest -= bitspan::popcount(word);
    }
    return {};
  }

 private:
  bit_span<Word const> bits_;
  detail::rank_tables tables_;
};

/// How many `uint64_t` the index of a mask of this size takes: under 4.4% of a large mask.
BITSPAN_HOST_DEVICE inline int64_t rank_index_words(int64_t bits) { return detail::rank_tables{bits}.words; }

/// Builds the index of a mask of fewer than 2^41 bits in `storage`. On `device` it does not wait.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Mask, class Storage, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto build_rank_index(On const& on, Mask&& mask, Storage&& storage) {
  static_assert(detail::outlives_its_view<Mask>, "bitspan: the mask is a temporary, which its index would outlive");
  static_assert(detail::is_borrowed<Storage>, "bitspan: the storage must outlive the index");
  auto const bits = detail::input(on, mask);
  span<uint64_t> const words = detail::output_values(on, storage);
  detail::require(bits.size() < int64_t{1} << 41, "bitspan: %lld bits are too many for a rank index", bits.size());
  detail::require(words.ssize() >= rank_index_words(bits.size()),
                  "bitspan: the index needs %lld words, but there are %lld", rank_index_words(bits.size()),
                  words.ssize());
  detail::require_apart(bits, words);
  using Word = typename decltype(bits)::word_type;
  detail::rank_tables const tables{bits.size(), words.data()};
  on.async().scan(tables.blocks() + 1, detail::rank_blocks_job<Word>{{{bits}, {tables}}});
  if (!tables.listed.empty()) on.for_each(tables.blocks(), detail::list_block{tables});
  return rank_index<Word>{bits, tables};
}

BITSPAN_END_NAMESPACE
