// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/arguments.hpp"
#include "../executors/jobs.hpp"
#include "../views/offsets.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The tables of a rank index. A block is 512 bits that are aligned in memory, and a stretch is the blocks from one
/// sample to the next. If the mask changed during the build the entries may be anything, so none is used unclamped.
struct rank_tables {
  static constexpr int block_bits = 512;
  static constexpr int64_t blocks_per_group = 128;
  static constexpr int64_t ones_per_sample = 8192;
  static constexpr int64_t long_stretch = 65536;

  span<int64_t> group_ranks;  // The rank at the start of each group of blocks.
  span<uint32_t> samples;     // The block of every 8,192nd set bit.
  span<uint32_t> listed;      // The block of each set bit of the long stretches, placed by where these begin.
  span<stl::uint16_t> ranks;  // The low 16 bits of the rank at the start of each block, and at the end.
  int64_t words = 0;

  /// Lays the tables out in `storage`. Without it, only counts the words. There are blocks for a mask at any address.
  BITSPAN_HOST_DEVICE explicit rank_tables(int64_t bits, uint64_t* storage = nullptr) {
    int64_t const blocks = bits / block_bits + 2;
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
    int64_t const base = group_ranks[static_cast<uint64_t>(block) / blocks_per_group];
    return base + ((ranks[block] - base) & 0xFFFF);  // A block starts less than 2^16 bits into its group.
  }
  BITSPAN_HOST_DEVICE int64_t ones() const {
    return detail::min(rank_at(blocks()), samples.ssize() * ones_per_sample - 1);
  }
  BITSPAN_HOST_DEVICE int64_t as_block(uint32_t entry) const { return detail::min<int64_t>(entry, blocks() - 1); }

  struct stretch {
    int64_t first;
    int64_t last;
    BITSPAN_HOST_DEVICE bool is_long() const { return last - first >= long_stretch; }
    /// Long stretches share no block but their ends, so each has a place of its own in `listed`.
    BITSPAN_HOST_DEVICE int64_t place(int64_t rank) const {
      return first / long_stretch * ones_per_sample + rank % ones_per_sample;
    }
  };

  /// For a rank below `ones()`.
  BITSPAN_HOST_DEVICE stretch stretch_of(int64_t rank, int64_t ones) const {
    int64_t const sample = rank / ones_per_sample;
    return {as_block(samples[sample]),
            (sample + 1) * ones_per_sample < ones ? as_block(samples[sample + 1]) : blocks() - 1};
  }

  /// A block, with how many of its set bits come before the wanted one, and how many from that one on.
  struct found_block {
    int64_t block;
    int before;
    int from_here;
  };

  /// The block that holds the set bit of this rank. It first tries where evenly spread bits would put it, so most
  /// searches touch one sector of `ranks`. Within a stretch, the low 16 bits of a rank tell its distance from another.
  BITSPAN_HOST_DEVICE found_block block_of(int64_t rank, int64_t ones) const {
    stretch const all = stretch_of(rank, ones);
    int64_t const first = all.is_long() ? as_block(listed[all.place(rank)]) : all.first;
    int const blocks = all.is_long() ? 0 : static_cast<int>(detail::max<int64_t>(all.last - first, 0));
    auto const some = ranks.subspan(first, blocks + 2);
    auto const distance = [&](int block) -> int { return static_cast<stl::int16_t>(some[block] - rank); };
    auto const blocks_for = [&](int set_bits) {
      return static_cast<int>(static_cast<unsigned>(set_bits * blocks) / ones_per_sample);
    };
    int tried = detail::min(blocks_for(static_cast<int>(rank % ones_per_sample) + 1), blocks);
    for (int low = 0, high = blocks, guesses = 4;; --guesses) {
      found_block const found{first + tried, -distance(tried), distance(tried + 1)};
      if (low >= high || (found.before >= 0 && found.from_here > 0)) return found;
      bool const is_earlier = found.before < 0;
      high = is_earlier ? tried - 1 : high;
      low = is_earlier ? low : tried + 1;
      int const guess = is_earlier ? high - blocks_for(-found.before - 1) : low + blocks_for(-found.from_here);
      tried = detail::clamp(guesses > 0 ? detail::clamp(guess, low, high) : (low + high) / 2, 0, blocks);
    }
  }
};

template <class Access, class Source>
struct block_ones {
  Source bits;
  tiling<rank_tables::block_bits> blocks;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t block) const {
    return detail::ones_in(detail::read<vector<rank_tables::block_bits / 64>, Access>(bits, blocks.start(block)));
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

template <class Ones>
struct rank_blocks_job : exclusive_scan_job<Ones, record_block> {
  static constexpr int most_items = 96;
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
/// change, and its own storage. `Word` is that of the mask, or the type of an expression.
template <class Word, class Access = detail::local_access>
class rank_index {
  using source = stl::conditional_t<stl::is_integral_v<Word>, bit_span<Word const>, Word>;
  using half_block = detail::vector<4>;  // One sector of a GPU's memory.

 public:
  BITSPAN_HOST_DEVICE rank_index(source const& bits, detail::tiling<512> blocks, detail::rank_tables tables)
      : bits_{bits}, blocks_{blocks}, tables_{tables} {}

  BITSPAN_HOST_DEVICE int64_t count() const { return tables_.ones(); }

  /// The number of set bits before `position`, which may be the size. It counts from the nearer end of the block.
  BITSPAN_HOST_DEVICE int64_t rank(int64_t position) const {
    detail::require_range(0, position, bits_.size());
    int64_t const block = blocks_.tile_of(position);
    auto const place = static_cast<int>(position - blocks_.start(block));
    int const half = place / 256;
    auto const bits = detail::read<half_block, Access>(bits_, position - place % 256);
    int64_t const at_end = tables_.rank_at(block + half);
    int between = 0;
    BITSPAN_UNROLL
    for (int k = 0; k < 8; ++k) {
      uint32_t const below = set_least_significant_bits(detail::max(place % 256 - 32 * k, 0));
      between += bitspan::popcount(detail::word32(bits, k) & (half == 0 ? below : ~below));
    }
    return half == 0 ? at_end + between : at_end - between;
  }

  /// The position of the set bit that has `rank` set bits before it. A search among blocks takes at most 22 steps.
  BITSPAN_HOST_DEVICE maybe_index select(int64_t rank) const {
    int64_t const ones = count();
    if (rank < 0 || rank >= ones) return {};
    auto const [block, before, from_here] = tables_.block_of(rank, ones);
    // It tries first the half that the bit is nearer to by its rank, which most often is the one that holds it.
    BITSPAN_KEEP_LOOP
    for (int half = before >= from_here, tries = 0; tries < 2; half ^= 1, ++tries) {
      int64_t const start = blocks_.start(block) + 256 * half;
      auto const bits = detail::read<half_block, Access>(bits_, start);
      int const in_half = detail::ones_in(bits);
      int const rest = half == 0 ? before : in_half - from_here;
      if (rest >= 0 && rest < in_half) return maybe_index{start + select_in(bits, rest)};
    }
    return {};
  }

 private:
  BITSPAN_HOST_DEVICE static int select_in(half_block bits, int rank) {
    uint32_t word = detail::word32(bits, 0);
    int place = 0;
    BITSPAN_UNROLL
    for (int k = 1; k < 8; ++k) {
      if (int const ones = bitspan::popcount(word); place == 32 * (k - 1) && ones <= rank) {
        rank -= ones;
        word = detail::word32(bits, k);
        place = 32 * k;
      }
    }
    return place + select_in_word(word, rank);
  }

  source bits_;
  detail::tiling<512> blocks_;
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
  detail::require_apart(words, bits);
  using Source = detail::plain_t<decltype(bits)>;
  using Ones = detail::block_ones<typename On::access, Source>;
  detail::rank_tables const tables{bits.size(), words.data()};
  detail::tiling<512> const blocks{detail::origin(bits), bits.size()};
  on.async().scan(tables.blocks() + 1, detail::rank_blocks_job<Ones>{{{{}, {bits, blocks}}, {tables}}});
  if (!tables.listed.empty()) on.for_each(tables.blocks(), detail::list_block{tables});
  if constexpr (detail::is_view<Source>) {
    return rank_index<typename Source::word_type>{bits, blocks, tables};
  } else {
    return rank_index<Source, typename On::access>{bits, blocks, tables};
  }
}

BITSPAN_END_NAMESPACE
