// SPDX-License-Identifier: Apache-2.0
#include "../support/scenarios.hpp"

namespace test {

/// Tall, wide or square, with no padding, a little, or rows that begin with a word.
struct shape {
  int64_t rows;
  int64_t columns;
  int64_t pitch;

  template <class Scenario>
  static shape of(Scenario& s) {
    int64_t const side = s.random.any_scale(s.size + 2);
    int64_t const other = s.size / std::max<int64_t>(side, 1);
    return s.random.below(2) == 0 ? padded(s, side, other) : padded(s, other, side);
  }
  template <class Scenario>
  static shape padded(Scenario& s, int64_t rows, int64_t columns) {
    int64_t const pitches[] = {columns, columns + s.random.below(9), rows < 9'000 ? (columns + 63) / 64 * 64 : columns};
    return {rows, columns, pitches[s.random.below(3)]};
  }

  int64_t size() const { return rows == 0 || columns == 0 ? 0 : (rows - 1) * pitch + columns; }
  int64_t at(int64_t row, int64_t column) const { return row * pitch + column; }
  template <class Word>
  auto view(bitspan::bit_span<Word> bits) const {
    return bitspan::bit_matrix{bits, rows, columns, pitch};
  }
  template <class Word>
  auto list(bitspan::bit_span<Word> bits) const {
    return tabulate<bitspan::bit_span<Word>>(rows, [&](int64_t row) { return view(bits)[row]; });
  }
  /// `cells` with `f(row, column)` in each cell, and its padding as it is.
  template <class F>
  model with(model cells, F const& f) const {
    for (int64_t i = 0; i < rows * columns; ++i) cells[at(i / columns, i % columns)] = f(i / columns, i % columns);
    return cells;
  }
};

TEST_EVERYWHERE("transpose a matrix", "[matrices]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const from = shape::of(s);
    auto const to = shape::padded(s, from.columns, from.rows);
    auto const in = s.input(s.random.bits(from.size()));
    auto const out = s.output(to.size());
    s.run(verb::transpose{}, from.view(in.in()), to.view(out.out()));
    out.require_holds(to.with(out.bits, [&](int64_t row, int64_t column) { return in.bits[from.at(column, row)]; }));
  });
}

TEST_ON_PROCESSORS("transpose a list of masks to rows, and back", "[matrices]") {
  for_each_scenario<TestType>([](auto& s) {
    int64_t const masks = s.random.any_scale(300);
    auto const from = shape::padded(s, masks, s.size / (masks + 1));
    auto const to = shape::padded(s, from.columns, from.rows);
    auto const in = s.input(s.random.bits(from.size()));
    auto sources = from.list(in.in());
    for (size_t i = 2; i < sources.size(); i += 7) sources[i] = in.in().absent(from.columns);
    auto const bit = [&](int64_t mask, int64_t i) { return mask % 7 == 2 || in.bits[from.at(mask, i)] != 0; };
    auto const rows = s.output(to.size());
    s.run(verb::transpose{}, s.list(sources), to.view(rows.out()));
    rows.require_holds(to.with(rows.bits, [&](int64_t row, int64_t mask) { return bit(mask, row); }));
    auto const again = s.output(from.size());
    s.run(verb::transpose{}, to.view(rows.in()), s.list(from.list(again.out())));
    again.require_holds(from.with(again.bits, bit));
  });
}

TEST_ON_EACH_EXECUTOR("the rows of a matrix are a list", "[matrices]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const from = shape::of(s);
    auto const to = shape::padded(s, from.rows, from.columns);
    auto const in = s.input(s.random.bits(from.size()));
    auto const counts = s.values(std::vector<int32_t>(from.rows, -7));
    s.run(verb::count_each{}, from.view(in.in()), counts.out());
    counts.require_holds(tabulate<int32_t>(from.rows, [&](int64_t row) {
      return from.columns == 0 ? 0 : ones(part(in.bits, from.at(row, 0), from.at(row, from.columns)));
    }));
    auto const out = s.output(to.size());
    s.run(verb::copy_each{}, from.view(in.in()), to.view(out.out()));
    out.require_holds(to.with(out.bits, [&](int64_t row, int64_t column) { return in.bits[from.at(row, column)]; }));
    s.run(verb::fill_each{}, to.view(out.out()), s.size % 2 == 0);
    out.require_holds(to.with(out.bits, [&](int64_t, int64_t) { return s.size % 2 == 0; }));
  });
}

TEST_EVERYWHERE("pack and unpack by row", "[matrices]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const bools = shape::of(s);
    auto const bits = shape::padded(s, bools.rows, bools.columns);
    auto const bytes = tabulate(bools.size(), [&](int64_t) { return s.random.below(2) * s.random.below(256); });
    auto const cell = [&](int64_t row, int64_t column) { return bytes[bools.at(row, column)] != 0; };
    auto const memory = s.values(bytes);
    bitspan::span_2d const matrix{memory.out(), bools.rows, bools.columns, bools.pitch};
    auto const out = s.output(bits.size());
    s.run(verb::pack{}, matrix, bits.view(out.out()));
    out.require_holds(bits.with(out.bits, cell));
    s.run(verb::unpack{}, bits.view(out.in()), matrix);
    memory.require_holds(bools.with(bytes, cell));
  });
}

TEST_ON_EACH_EXECUTOR("to_csr", "[matrices]") {
  for_each_scenario<TestType>([](auto& s) {
    auto const from = shape::of(s);
    auto const in = s.input(s.random.bits(from.size()));
    std::vector<int64_t> offsets{0};
    std::vector<int32_t> columns;
    for (int64_t row = 0; row < from.rows; ++row) {
      for (int32_t column = 0; column < from.columns; ++column) {
        if (in.bits[from.at(row, column)] != 0) columns.push_back(column);
      }
      offsets.push_back(length(columns));
    }
    int64_t const wanted = length(columns);
    int64_t const room = s.random.below(5) == 0 ? s.random.below(wanted) : wanted + s.random.below(3);
    columns.resize(room, -7);
    for (int64_t& offset : offsets) offset = std::min(offset, room);
    auto const out_offsets = s.values(std::vector<int64_t>(offsets.size(), -7));
    auto const out_columns = s.values(std::vector<int32_t>(room, -7));
    run_with_room(s, wanted, room, verb::to_csr{}, from.view(in.in()), out_offsets.out(), out_columns.out());
    out_offsets.require_holds(offsets);
    out_columns.require_holds(columns);
  });
}

}  // namespace test
