// SPDX-License-Identifier: Apache-2.0
//
// What a kernel's groups do with a tile of their own: rank its bits, and share out items of uneven sizes.
#include "../support/scenarios.hpp"

namespace test {

constexpr int tile_bits = 3'000;
using tile = bitspan::rank_tile<tile_bits>;

/// Gives each tile of the mask to a group, and stores each position's rank in its tile, with its bit.
template <bool ByBlocks>
struct rank_in_tiles {
  struct body {
    bitspan::bit_span<uint32_t const> mask;
    bitspan::span<int> ranks;
    bitspan::span<int> totals;

    template <class Group>
    BITSPAN_HOST_DEVICE void operator()(Group group, int64_t i, tile& shared) const {
      int64_t const first = i * tile_bits;
      int64_t const size = mask.size() - first < tile_bits ? mask.size() - first : tile_bits;
      bitspan::fill(group, shared.bits(), true);
      bitspan::copy(group, mask.slice(first, first + size), shared.bits().slice(0, size));
      int const ones = shared.index(group, size);
      if (group.rank() == 0) totals[i] = ones;
      group.for_each(size, [&](int64_t at) {
        ranks[first + at] = 2 * shared.rank(static_cast<int>(at)) + shared[static_cast<int>(at)];
      });
    }
  };

  template <class On>
  void operator()(On const& on, bitspan::bit_span<uint32_t const> mask, bitspan::span<int> ranks,
                  bitspan::span<int> totals) const {
    if constexpr (ByBlocks) {
      on.template for_each_block<tile>(totals.ssize(), body{mask, ranks, totals});
    } else {
      on.template for_each_warp<tile>(totals.ssize(), body{mask, ranks, totals});
    }
  }
};

TEMPLATE_TEST_CASE("a rank_tile", "[tiles]", rank_in_tiles<false>, rank_in_tiles<true>) {
  for_each_scenario<whole_processor>([](auto& s) {
    auto const in = s.input();
    std::vector<int> counted((s.size + tile_bits - 1) / tile_bits);
    auto const ranks = s.values(std::vector<int>(s.size));
    auto const totals = s.values(counted);
    s.run(TestType{}, in.in(), ranks.out(), totals.out());
    ranks.require_holds(
        tabulate<int>(s.size, [&](int64_t i) { return 2 * (counted[i / tile_bits] += in.bits[i]) - in.bits[i]; }));
    totals.require_holds(counted);
  });
}

/// Sums 1 to `sizes[i]` by whichever group gets item `i`, and notes that group's lanes.
struct sum_sized {
  struct body {
    bitspan::span<int const> sizes;
    bitspan::span<int64_t> sums;
    bitspan::span<int> lanes;

    template <class Block>
    BITSPAN_HOST_DEVICE void operator()(Block block, int64_t) const {
      block.for_each_sized(sizes.ssize(), [this](int64_t i) { return sizes[i]; }, summing{*this});
    }
  };
  struct summing {
    body const& all;
    template <class Who>
    BITSPAN_HOST_DEVICE void operator()(Who who, int64_t i) const {
      int64_t const sum = who.sum(all.sizes[i], [](int64_t k) { return k + 1; });
      if (who.rank() != 0) return;
      all.sums[i] += sum;
      all.lanes[i] = who.size();
    }
  };

  template <class On>
  int operator()(On const& on, bitspan::span<int const> sizes, bitspan::span<int64_t> sums,
                 bitspan::span<int> lanes) const {
    on.for_each_block(1, body{sizes, sums, lanes});
    return On::warp_lanes;
  }
};

TEST_CASE("for_each_sized gives a small item a lane, and a large one a warp", "[tiles]") {
  whole_processor s;
  for (int turn = 0; turn < turns(30); ++turn) {
    auto const sizes = tabulate<int>(s.random.any_scale(1'000), [&](int64_t) {
      return s.random.below(9) == 0 ? 257 + s.random.below(900) : s.random.below(33);
    });
    auto const sums = s.values(std::vector<int64_t>(sizes.size()));
    auto const lanes = s.values(std::vector<int>(sizes.size()));
    int const of_warp = s.run(sum_sized{}, s.values(sizes).in(), sums.out(), lanes.out());
    sums.require_holds(tabulate<int64_t>(length(sizes), [&](int64_t i) { return sizes[i] * (sizes[i] + 1) / 2; }));
    lanes.require_holds(tabulate<int>(length(sizes), [&](int64_t i) { return sizes[i] > 256 ? of_warp : 1; }));
  }
}

}  // namespace test
