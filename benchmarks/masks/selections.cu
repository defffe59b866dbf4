// SPDX-License-Identifier: Apache-2.0
//
// Calls that pair the bits of a mask with values.
#include "data.cuh"

namespace bench {

int64_t wrong_ranks(bitspan::rank_index<uint32_t> const& index, span<int32_t> positions) {
  return tally(positions.ssize(), [=] __device__(int64_t i) {
    return index.rank(positions[i]) != i || index.select(i).value() != positions[i];
  });
}

void gathering(harness const& timer, masks const& in, std::string const& order, span<int32_t> map) {
  bitspan::device const gpu{timer.stream()};
  int64_t const n = map.ssize();
  masks const destination{n, 1, 1};
  auto const out = destination.view(0, 0);
  array<int64_t> const count{1};
  auto const gathered = [map, bits = in.view(0)] __device__(int64_t i) { return bit(bits, map[i]); };
  timer.run(n, {"gather_" + order, 4 * n + n / 8, n / 8,
                [&](int turn) { bitspan::gather(gpu.async(count.view().data()), in.view(turn), map, counted(out)); },
                [&] { return wrong_bits(out, gathered); },
                [&](int turn) { baseline::gather(gpu.stream(), in.plain(turn), map.data(), out.words(), n); }});
  if (order != "reversed") return;
  timer.run(
      n, {"scatter_reversed", 4 * n + n / 8, n / 8, [&](int turn) { bitspan::scatter(gpu, in.view(turn), map, out); },
          [&] { return wrong_bits(out, gathered); }});
}

void selecting(harness const& timer, masks const& in, std::string const& density, span<int32_t> values) {
  bitspan::device const gpu{timer.stream()};
  int64_t const n = values.ssize();
  auto const first = in.view(0);
  array<int32_t> const positions{ones(first)};
  array<int32_t> const results{n};
  auto const at = positions.view();
  auto const out = results.view();
  int64_t const kept = at.ssize();
  bitspan::to_indices(gpu, first, at);
  if (wrong_indices(first, at) != 0) throw std::runtime_error{"to_indices has wrong results"};
  int64_t const sectors = std::min(4 * n, 32 * kept);  // Memory moves 32 bytes at a time.
  int64_t count = 0;

  timer.run(n, {"indices_" + density, n / 8, 4 * kept,
                [&](int turn) { return count = bitspan::to_indices(gpu, in.view(turn), out); },
                [&] { return wrong_indices(first, out.first(count)); },
                [&](int turn) { return baseline::indices(gpu.stream(), in.plain(turn), out.data(), n); }});
  auto const not_kept = [=] __device__(int64_t i) { return out[i] != values[at[i]]; };
  timer.run(n,
            {"compact_int32_" + density, n / 8 + sectors, 4 * kept,
             [&](int turn) { return count = bitspan::compact(gpu, in.view(turn), values, out); },
             [&] { return (count != kept) + tally(kept, not_kept); },
             [&](int turn) { return baseline::compact(gpu.stream(), in.plain(turn), values.data(), out.data(), n); }});
  auto const not_expanded = [=]
      __device__(int64_t i) { return (i < kept && out[at[i]] != values[i]) || (!bit(first, i) && out[i] != 0); };
  timer.run(n, {"expand_int32_" + density, n / 8 + 4 * kept, 4 * n,
                [&](int turn) { return bitspan::expand(gpu, in.view(turn), values, out); },
                [&] { return tally(n, not_expanded); }});
  auto const not_filled = [=] __device__(int64_t i) { return !bit(first, i) && out[i] != -1; };
  timer.run(n, {"fill_where_clear_" + density, n / 8 + sectors, 4 * n,  // A partly written sector is read too.
                [&](int turn) { bitspan::fill_where_clear(gpu, in.view(turn), out, -1); },
                [&] { return tally(n, not_filled); }});

  masks const others{n};
  masks const destination{n, 1, 1};
  auto const from = others.view(0, 7);
  auto const to = destination.view(0, 0);
  auto const compacted = [=] __device__(int64_t i) { return i < kept && bit(from, at[i]); };
  timer.run(n, {"compact_bits_" + density, n / 4, n / 8,
                [&](int turn) { return bitspan::compact(gpu, in.view(turn), others.view(turn, 7), to); },
                [&] { return wrong_bits(to, compacted); }});
  auto const put_back = [=] __device__(int64_t i) { return bit(to, at[i]); };
  timer.run(n, {"expand_bits_" + density, n / 8 + kept / 8, n / 8,
                [&](int turn) { return bitspan::expand(gpu, in.view(turn), others.view(turn, 7), to); },
                [&] { return wrong_bits(from.slice(0, kept), put_back) + (ones(to) != ones(from.slice(0, kept))); }});

  array<uint64_t> const storage{bitspan::rank_index_words(n)};
  auto index = bitspan::build_rank_index(gpu, first, storage.view());
  timer.run(n, {"rank_index_" + density, n / 8, 8 * storage.view().ssize(),
                [&](int turn) { index = bitspan::build_rank_index(gpu, in.view(turn), storage.view()); },
                [&] { return wrong_ranks(index, at); }});
}

void selections(harness const& timer, int64_t n) {
  masks const dense{n};
  if (timer.wants("gather") || timer.wants("scatter")) {
    gathering(timer, dense, "reversed", tabulate<int32_t>(n, [=] __device__(int64_t i) { return n - 1 - i; }).view());
    gathering(timer, dense, "random", tabulate<int32_t>(n, [=] __device__(int64_t i) { return hash(i) % n; }).view());
  }
  auto const values = random_values(n);
  selecting(timer, dense, "dense", values.view());
  selecting(timer, masks{n, 6}, "sparse", values.view());
}

}  // namespace bench
