// SPDX-License-Identifier: Apache-2.0
//
// Many widths, densities and segment lengths at one size. The ceiling counts only the 32-byte sectors that a call must
// touch, and the last line gives the calls' share of it.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "data.cuh"

namespace bench {
namespace {

constexpr int64_t n = 400'000'000;

struct shares {
  harness const& timer;
  std::vector<double> all{};

  void run(job work) {
    work.name = "shape_" + work.name;
    if (double const share = timer.run(n, work); share != 0) all.push_back(share);
  }
};

template <class Word, int Count>
struct alignas(Count == 3 ? sizeof(Word) : Count * sizeof(Word)) several {
  Word words[Count];
};

/// A mask with one bit in `1 / density` set, or if that is 0, with runs of about 100,000 bits.
struct selection {
  std::string name;
  masks in{n, masks::all_clear};
  bit_span<uint32_t> first = in.view(0);
  int64_t kept = 0;
  array<int32_t> positions{n};

  selection(bitspan::device const& gpu, std::string label, double density) : name{std::move(label)} {
    write(density);
    kept = bitspan::to_indices(gpu, first, positions.view());
    if (wrong_indices(first, at()) != 0) throw std::runtime_error{"to_indices has wrong results"};
  }

  /// Every turn gets the same bits, so that one destination fits them all.
  void write(double density) const {
    auto const below = static_cast<uint64_t>(density * 0x1p53);
    for (int turn = 0; turn < turns; ++turn) {
      tally(n / 32 + 1, [below, words = in.words(turn)] __device__(int64_t i) {
        uint32_t word = 0;
        for (int64_t k = 32 * i; k < 32 * i + 32; ++k)
          word |= uint32_t{below == 0 ? hash(k / 50'021) % 2 == 0 : hash(k) >> 11 < below} << k % 32;
        return words[i] = word, 0;
      });
    }
  }

  span<int32_t> at() const { return positions.view().first(kept); }

  /// The bytes of the sectors that hold a selected value of this many bits.
  int64_t sector_bytes(int64_t bits) const {
    return 32 * tally(kept, [bits, at = at()] __device__(int64_t i) {
             auto const last_sector = [&](int64_t k) { return ((at[k] + int64_t{1}) * bits - 1) / 256; };
             return last_sector(i) - max(at[i] * bits / 256 - 1, i == 0 ? int64_t{-1} : last_sector(i - 1));
           });
  }
};

template <class T>
__device__ bool differ(T const& a, T const& b) {
  bool any = false;
  for (size_t i = 0; i < sizeof(T); ++i)
    any |= reinterpret_cast<char const*>(&a)[i] != reinterpret_cast<char const*>(&b)[i];
  return any;
}

template <class T>
void move_values(shares& cases, selection const& mask, span<uint64_t> noise, span<uint64_t> room) {
  bitspan::device const gpu{cases.timer.stream()};
  constexpr int64_t size = sizeof(T);
  span const values{reinterpret_cast<T*>(noise.data()), n};
  span const out{reinterpret_cast<T*>(room.data()), n};
  auto const at = mask.at();
  auto const first = mask.first;
  int64_t const kept = mask.kept;
  std::string const suffix = std::to_string(size) + "B_" + mask.name;
  auto const not_kept = [=] __device__(int64_t i) { return differ(out[i], values[at[i]]); };
  cases.run({"compact_" + suffix, n / 8 + mask.sector_bytes(8 * size), size * kept,
             [&](int turn) { return bitspan::compact(gpu, mask.in.view(turn), values, out); },
             [&] { return tally(kept, not_kept); }});
  auto const not_expanded = [=] __device__(int64_t i) {
    return (i < kept && differ(out[at[i]], values[i])) || (!bit(first, i) && differ(out[i], T{}));
  };
  cases.run({"expand_" + suffix, n / 8 + size * kept, size * n,
             [&](int turn) { return bitspan::expand(gpu, mask.in.view(turn), values, out); },
             [&] { return tally(n, not_expanded); }});
}

void move_bits(shares& cases, selection const& mask, masks const& others, span<uint64_t> room) {
  bitspan::device const gpu{cases.timer.stream()};
  auto const at = mask.at();
  auto const first = mask.first;
  int64_t const kept = mask.kept;
  auto const from = others.view(0, 0);
  bit_span const to{reinterpret_cast<uint32_t*>(room.data()), 0, n};
  auto const compacted = [=] __device__(int64_t i) { return bit(from, at[i]); };
  cases.run(
      {"compact_bits_" + mask.name, n / 8 + mask.sector_bytes(1), kept / 8,
       [&](int turn) { return bitspan::compact(gpu, mask.in.view(turn), others.view(turn, 0), to.slice(0, kept)); },
       [&] { return wrong_bits(to.slice(0, kept), compacted); }});
  auto const put_back = [=] __device__(int64_t i) { return bit(to, at[i]); };
  cases.run({"expand_bits_" + mask.name, n / 8 + kept / 8, n / 8,
             [&](int turn) { return bitspan::expand(gpu, mask.in.view(turn), others.view(turn, 0), to); },
             [&] { return wrong_bits(from.slice(0, kept), put_back) + (ones(to) != ones(from.slice(0, kept))); }});

  span const indices{reinterpret_cast<int32_t*>(room.data()), kept};
  cases.run({"to_indices_" + mask.name, n / 8, 4 * kept,
             [&](int turn) { return bitspan::to_indices(gpu, mask.in.view(turn), indices); },
             [&] { return wrong_indices(first, indices); }});
  auto const same = [=] __device__(int64_t i) { return bit(first, i); };
  cases.run({"from_indices_" + mask.name, 4 * kept, n / 8, [&](int) { bitspan::from_indices(gpu, at, to); },
             [&] { return wrong_bits(to, same); }});
}

void by_segments(shares& cases, masks const& in, int64_t length, span<uint64_t> room) {
  bitspan::device const gpu{cases.timer.stream()};
  int64_t const segments = n / length;
  auto const all = ragged_offsets(n, segments);
  auto const offsets = all.view();
  auto const first = in.view(0);
  std::string const suffix = std::to_string(length);
  span const counts{reinterpret_cast<int32_t*>(room.data()), segments};
  span const flags{reinterpret_cast<bool*>(room.last(n / 8).data()), segments};
  cases.run({"segmented_count_" + suffix, n / 8 + 4 * segments, 4 * segments,
             [&](int turn) { bitspan::segmented_count(gpu, in.view(turn), offsets, counts); },
             [&] { return wrong_counts(first, offsets, counts); }});
  auto const wrong_flag = [=] __device__(int64_t i) {
    bool any = false;
    for (int64_t k = offsets[i]; k < offsets[i + 1] && !any; ++k) any = bit(first, k);
    return any != flags[i];
  };
  cases.run({"segmented_any_" + suffix, n / 8 + 4 * segments, segments,
             [&](int turn) { bitspan::segmented_any(gpu, in.view(turn), offsets, flags); },
             [&] { return tally(segments, wrong_flag); }});
  bit_span const to{reinterpret_cast<uint32_t*>(room.data()), 0, n};
  auto const inherited = [=] __device__(int64_t i) { return bit(first, bitspan::find_segment(offsets, i).value()); };
  cases.run({"spread_" + suffix, 4 * segments + segments / 8, n / 8,
             [&](int turn) { bitspan::spread(gpu, in.view(turn).slice(0, segments), offsets, to); },
             [&] { return wrong_bits(to, inherited); }});
}

void from_bytes(shares& cases, span<uint64_t> noise, span<uint64_t> room) {
  bitspan::device const gpu{cases.timer.stream()};
  span const bytes{reinterpret_cast<int8_t*>(noise.data()), n};
  bit_span const to{reinterpret_cast<uint32_t*>(room.data()), 0, n};
  auto const positive = [=] __device__(int64_t i) { return bytes[i] > 0; };
  cases.run({"pack_if_1B", n, n / 8, [&](int) { bitspan::pack_if(gpu, to, positive); },
             [&] { return wrong_bits(to, positive); }});
}

/// Queries at random places. The baseline reads one bit at each.
void queries(harness const& timer, selection const& mask, span<uint64_t> room) {
  constexpr int64_t asked = 1 << 24;
  bitspan::device const gpu{timer.stream()};
  array<uint64_t> const storage{bitspan::rank_index_words(n)};
  auto const index = bitspan::build_rank_index(gpu, mask.first, storage.view());
  span const out{reinterpret_cast<int32_t*>(room.data()), asked};
  auto const at = mask.at();
  auto const bits = mask.first;
  auto const below = [] __host__ __device__(int64_t i, int64_t limit) {
    return static_cast<int64_t>((hash(i) >> 32) * static_cast<uint64_t>(limit) >> 32);
  };
  auto const probe = [=] __device__(int64_t i) { out[i] = bits[below(i, n)]; };
  auto const rank = [=] __device__(int64_t i) { out[i] = static_cast<int32_t>(index.rank(below(i, n))); };
  auto const select = [=]
      __device__(int64_t i) { out[i] = static_cast<int32_t>(index.select(below(i, at.ssize())).value_or(-1)); };
  auto const wrong_rank = [=]
      __device__(int64_t i) { return out[i] != bitspan::lower_bound(at, below(i, n)).value_or(at.ssize()); };
  auto const wrong_select = [=] __device__(int64_t i) { return out[i] != at[below(i, at.ssize())]; };
  timer.run(n, {"shape_query_rank_" + mask.name, 32 * asked, 4 * asked, [&](int) { gpu.for_each(asked, rank); },
                [&] { return tally(asked, wrong_rank); }, [&](int) { gpu.for_each(asked, probe); }});
  timer.run(n, {"shape_query_select_" + mask.name, 32 * asked, 4 * asked, [&](int) { gpu.for_each(asked, select); },
                [&] { return tally(asked, wrong_select); }, [&](int) { gpu.for_each(asked, probe); }});
}

}  // namespace

void shapes(harness const& timer) {
  bitspan::device const gpu{timer.stream()};
  shares cases{timer};
  auto const noise = masks::random_words(2 * n, 1);
  array<uint64_t> const room{2 * n};
  masks const others{n};
  std::pair<char const*, double> const densities[] = {{"0.1%", 0.001}, {"1%", 0.01},     {"10%", 0.1}, {"50%", 0.5},
                                                      {"90%", 0.9},    {"99.9%", 0.999}, {"runs", 0}};
  for (auto const& [name, density] : densities) {
    selection const mask{gpu, name, density};
    move_values<uint8_t>(cases, mask, noise.view(), room.view());
    move_values<uint16_t>(cases, mask, noise.view(), room.view());
    move_values<uint32_t>(cases, mask, noise.view(), room.view());
    move_values<uint64_t>(cases, mask, noise.view(), room.view());
    move_values<several<uint32_t, 3>>(cases, mask, noise.view(), room.view());
    move_values<several<uint64_t, 2>>(cases, mask, noise.view(), room.view());
    move_bits(cases, mask, others, room.view());
    if (density == 0.01 || density == 0.5) queries(timer, mask, room.view());
  }
  for (int64_t const length : {4, 16, 100, 500, 3'000}) by_segments(cases, others, length, room.view());
  from_bytes(cases, noise.view(), room.view());

  if (cases.all.empty()) return;
  double logs = 0;
  for (double const share : cases.all) logs += std::log(share);
  std::fprintf(stderr, "%zu shapes reach %.0f%% of their ceilings in geometric mean, and at least %.0f%%.\n",
               cases.all.size(), 100 * std::exp(logs / static_cast<double>(cases.all.size())),
               100 * std::ranges::min(cases.all));
}

}  // namespace bench
