// SPDX-License-Identifier: Apache-2.0
//
// Masks past 2^32 bits. The model is a short list of set positions.
#include <limits>
#include <set>

#include "../support/roaring_model.hpp"
#include "../support/scenarios.hpp"

namespace test {

using Side = whole_processor::side_type;
constexpr int64_t two_to_32 = int64_t{1} << 32;

template <class T>
using guarded = bitspan::testing::guarded_buffer<T, Side::pages>;

struct huge_mask {
  static constexpr int64_t size = two_to_32 + 100'003;
  guarded<uint32_t> words;
  bitspan::bit_span<uint32_t> bits;

  explicit huge_mask(whole_processor& s, int64_t phase)
      : words{(phase + size + 31) / 32}, bits{words, phase, phase + size} {
    uint32_t const junk = 0xDEADBEEF;
    Side::move(words.data(), &junk, sizeof junk);
    Side::move(words.data() + words.size() - 1, &junk, sizeof junk);
    s.run(verb::fill{}, bits, false);
  }
};

struct is_multiple_of_3 {
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const { return i % 3 == 0; }
};

TEST_CASE("masks past 2^32 bits", "[huge]") {
  whole_processor s;
  constexpr int64_t size = huge_mask::size;
  std::set<int64_t> chosen{5, two_to_32 / 2 - 1, two_to_32 / 2, two_to_32 - 1, two_to_32, size - 1};
  for (int i = 0; i < 20'000; ++i) chosen.insert(5 + s.random.below(size - 5));  // Sparse enough for long stretches.
  for (int i = 0; i < 20'000; ++i) chosen.insert(two_to_32 + s.random.below(size - two_to_32));
  std::vector<int64_t> const set(chosen.begin(), chosen.end());
  auto const set_below = [&](int64_t position) {
    return std::lower_bound(set.begin(), set.end(), position) - set.begin();
  };
  auto const require_positions = [&](bitspan::bit_span<uint32_t> bits, std::vector<int64_t> const& expected) {
    auto const found = s.values(std::vector<int64_t>(expected.size()));
    REQUIRE(s.run(verb::to_indices{}, bits, found.out()) == length(expected));
    found.require_holds(expected);
  };

  huge_mask const a{s, 13};
  huge_mask const b{s, 30};
  REQUIRE(s.run(verb::none{}, a.bits));
  REQUIRE(s.run(verb::from_indices{}, s.values(set).in(), bitspan::counted(a.bits)) == length(set));
  require_positions(a.bits, set);
  REQUIRE(s.run(verb::find_last{}, a.bits).value() == size - 1);
  REQUIRE(s.run(verb::select{}, a.bits, set_below(two_to_32)).value() == two_to_32);

  REQUIRE(s.run(verb::transform{}, bitspan::counted(b.bits), bitspan::bit_not{}, a.bits) == size - length(set));
  REQUIRE(s.run(verb::rank{}, b.bits, two_to_32 + 1) == two_to_32 + 1 - set_below(two_to_32 + 1));
  auto const counts = s.values(std::vector<int64_t>(2));
  s.run(verb::segmented_count{}, b.bits, s.values(std::vector<int64_t>{0, 3, size}).in(), counts.out());
  counts.require_holds({3, size - 3 - length(set)});
  s.run(verb::copy{}, a.bits, b.bits);
  REQUIRE(s.run(verb::equal{}, a.bits, b.bits));

  std::vector const halves{a.bits.slice(two_to_32 / 2, size), a.bits.slice(0, two_to_32 / 2)};
  REQUIRE(s.run(verb::concatenate{}, s.list(halves), bitspan::counted(b.bits)) == length(set));
  auto rotated = tabulate<int64_t>(length(set), [&](int64_t i) { return (set[i] + size - two_to_32 / 2) % size; });
  std::sort(rotated.begin(), rotated.end());
  require_positions(b.bits, rotated);

  guarded<uint64_t> const storage{bitspan::rank_index_words(size)};
  REQUIRE(storage.size() * 64 < size / 20);
  auto const selected = s.values(std::vector<int64_t>(set.size()));
  s.run(select_and_rank{}, a.bits, storage.view(), selected.out());
  selected.require_holds(set);

  auto const gathered = s.output(length(set));
  gathered.require_holds(model(set.size(), 1), s.run(verb::gather{}, a.bits, s.values(set).in(), gathered.counted()));

#ifdef __CUDACC__  // A byte for each bit is too slow for the CPU's sanitizers.
  REQUIRE(s.run(verb::pack_if{}, bitspan::counted(b.bits), is_multiple_of_3{}) == (size + 2) / 3);
  guarded<uint8_t> const bools{size};
  s.run(verb::unpack{}, b.bits, bools.view());
  auto const kept = s.values(model(set.size()));
  REQUIRE(s.run(verb::compact{}, a.bits, bools.view(), kept.out()) == length(set));
  kept.require_holds(tabulate(length(set), [&](int64_t i) { return set[i] % 3 == 0; }));
  REQUIRE(s.run(verb::pack{}, bools.view(), bitspan::counted(a.bits)) == (size + 2) / 3);
  REQUIRE(s.run(verb::equal{}, a.bits, b.bits));
  auto const is_true = bitspan::where(bools, bitspan::in_range{1, 2});  // Its scan takes several launches.
  s.run(verb::from_indices{}, s.values(set).in(), a.bits);
  std::vector<int64_t> multiples;
  std::ranges::copy_if(set, std::back_inserter(multiples), is_multiple_of_3{});
  auto const found = s.values(std::vector<int64_t>(multiples.size()));
  REQUIRE(s.run(verb::to_indices{}, is_true & a.bits, found.out()) == length(multiples));
  found.require_holds(multiples);
  REQUIRE(s.run(verb::reduce{}, a.bits, bools.view(), int64_t{0}, add{}) == length(multiples));
#endif
}

TEST_CASE("Roaring, matrices, tables and fields past 2^32 bits", "[huge]") {
  whole_processor s;
  constexpr int64_t size = huge_mask::size;
  std::vector<int64_t> const set{7, two_to_32 - 1, two_to_32, size - 1};
  roaring_set members;
  for (int64_t const position : set) members[position >> 16].push_back(static_cast<int>(position & 0xFFFF));
  huge_mask const a{s, 13};
  s.run(verb::from_roaring64{}, s.values(serialised64(members, s.random)).in(), a.bits);
  auto const offsets = s.values(std::vector<int32_t>(2));
  auto const found = s.values(std::vector<int64_t>(4));
  REQUIRE(s.run(verb::to_csr{}, bitspan::bit_matrix{a.bits, 1, size}, offsets.out(), found.out()) == 4);
  found.require_holds(set);

  bitspan::bit_matrix const ends{a.bits, 2, 8, two_to_32 - 1};
  auto const turned = s.output(16);
  s.run(verb::transpose{}, ends, bitspan::bit_matrix{turned.out(), 8, 2});
  turned.require_holds({0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0});

  auto const kept = s.output(4);
  std::vector const columns{bitspan::filtered_column::bits(a.bits, kept.out())};
  REQUIRE(s.run(verb::compact_each{}, a.bits, s.list(columns)) == 4);
  kept.require_holds({1, 1, 1, 1});

  bitspan::packed_span const fields{a.bits, 62, size / 62};
  auto const values = s.values(std::vector<uint64_t>(2));
  s.run(verb::unpack{}, fields.slice(two_to_32 / 62 - 1, two_to_32 / 62 + 1), values.out());
  values.require_holds({0, uint64_t{3} << (two_to_32 - 1) % 62});
  REQUIRE(s.run(verb::find_last{}, bitspan::where(fields, bitspan::in_range{1, 128})).value() == two_to_32 / 62);
}

#ifdef __CUDACC__  // The CPU has one path for all sizes.
/// Position `i` holds an irregular bit of `i * stride`, if `i` is a multiple of `every` and below `end`.
struct irregular_bits {
  int64_t stride = 1;
  int64_t every = 1;
  int64_t end = huge_mask::size;
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const {
    return i < end && i % every == 0 && static_cast<uint64_t>(i * stride) * 0x9E3779B97F4A7C15U >> 63 != 0;
  }
};

TEST_CASE("compact and expand of bits on either side of 2^32", "[huge]") {
  whole_processor s;
  huge_mask const mask{s, 13};
  huge_mask const values{s, 30};
  huge_mask const out{s, 5};
  huge_mask const expected{s, 0};
  s.run(verb::pack_if{}, mask.bits, is_multiple_of_3{});
  for (int64_t const size : {two_to_32 - 1000, huge_mask::size}) {
    auto const part = [size](huge_mask const& of) { return of.bits.slice(0, size); };
    int64_t const kept = (size + 2) / 3;
    s.run(verb::pack_if{}, values.bits, irregular_bits{});
    s.run(verb::fill{}, out.bits, true);
    REQUIRE(s.run(verb::compact{}, part(mask), part(values), part(out)) == kept);
    s.run(verb::pack_if{}, expected.bits, irregular_bits{.stride = 3, .end = kept});
    REQUIRE(s.run(verb::equal{}, part(out), part(expected)));
    REQUIRE(s.run(verb::expand{}, part(mask), part(out), part(values)) == kept);
    s.run(verb::pack_if{}, expected.bits, irregular_bits{.every = 3});
    REQUIRE(s.run(verb::equal{}, part(values), part(expected)));
  }
}
#endif

TEST_CASE("five pieces of 250 million bits (cuDF 10344)", "[huge]") {
  whole_processor s;
  constexpr int64_t piece = 250'000'000;
  guarded<uint32_t> const in{piece / 32};
  guarded<uint32_t> const out{5 * piece / 32};
  s.run(verb::fill{}, bitspan::bit_span{in}, true);
  s.run(verb::fill{}, bitspan::bit_span{in, piece - 1, piece}, false);
  std::vector const pieces(5, bitspan::bit_span{in});
  REQUIRE(s.run(verb::concatenate{}, s.list(pieces), bitspan::counted(bitspan::bit_span{out})) == 5 * (piece - 1));
  for (int64_t i = 0; i < 5; ++i) {
    REQUIRE(s.run(verb::find_first{}, bitspan::bit_span{out, i * piece, 5 * piece}, false).value() == piece - 1);
  }
}

TEST_CASE("absent masks that no memory could hold", "[huge]") {
  whole_processor s;
  for (int64_t const size : {int64_t{1} << 48, (int64_t{1} << 62) + 5, std::numeric_limits<int64_t>::max()}) {
    auto const all = bitspan::bit_span<uint32_t const>::absent(size);
    REQUIRE(s.run(verb::count{}, all) == size);
    REQUIRE(s.run(verb::all{}, all));
    REQUIRE(s.run(verb::equal{}, all, all));
    REQUIRE(s.run(verb::find_last{}, all).value() == size - 1);
    for (int64_t const n : {2, 20}) {
      auto const counts = s.values(std::vector<int64_t>(n));
      std::vector const masks(n, all);
      s.run(verb::count_each{}, s.list(masks), counts.out());
      counts.require_holds(std::vector(n, size));
    }
  }
}

TEST_CASE("more long segments than the device queues", "[huge]") {
  whole_processor s;
  constexpr int64_t size = 1'200'000;
  auto const in = s.input(tabulate(size, [](int64_t i) { return i % 2; }));
  auto const pairs =
      tabulate<bitspan::segment<int64_t>>(9'000, [](int64_t i) { return bitspan::segment<int64_t>{2 * i, size}; });
  auto const counts = s.values(std::vector<int64_t>(pairs.size(), -7));
  s.run(verb::segmented_count{}, in.in(), s.values(pairs).in(), counts.out());
  counts.require_holds(tabulate<int64_t>(length(pairs), [](int64_t i) { return size / 2 - i; }));
}

}  // namespace test
