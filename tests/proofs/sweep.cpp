// SPDX-License-Identifier: Apache-2.0
//
// The sweep, as `SIDE` runs it: `on_device`, `in_kernel` or `on_host`.
#include "claim.hpp"

namespace claims {

/// A loop over the inside takes one turn, whose index may be any, so a claim holds for all the turns of all lanes. The
/// loop over the edges, which counts in `int`, takes none: `cover` and words.cpp are about those.
template <class Access>
struct any_lane {
  using access = Access;
  static int few_words() { return 0; }
  any_lane beside_edges() const { return {}; }

  template <class Index, class F>
  void each(Index n, F const& f) const {
    if (std::is_same_v<Index, int>) return;
    if (int64_t const i = any_value(); i >= 0 && i < n) f(static_cast<Index>(i));
  }
  template <int Batch, class Index, class Load, class Use>
  void each(Index n, Load const& load, Use const& use) const {
    each(n, [&](Index i) { use(i, load(i)); });
  }
};

template <memory_space Space, class Access>
struct any_turn {
  using access = Access;
  static constexpr memory_space space = Space;

  template <class Job>
  int64_t total(int64_t, Job const& job) const {
    return job(any_lane<Access>{});
  }
  template <class Job>
  void run(int64_t, Job const& job) const {
    job(any_lane<Access>{});
  }
};

using on_device = any_turn<memory_space::device, detail::gpu_policy>;
using in_kernel = any_turn<memory_space::any, detail::gpu_policy>;
using on_host = any_turn<memory_space::host, detail::cpu_policy>;
using side = SIDE;

/// The last 4,096 positions are left out, as the end of a range's last tile must be a position too.
inline constexpr int64_t last_end = detail::no_limit - 4096;

template <class Word>
bit_span<Word> any_view(Word* words, int64_t begin, int64_t size) {
  assume(words != nullptr && begin >= 0 && size >= 0 && begin <= last_end - size);
  allow_range(words, begin, begin + size, !std::is_const_v<Word>);
  return {words, begin, begin + size};
}

template <class Cut>
void check_cover(Cut const& cut, uint64_t address, int64_t size, int64_t position, int64_t i, int64_t j) {
  constexpr int edge_bits = 8 * sizeof(side::access::edge_word<word>);
  int64_t const inside_end = cut.inside_begin + cut.inside_size;
  CHECK(cut.edges >= 0 && cut.inside_begin >= 0 && cut.inside_size >= 0 &&
        (cut.inside_size == 0 || inside_end <= size));
  if (position < cut.inside_begin || position >= inside_end) {  // An edge has it.
    int64_t const own = cut.words.tile_of(position) - (position < cut.inside_begin ? 0 : cut.inside_size / edge_bits);
    CHECK(own >= 0 && own < cut.edges && cut.edge(own).begin <= position && position < cut.edge(own).end);
  }
  if (i < 0 || i >= cut.edges) return;
  auto const edge = cut.edge(i);
  CHECK(edge.begin >= 0 && edge.begin < edge.end && edge.end <= size && edge.size() <= edge_bits);
  CHECK((address + edge.begin) % edge_bits + edge.size() <= edge_bits);  // It lies in one aligned word.
  CHECK(edge.end <= cut.inside_begin || edge.begin >= inside_end);
  if (j > i && j < cut.edges) CHECK(cut.edge(j).begin >= edge.end);
}

/// Each position is in the inside or in one edge, and no edge has any other.
extern "C" void cover(uint64_t address, int64_t size, bool counts, int64_t position, int64_t i, int64_t j) {
  using view = bit_span<word const>;
  assume(position >= 0 && position < size && size <= last_end);
  accepted();
  if (counts) {
    using counting = detail::counting<side::access, view>;
    check_cover(detail::cut_for<side, counting, view>(view::absent(size), address), address, size, position, i, j);
  } else {
    check_cover(detail::cut_for<side, side::access, view>(view::absent(size), address), address, size, position, i, j);
  }
}

extern "C" void copy_in_bounds(word const* from, int64_t from_begin, word* to, int64_t to_begin, int64_t size) {
  auto const source = any_view(from, from_begin, size);
  auto const out = any_view(to, to_begin, size);
  accepted();
  detail::write_bits(side{}, source, out);
}

extern "C" void count_in_bounds(word const* words, int64_t begin, int64_t size) {
  auto const bits = any_view(words, begin, size);
  accepted();
  keep(detail::count_bits(side{}, bits));
}

template <class... Units>
void read_where_inner(bit_span<word const> bits, int64_t position) {
  using access = side::access;
  auto const read = [&](auto unit) {
    using Unit = decltype(unit);
    if (!detail::is_inner<Unit, access>(bits, position, detail::width<Unit>)) return;
    detail::each_word([](auto part) { return keep(part), part; }, detail::read_inner<Unit, access>(bits, position));
  };
  (read(Units{}), ...);
}

/// The other loops make a wide load wherever `is_inner` says that it has its halo.
extern "C" void inner_in_bounds(word const* words, int64_t begin, int64_t size, int64_t position) {
  auto const bits = any_view(words, begin, size);
  accepted();
  read_where_inner<uint8_t, std::uint16_t, uint32_t, uint64_t, detail::vector<2>, detail::vector<4>>(bits, position);
}

}  // namespace claims
