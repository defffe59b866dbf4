// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

/// A user's operator that is not symmetric in its inputs.
struct choose {
  template <class Word>
  BITSPAN_HOST_DEVICE Word operator()(Word which, Word yes, Word no) const {
    return static_cast<Word>((which & yes) | (~which & no));
  }
};

/// It neither commutes nor associates.
struct implies {
  BITSPAN_HOST_DEVICE uint32_t operator()(uint32_t a, uint32_t b) const { return ~a | b; }
};

TEST_EVERYWHERE("count and rank", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    REQUIRE(s.run(verb::count{}, in.in()) == ones(in.bits));
    REQUIRE(s.run(verb::count{}, in.in().absent(s.size)) == s.size);
    int64_t const position = s.random.below(s.size + 1);
    REQUIRE(s.run(verb::rank{}, in.in(), position) == ones(part(in.bits, 0, position)));
  });
}

TEST_EVERYWHERE("fill", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const out = s.output(s.size);
    for (bool const value : {false, true}) {
      s.run(verb::fill{}, out.out(), value);
      out.require_holds(model(s.size, value));
    }
  });
}

TEST_EVERYWHERE("copy from any phase to any other", "[sweeps]") {
  for_each_scenario<TestType>(
      [](auto& s) {
        auto const in = s.input();
        auto const out = s.output(s.size);
        s.run(verb::copy{}, in.in(), out.out());
        out.require_holds(in.bits);
      },
      depth::ranges_and_phases);
}

TEST_EVERYWHERE("copy with its count, from an absent mask and in place", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const in = s.input();
    auto const out = s.output(s.size);
    out.require_holds(in.bits, s.run(verb::copy{}, in.in(), out.counted()));
    if constexpr (std::is_same_v<decltype(in.in()), decltype(out.in())>) {
      s.run(verb::copy{}, out.in(), out.out());
      out.require_holds(in.bits);
    }
    out.require_holds(model(s.size, 1), s.run(verb::copy{}, in.in().absent(s.size), out.counted()));
  });
}

TEST_CASE("copy to more bits than a CPU's cache holds", "[sweeps]") {
  whole_processor s;
  constexpr int64_t words = bitspan::detail::streaming_bits / 64 + 11;
  auto const source = s.random.values<uint64_t>(words + 1);
  auto const in = s.values(source);
  for (int const shift : {0, 13}) {
    auto const out = s.values(std::vector<uint64_t>(words));
    s.run(verb::copy{}, bitspan::bit_span{in.in(), shift, shift + 64 * words}, bitspan::bit_span{out.out()});
    out.require_holds(
        tabulate<uint64_t>(words, [&](int64_t i) { return source[i] >> shift | source[i + 1] << 1 << (63 - shift); }));
  }
}

TEST_EVERYWHERE("transform of one and of two inputs, in place too", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const a = s.input();
    auto const out = s.output(s.size);
    auto const both = tabulate(s.size, [&](int64_t i) { return out.bits[i] && !a.bits[i]; });
    out.require_holds(both, s.run(verb::transform{}, out.counted(), bitspan::bit_and_not{}, out.in(), a.in()));
    s.run(verb::transform{}, out.out(), bitspan::bit_not{}, a.in());
    out.require_holds(tabulate(s.size, [&](int64_t i) { return !a.bits[i]; }));
  });
}

TEST_EVERYWHERE("transform with a user's operator on mixed and absent inputs", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const a = s.input();
    auto const b = s.template another<uint64_t>(s.random.bits(s.size));
    auto const c = s.template another<uint8_t>(s.random.bits(s.size));
    auto const out = s.output(s.size);
    bool const absent = s.random.below(4) == 0;
    out.require_holds(
        tabulate(s.size, [&](int64_t i) { return a.bits[i] ? absent || b.bits[i] : c.bits[i] != 0; }),
        s.run(verb::transform{}, out.counted(), choose{}, a.in(), absent ? b.in().absent(s.size) : b.in(), c.in()));
  });
}

TEST_EVERYWHERE("transform of a list", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    std::vector<bitspan::bit_span<typename TestType::in_word const>> list;
    model expected(s.size, 0);
    for (int64_t left = 1 + s.random.below(9); left > 0; --left) {
      auto const in = s.template another<typename TestType::in_word>(s.random.bits(s.size));
      bool const absent = s.random.below(6) == 0;
      list.push_back(absent ? in.in().absent(s.size) : in.in());
      expected = tabulate(s.size, [&](int64_t i) { return expected[i] ^ (absent || in.bits[i]); });
    }
    if (s.size < 5'000) list.insert(list.end(), 2 * s.random.any_scale(100), list.front());  // Each pair cancels.
    auto const out = s.output(s.size);
    out.require_holds(expected, s.run(verb::transform{}, out.counted(), bitspan::bit_xor{}, s.list(list)));
  });
}

TEST_ON_PROCESSORS("a list is folded in order", "[sweeps]") {
  for_each_scenario<TestType>([](auto& s) {
    std::vector<bitspan::bit_span<uint32_t const>> list;
    model expected;
    for (int64_t left = 2 + s.random.below(18); left > 0; --left) {
      auto const in = s.template another<uint32_t>(s.random.bits(s.size));
      expected = list.empty() ? in.bits : tabulate(s.size, [&](int64_t i) { return !expected[i] || in.bits[i]; });
      list.push_back(in.in());
    }
    auto const out = s.output(s.size);
    s.run(verb::transform{}, out.out(), implies{}, s.list(list));
    out.require_holds(expected);
  });
}

}  // namespace test
