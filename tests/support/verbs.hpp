// SPDX-License-Identifier: Apache-2.0
//
// The verbs as types, so that a test body can hand one to any side.
#pragma once

#include <bitspan/bitspan.hpp>

#define TEST_VERB_FOR(sides, name)                               \
  struct name {                                                  \
    template <class On, class... Arguments>                      \
    sides auto operator()(On const& on, Arguments... in) const { \
      return bitspan::name(on, in...);                           \
    }                                                            \
  }
#define TEST_VERB(name) TEST_VERB_FOR(BITSPAN_HOST_DEVICE, name)

namespace test {

struct add {
  template <class T>
  BITSPAN_HOST_DEVICE T operator()(T a, T b) const {
    return a + b;
  }
};

/// Builds a rank index, and stores the position of each rank, or -1 if that position has another rank.
struct select_and_rank {
  template <class Index>
  struct query {
    Index index;
    bitspan::span<int64_t> positions;
    BITSPAN_HOST_DEVICE void operator()(int64_t rank) const {
      int64_t const position = index.select(rank).value();
      positions[rank] = index.rank(position) == rank ? position : -1;
    }
  };

  template <class On, class Mask>
  void operator()(On const& on, Mask bits, bitspan::span<uint64_t> storage, bitspan::span<int64_t> positions) const {
    auto const index = bitspan::build_rank_index(on, bits, storage);
    on.for_each(positions.ssize(), query<decltype(index)>{index, positions});
  }
};

}  // namespace test

namespace test::verb {

TEST_VERB(all);
TEST_VERB(any);
TEST_VERB(compact);
TEST_VERB(concatenate);
TEST_VERB(copy);
TEST_VERB(copy_each);
TEST_VERB(count);
TEST_VERB(count_each);
TEST_VERB(equal);
TEST_VERB(expand);
TEST_VERB(fill);
TEST_VERB(fill_each);
TEST_VERB(fill_where_clear);
TEST_VERB(find_first);
TEST_VERB(find_last);
TEST_VERB(for_each_bit);
TEST_VERB(for_each_set_bit);
TEST_VERB(from_indices);
TEST_VERB(from_msb_first);
TEST_VERB(from_roaring);
TEST_VERB(from_roaring64);
TEST_VERB(gather);
TEST_VERB(none);
TEST_VERB(pack);
TEST_VERB(pack_if);
TEST_VERB(pack_with);
TEST_VERB(push_down_nulls);
TEST_VERB(rank);
TEST_VERB(reduce);
TEST_VERB(scatter);
TEST_VERB(segmented_all);
TEST_VERB(segmented_any);
TEST_VERB(segmented_count);
TEST_VERB(select);
TEST_VERB(spread);
TEST_VERB(to_csr);
TEST_VERB(to_indices);
TEST_VERB(to_msb_first);
TEST_VERB(transform);
TEST_VERB(transpose);
TEST_VERB(unpack);

// No kernel can call these.
TEST_VERB_FOR(, compact_each);
TEST_VERB_FOR(, compacted_sizes);

}  // namespace test::verb
