// SPDX-License-Identifier: Apache-2.0
//
// Inputs that broke other projects, each named after its public report.
#include "../support/scenarios.hpp"

namespace test {

using bitspan::bit_span;
using bitspan::counted;
using bytes = std::vector<uint8_t>;
using words = std::vector<uint32_t>;

TEST_CASE_METHOD(whole_processor, "reads stay within the words of the range", "[known_faults]") {
  auto const out = values(words{0});
  SECTION("cuDF 9842") {
    run(verb::copy{}, bit_span{values(words{0xFFFFFFE0}).in(), 5, 32}, bit_span{out.out(), 0, 27});
    out.require_holds({0x07FFFFFF});
  }
  SECTION("Arrow 50762") {
    run(verb::copy{}, bit_span{values(bytes{0x03}).in(), 1, 2}, bit_span{out.out(), 0, 1});
    out.require_holds({1});
  }
  SECTION("Vortex 9926") {
    where = layout::guard_before;
    REQUIRE(run(verb::count{}, bit_span{values(bytes{0xFF, 0x0F, 0xF0}).in().subspan(1), 0, 16}) == 8);
  }
  SECTION("Arrow 1137") { REQUIRE(run(verb::count{}, bit_span<uint8_t const>{nullptr, 0, 0}) == 0); }
  SECTION("cuDF 23689 and 18553") {
    auto const bits = bit_span{values(words{3}).in(), 0, 2};
    auto const counts = values(std::vector{-1, -1});
    run(verb::segmented_count{}, bits, values(std::vector{0, 2, 2}).in(), counts.out());
    run(verb::segmented_count{}, bits, bitspan::span<int const>{}, bitspan::span<int>{});
    counts.require_holds({2, 0});
  }
}

TEST_CASE_METHOD(whole_processor, "offsets reach every operand", "[known_faults]") {
  auto const out = values(words{0, 0});
  SECTION("cuDF 5522") {
    auto const bits = bit_span{values(words{0xFFFFFFFF, 0x3}).in(), 0, 37}.slice(19, 37);
    run(verb::copy{}, bits, bit_span{out.out(), 0, 18});
    out.require_holds({0x7FFF, 0});
  }
  SECTION("cuDF 8738") { REQUIRE(run(verb::count{}, bit_span{values(bytes{0xF0}).in()}.slice(4, 8).slice(0, 2)) == 2); }
  SECTION("arrow-rs 10697") {
    run(verb::transform{}, bit_span{out.out(), 0, 4}, bitspan::bit_and_not{},
        bit_span{values(words{0b11110}).in(), 1, 5}, bit_span{values(words{0b0101000}).in(), 3, 7});
    out.require_holds({0b1010, 0});
  }
  SECTION("Velox 3255") {
    auto const found = values(std::vector<int32_t>(64));
    REQUIRE(run(verb::to_indices{}, bit_span{values(words(4, ~0U)).in(), 64, 128}, found.out()) == 64);
    found.require_holds(tabulate<int32_t>(64, [](int64_t i) { return i; }));
  }
  SECTION("spark-rapids-jni 3190") {
    run(verb::copy{}, bit_span{values(words{0xFFF}).in(), 0, 12}, bit_span{out.out(), 22, 34});
    out.require_holds({0xFFC00000, 0x3});
  }
}

TEST_CASE_METHOD(whole_processor, "edges and absent masks", "[known_faults]") {
  auto const out = values(words{0, 0});
  auto const full = bit_span{values(words(257, ~0U)).in()};
  SECTION("arrow-rs 10444") {
    auto const both = values(bytes{0xFF, 0xFF});
    auto const bit = bit_span{both.out(), 1, 2};
    run(verb::transform{}, bit, bitspan::bit_and{}, bit, bit_span{out.in(), 0, 1});
    both.require_holds({0xFD, 0xFF});
  }
  SECTION("cuDF 19329") {
    REQUIRE(run(verb::transform{}, counted(bit_span{out.out(), 0, 32}), bitspan::bit_and{}, full.slice(0, 32),
                full.slice(32, 64)) == 32);
    out.require_holds({~0U, 0});
  }
  SECTION("cuDF 13479") {
    auto const in = full.slice(0, 8193);
    auto const result = counted(bit_span{values(words(257, ~0U)).out(), 0, 8193});
    for (int i = 0; i < 20; ++i) REQUIRE(run(verb::transform{}, result, bitspan::bit_and{}, in, in) == 8193);
  }
  SECTION("cuDF 13590") {
    run(verb::transform{}, bit_span{out.out(), 0, 2}, bitspan::bit_or{}, bit_span{values(words{1}).in(), 0, 2},
        full.absent(2));
    out.require_holds({3, 0});
  }
  SECTION("spark-rapids-jni 3843") {
    std::vector const pieces{full.absent(3), bit_span{values(words{1}).in(), 0, 2}};
    run(verb::concatenate{}, list(pieces), bit_span{out.out(), 0, 5});
    out.require_holds({0x0F, 0});
  }
  SECTION("cuDF 19349") {
    std::vector const ranges{bit_span{out.out(), 0, 10}, bit_span{out.out(), 10, 20}};
    run(verb::fill_each{}, list(ranges), true);
    out.require_holds({0xFFFFF, 0});
  }
  SECTION("cuDF 11517 and 14201") {
    run(verb::gather{}, full, values(std::vector<int32_t>(33)).in(), bit_span{out.out(), 0, 33});
    out.require_holds({~0U, 1});
  }
  SECTION("cuDF 1056") {
    auto const result = values(words{~0U});
    run(verb::gather{}, bit_span{values(words{1}).in(), 0, 2}, values(std::vector{1, 0}).in(),
        bit_span{result.out(), 0, 2});
    result.require_holds({~1U});
  }
  SECTION("cuDF 2141") {
    words keep(257);
    keep.front() = 0x3FFFFFFF;
    keep.back() = 0x1F;
    REQUIRE(run(verb::compact{}, bit_span{values(keep).in()}, full, bit_span{out.out(), 0, 35}) == 35);
    out.require_holds({~0U, 0x7});
  }
}

}  // namespace test
