// SPDX-License-Identifier: Apache-2.0
//
// Small calls in a replayed graph, where the time is the kernel's latency and not the host's launch.
#include "data.cuh"

namespace bench {

void graphs(harness const& timer) {
  constexpr int64_t n = 100'000;
  array<int64_t> const result{1};
  auto const gpu = bitspan::device{timer.stream()}.async(result.view().data());
  masks const in{n};
  masks const others{n};
  masks const destination{n, 1, 1};
  auto const random = random_values(n);
  array<int32_t> const positions{n};
  array<int32_t> const results{n};
  auto const first = in.view(0);
  auto const values = random.view();
  auto const at = positions.view();
  auto const out = results.view();
  auto const from = others.view(0, 7);
  auto const to = destination.view(0, 0);
  int64_t const kept = ones(first);
  bitspan::to_indices(gpu, first, at);

  auto const run = [&](char const* name, call const& ours, std::function<int64_t()> const& errors) {
    timer.run(n, {name, n / 8, 0, ours, errors, {}, true});
  };
  run(
      "graph_indices", [&](int turn) { bitspan::to_indices(gpu, in.view(turn), at); },
      [&] { return wrong_indices(first, at.first(kept)); });
  auto const not_kept = [=] __device__(int64_t i) { return out[i] != values[at[i]]; };
  run(
      "graph_compact", [&](int turn) { bitspan::compact(gpu, in.view(turn), values, out); },
      [&] { return tally(kept, not_kept); });
  auto const compacted = [=] __device__(int64_t i) { return i < kept && bit(from, at[i]); };
  run(
      "graph_compact_bits", [&](int turn) { bitspan::compact(gpu, in.view(turn), others.view(turn, 7), to); },
      [&] { return wrong_bits(to, compacted); });
  auto const not_filled = [=] __device__(int64_t i) { return !bit(first, i) && out[i] != -1; };
  run(
      "graph_fill_where_clear", [&](int turn) { bitspan::fill_where_clear(gpu, in.view(turn), out, -1); },
      [&] { return tally(n, not_filled); });
}

}  // namespace bench
