// SPDX-License-Identifier: Apache-2.0
//
// Instantiates every public call, since a template warns, or fails under another compiler, only once it is used.
// This is compiled and linked, but never run. It includes no standard header, so NVRTC takes it too.
#pragma once

#include <bitspan/bitspan.hpp>

namespace strict {

using namespace bitspan;

template <class In, class Out>
struct arguments {
  bit_span<In const> in;
  bit_span<Out> out;
  span<bit_span<In const> const> inputs;
  span<bit_span<Out> const> outputs;
  span<int const> numbers;
  span<int> results;
  span<int64_t> counts;
  span<segment<int64_t> const> segments;
  span<bool> bools;
  span<uint8_t> bytes;
  span<uint64_t> storage;
  span_2d<In const> row_masks;
  span_2d<float> matrix;
  rank_tile<64>* tile;
};

struct callable {
  span<int> results;
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const { return results[i] > 0; }
  BITSPAN_HOST_DEVICE void operator()(int64_t position, int64_t rank) const { results[rank] = position > 0; }
  BITSPAN_HOST_DEVICE void operator()(int64_t i, int64_t sum, int64_t value) const { results[i] = sum > value; }
};

struct by_any_group {
  template <class Group>
  BITSPAN_HOST_DEVICE void operator()(Group group, int64_t) const {
    group.sync();
  }
};

struct implies {
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word a, Word b) const {
    return static_cast<Word>(~a | b);
  }
};

/// A source of the user's: the even positions.
struct evens {
  int64_t length;
  BITSPAN_HOST_DEVICE int64_t size() const { return length; }
  BITSPAN_HOST_DEVICE uint64_t word(int64_t position) const { return uint64_t{0x5555555555555555} << position % 2; }
  template <class F>
  BITSPAN_HOST_DEVICE void for_each_view(F const&) const {}
};

template <class... Values>
BITSPAN_HOST_DEVICE void use(Values const&...) {}

BITSPAN_CALLS_EITHER_SIDE
template <class On, class In, class Out>
BITSPAN_HOST_DEVICE void every_sweep(On const& on, arguments<In, Out> const& a) {
  callable const f{a.results};
  use(count(on, a.in), rank(on, a.in, 1), select(on, a.in, 1), build_rank_index(on, a.in, a.storage));
  use(find_first(on, a.in), find_last(on, a.in), any(on, a.in), all(on, a.in), none(on, a.in), equal(on, a.in, a.out));
  fill(on, a.out, true);
  copy(on, a.in, a.out);
  use(transform(on, counted(a.out), implies{}, a.in, a.out));
  transform(on, a.out, bit_and{}, a.inputs);
  use(pack_if(on, counted(a.out), f), concatenate(on, a.inputs, counted(a.out)));
  pack(on, a.bools, a.out);
  unpack(on, a.in, a.bools);
  to_msb_first(on, a.in, a.bytes);
  from_msb_first(on, a.bytes, a.out);
  count_each(on, a.inputs, a.counts);
  fill_each(on, a.outputs, true);
  copy_each(on, a.inputs, a.outputs);
}

BITSPAN_CALLS_EITHER_SIDE
template <class On, class In, class Out>
BITSPAN_HOST_DEVICE void every_selection(On const& on, arguments<In, Out> const& a) {
  callable const f{a.results};
  segmented_count(on, a.in, a.numbers, a.results);
  segmented_any(on, a.in, a.segments, a.bools);
  segmented_all(on, a.in, a.segments, a.bools);
  push_down_nulls(on, a.in, a.numbers, a.out);
  spread(on, a.in, a.numbers, a.out);
  use(for_each_set_bit(on, a.in, f), to_indices(on, a.in, a.results));
  gather(on, a.in, a.numbers, a.out);
  scatter(on, a.in, a.numbers, a.out);
  from_indices(on, a.numbers, a.out);
  use(compact(on, a.in, a.numbers, a.results), compact(on, a.in, a.in, a.out));
  use(expand(on, a.in, a.numbers, a.results), expand(on, a.in, a.in, a.out));
  fill_where_clear(on, a.in, a.results, 0);
  fill_where_clear(on, a.row_masks, a.matrix, 0.0F);
  auto const filter = (~a.in & evens{a.in.size()}) | where(a.numbers, in_range{1, 5U});
  use(copy(on, filter, counted(a.out)), reduce(on, filter, a.numbers, uint64_t{0}, bit_or{}));
  on.for_each(1, f);
  use(on.sum(1, f), on.exclusive_scan(1, f, f));
}

/// The verbs on fields, matrices and Roaring bitmaps.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class In, class Out>
BITSPAN_HOST_DEVICE void every_job(On const& on, arguments<In, Out> const& a) {
  packed_span const orc_fields{bit_span{a.bytes}, 3, a.numbers.size(), msb_first{}};
  use(pack(on, a.numbers, orc_fields), count(on, where(orc_fields, in_range{1, 5})));
  unpack(on, packed_span{a.in, 3U, 1}, a.results);
  bit_matrix const in{a.in, 1, a.numbers.size()};
  bit_matrix const out{a.out, 1U, 1U, 1U};
  transpose(on, a.inputs, out);
  pack(on, span_2d{a.bools, 1, 1}, out);
  unpack(on, in, span_2d{a.bools, 1, 1});
  count_each(on, in, a.results);
  fill_where_clear(on, in, a.matrix, 0.0F, a.numbers);
  use(to_csr(on, in, a.counts, a.results), describe(from_roaring(on, a.bytes, a.out)));
  use(pack_with(on, orc_fields, callable{a.results}), for_each_bit(on, a.in, callable{a.results}));
}

#ifndef __CUDACC_RTC__
template <class On, class In, class Out>
void every_column(On const& on, arguments<In, Out> const& a) {
  filtered_column const columns[] = {filtered_column::values(a.numbers, a.results), filtered_column::bits(a.in, a.out),
                                     filtered_column::fixed_width(2, a.bytes), filtered_column::lists(a.counts, a.out),
                                     filtered_column::strings(a.numbers, a.bytes, a.results, a.bytes)};
  use(compact_each(on, ~a.in, columns), compacted_sizes(on, a.in, columns, a.counts));
}
#endif

/// What one thread can do with the words and the views.
template <class On, class In, class Out>
BITSPAN_HOST_DEVICE void every_scalar(On on, arguments<In, Out> const& a) {
  In const word = get_mask_offset_word(a.in.words(), 0, 1, a.in.end_bit());
  set_mask_offset_word(a.out.words(), 0U, 1U, a.out.end_bit(), a.in.template word<Out>(0));
  use(size_in_bits<In>(), word_index<In>(1), intra_word_index<In>(1U), num_bitmask_words<In>(a.bytes.size()));
  use(bitmask_allocation_size_bytes(1), set_least_significant_bits<In>(1), set_most_significant_bits<In>(1U));
  use(funnel_shift(word, word, 1), popcount(word), lowest_set_bit(word), highest_set_bit(word));
  use(select_in_word(word, 0), flip_bit_order(word), compress_bits(word, word), expand_bits(word, word));
  use(bit_not{}(word), bit_or{}(word, word), bit_xor{}(word, word), bit_and_not{}(word, word));
  use(bit_is_set(a.bytes, 1), bit_value_or(a.in.words(), 1, true));
  set_bit(a.storage, 1);
  clear_bit(a.storage.data(), 1U);
  set_bit_unsafe(a.bytes, 1);
  clear_bit_unsafe(a.bytes, 1U);
  size_t const n = a.numbers.size();  // Unsigned, as a caller's sizes often are.
  use(bit_span{a.storage, n, n}, bit_span{a.storage.data(), n, n}, span_2d{a.numbers, n, n, n});
  a.out.set(0, a.in[0]);
  use(bit_span{a.storage}.test_and_set(1), (a.in ^ a.out).word(1));
  for (bool const bit : a.in) use(bit);
  for (int64_t const position : set_bits(a.in)) use(position);
  for (bit_run const run : runs(a.in)) use(run);
  use(lower_bound(a.numbers, 1), upper_bound(a.numbers, 1), find_segment(a.numbers, 1).value());
  auto const index = build_rank_index(on, a.in, a.storage);
  use(index.rank(1), index.select(1));
  bit_planes planes{3};
  planes.set(0, 1, 2);
  planes.set(1, packed_span{a.in, 3, 1});
  use(planes.at_least(2));
}

/// Everything that a group supplies itself. The verbs are built of these calls alone.
template <class Group, class In, class Out>
BITSPAN_HOST_DEVICE void every_collective(Group group, arguments<In, Out> const& a) {
  use(count(group, a.in), find_first(group, a.in), to_indices(group, a.in, a.results));
  store_ballot(group, a.out, 0, true);
  rank_tile<64>& tile = *a.tile;
  fill(group, tile.bits(), true);
  use(tile.index(group, 3), tile.rank(1), tile[1]);
  group.for_each_sized(1, callable{a.results}, by_any_group{});
  use(group.inclusive_scan(1), group.broadcast(1.0), group.any_lane(true), group.single([] { return 1; }));
}

}  // namespace strict
