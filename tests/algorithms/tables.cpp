// SPDX-License-Identifier: Apache-2.0
#include <functional>

#include "../support/scenarios.hpp"

namespace test {

using bitspan::filtered_column;

/// Columns with what each should come to. Every destination has room for `room` rows.
template <class Scenario>
struct table {
  Scenario& s;
  model keep;
  std::vector<int64_t> kept = positions_of(keep);
  int64_t room = s.random.below(6) == 0 ? s.random.below(length(kept)) : length(kept) + s.random.below(3);
  int64_t fitting = std::min(room, length(kept));
  bool fits = room >= length(kept);
  std::vector<filtered_column> columns{};
  std::vector<int64_t> counts{};
  std::vector<std::function<void()>> checks{};

  template <class Buffer, class Expected>
  void expect(Buffer const& out, Expected const& expected) {
    checks.push_back([=] { out.require_holds(expected); });
  }

  void add_values() {
    int64_t const sizes[] = {1, 2, 4, 8, 16, 3, 12, s.size < 3'000 ? 300 : 5};
    int64_t const bytes = sizes[s.random.below(s.size < 2'000'000 ? 8 : 4)];  // A buffer has 34 MiB at most.
    auto const values = s.random.template values<uint8_t>(s.size * bytes);
    auto expected = s.random.template values<uint8_t>(room * bytes);
    auto const out = s.values(expected);
    for (int64_t i = 0; i < fitting; ++i) std::copy_n(&values[kept[i] * bytes], bytes, &expected[i * bytes]);
    columns.push_back(filtered_column::fixed_width(bytes, s.values(values).in(), out.out()));
    counts.push_back(length(kept));
    expect(out, expected);
  }

  void add_bits() {
    bool const is_absent = s.random.below(4) == 0;
    auto const in =
        s.template another<typename Scenario::in_word>(is_absent ? model(s.size, 1) : s.random.bits(s.size));
    auto const out = s.output(room);
    auto expected = out.bits;
    for (int64_t i = 0; i < fitting; ++i) expected[i] = in.bits[kept[i]];
    columns.push_back(filtered_column::bits(is_absent ? in.in().absent(s.size) : in.in(), out.out()));
    counts.push_back(std::count_if(kept.begin(), kept.end(), [&](int64_t row) { return in.bits[row] != 0; }));
    expect(out, expected);
  }

  /// Of a slice, so they begin anywhere. A few rows are long.
  template <class Offset>
  std::vector<Offset> random_offsets() {
    int64_t const usual = 1 + s.random.any_scale(s.size < 3'000 ? 700 : 12);
    return tabulate<Offset>(s.size + 1, [&, at = int64_t{0}](int64_t) mutable {
      return at += s.random.below(1 + s.size / 3) == 0 ? s.random.any_scale(20'000) : s.random.below(usual);
    });
  }

  /// The elements of the kept rows, with their new offsets if no more than `most` fit.
  template <class Offset>
  auto kept_elements(std::vector<Offset> const& offsets, bool may_cut) {
    std::vector<int64_t> elements;
    std::vector<Offset> ends{0};
    for (int64_t const row : kept) {
      for (int64_t i = offsets[row]; i < offsets[row + 1]; ++i) elements.push_back(i);
      ends.push_back(static_cast<Offset>(elements.size()));
    }
    counts.push_back(length(elements));
    if (may_cut && s.random.below(12) == 0) elements.resize(s.random.below(length(elements)));
    fits &= length(elements) == counts.back();
    for (Offset& end : ends) end = std::min(end, static_cast<Offset>(elements.size()));
    ends.resize(room + 1, -7);
    auto const out = s.values(std::vector<Offset>(room + 1, -7));
    expect(out, ends);
    return std::pair{elements, out.out()};
  }

  template <class Offset>
  void add_strings() {
    auto const offsets = random_offsets<Offset>();
    auto const chars = s.random.template values<char>(offsets.back() + s.random.below(3));
    auto const both = kept_elements(offsets, true);
    auto const out = s.values(std::vector<char>(both.first.size()));
    columns.push_back(filtered_column::strings(s.values(offsets).in(), s.values(chars).in(), both.second, out.out()));
    expect(out, tabulate<char>(length(both.first), [&](int64_t i) { return chars[both.first[i]]; }));
  }

  template <class Offset>
  void add_lists() {
    auto const offsets = random_offsets<Offset>();
    auto const child = s.output(offsets.back() + s.random.below(70));
    auto const both = kept_elements(offsets, false);
    model expected(child.bits.size());
    for (int64_t const i : both.first) expected[i] = 1;
    columns.push_back(filtered_column::lists(s.values(offsets).in(), child.out(), both.second));
    expect(child, expected);
  }

  template <class Mask>
  void require_filtered_by(Mask mask) {
    for (int64_t n = s.random.below(5); n > 0; --n) {
      constexpr void (table::* adders[])() = {
          &table::add_values,         &table::add_values,           &table::add_bits,
          &table::add_bits,           &table::add_strings<int32_t>, &table::add_strings<int64_t>,
          &table::add_lists<int32_t>, &table::add_lists<int64_t>};
      (this->*adders[s.random.below(8)])();
    }
    auto const list = s.list(columns);
    auto const sizes = s.values(std::vector<int64_t>(columns.size(), -7));
    if (s.random.below(3) == 0) {
      REQUIRE(s.run(verb::compacted_sizes{}, mask, list, sizes.out()) == length(kept));
      sizes.require_holds(counts);
    }
    run_with_room(s, length(kept), fits || columns.empty() ? length(kept) : -1, verb::compact_each{}, mask, list,
                  sizes.out());
    sizes.require_holds(counts);
    for (auto const& check : checks) check();
  }
};

TEMPLATE_LIST_TEST_CASE("compact_each on columns of every kind", "[tables]", each_processor) {
  int turn = 0;
  for_each_scenario<TestType>([&](auto& s) {
    if (TestType::side_type::is_exhaustive && s.size <= 130 && turn++ % 11 != 0) return;
    auto const keep = s.input();
    table<TestType>{s, keep.bits}.require_filtered_by(keep.in());
  });
}

TEST_ON_PROCESSORS("compact_each by an expression", "[tables]") {
  TestType s;
  for (int turn = 0; turn < turns(60); ++turn) {
    s.size = s.random.any_scale(20'000);
    auto const valid = s.input();
    auto const ages = s.random.template values<uint8_t>(s.size);
    table<TestType>{s, tabulate(s.size, [&](int64_t i) { return valid.bits[i] != 0 && ages[i] < 200; })}
        .require_filtered_by(valid.in() & bitspan::where(s.values(ages).in(), bitspan::in_range{0, 200}));
  }
}

TEST_ON_PROCESSORS("compact_each on more columns than a kernel's argument holds", "[tables]") {
  TestType s;
  for (int turn = 0; turn < turns(12); ++turn) {
    s.size = s.random.any_scale(50'000);
    int64_t const columns = 28 + s.random.below(50);
    auto const keep = s.input();
    auto const kept = positions_of(keep.bits);
    auto const values = s.random.template values<int16_t>(columns * s.size);
    auto const from = s.values(values).in();
    auto const out = s.values(std::vector<int16_t>(columns * kept.size()));
    auto const list = tabulate<filtered_column>(columns, [&](int64_t i) {
      return filtered_column::values(from.subspan(i * s.size, s.size), out.out().subspan(i * kept.size(), kept.size()));
    });
    REQUIRE(s.run(verb::compact_each{}, keep.in(), s.list(list)) == length(kept));
    out.require_holds(tabulate<int16_t>(
        columns * length(kept), [&](int64_t i) { return values[i / length(kept) * s.size + kept[i % length(kept)]]; }));
  }
}

TEST_ON_PROCESSORS("offsets that go back and forth stay inside their views", "[tables]") {
  TestType s;
  for (int turn = 0; turn < turns(100); ++turn) {
    s.size = s.random.any_scale(5'000);
    s.where = static_cast<layout>(turn % 2);
    auto const keep = s.input();
    auto const offsets = s.values(tabulate<int64_t>(s.size + 1, [&](int64_t) {
      return s.random.below(9) == 0 ? static_cast<int64_t>(s.random.word()) : s.random.below(1'100) - 50;
    }));
    auto const new_offsets = s.values(std::vector<int64_t>(2 * s.size + 2));
    auto const chars = s.values(std::vector<char>(1'000, 'a'));
    std::vector const columns{
        filtered_column::strings(offsets.in(), chars.in(), new_offsets.out().first(s.size + 1),
                                 s.values(std::vector<char>(1'000)).out()),
        filtered_column::lists(offsets.in(), s.output(1'000).out(), new_offsets.out().last(s.size + 1))};
    auto const sizes = s.values(std::vector<int64_t>(2));
    REQUIRE(s.run(verb::compacted_sizes{}, keep.in(), s.list(columns), sizes.out()) == ones(keep.bits));
    try {
      s.run(verb::compact_each{}, keep.in(), s.list(columns));
    } catch (std::invalid_argument const& error) {
      REQUIRE(std::string{error.what()}.find("too little room") != std::string::npos);
    }
    chars.require_holds(std::vector<char>(1'000, 'a'));
  }
}

}  // namespace test
