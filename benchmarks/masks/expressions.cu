// SPDX-License-Identifier: Apache-2.0
//
// Whole jobs in one pass, with no mask in memory between their steps.
#include <cuda/std/functional>

#include "data.cuh"

namespace bench {

struct above {
  int32_t limit;
  __device__ bool operator()(int32_t x) const { return x > limit; }
};

void on_values(harness const& timer, masks const& in) {
  using bitspan::where;
  bitspan::device const gpu{timer.stream()};
  int64_t const n = in.view(0).size();
  int64_t count = 0;
  auto const columns = random_values(2 * n);
  auto const x = columns.view().first(n);
  auto const y = columns.view().last(n);
  masks const destination{n, 1, 1};
  auto const out = destination.view(0, 0);
  auto const valid = [&](int turn, int column) { return in.view(3 * turn + column, first_bit + 29 * column); };
  auto const wanted = [x, y, x_valid = valid(0, 0), y_valid = valid(0, 1), z_valid = valid(0, 2)]
      __device__(int64_t i) {
        return x[i] > 5 && bit(x_valid, i) && ((y[i] <= 2 && bit(y_valid, i)) || !bit(z_valid, i));
      };
  auto const filter = [&](int turn) {
    auto const either = (~where(y, above{2}) & valid(turn, 1)) | ~valid(turn, 2);
    return count = bitspan::copy(gpu, where(x, above{5}) & valid(turn, 0) & either, counted(out));
  };
  timer.run(n, {"expr_where", 8 * n + 3 * n / 8, n / 8, filter, [&] { return wrong_bits(out, wanted, count); }});

  array<int32_t> const results{n};
  array<int32_t> const positions{n};
  auto const kept = results.view();
  bitspan::pack_if(gpu, out, [=] __device__(int64_t i) { return x[i] > 0; });
  auto const at = positions.view().first(bitspan::to_indices(gpu, out, positions.view()));
  auto const not_kept = [=] __device__(int64_t i) { return kept[i] != x[at[i]]; };
  timer.run(n, {"expr_compact", 4 * n, 4 * at.ssize(),
                [&](int) { return count = bitspan::compact(gpu, where(x, above{0}), x, kept); },
                [&] { return (count != at.ssize()) + tally(at.ssize(), not_kept); }});

  auto const numbers =
      tabulate<double>(n, [] __device__(int64_t i) { return hash(i) % 1000; });  // Their sums are exact.
  auto const selected = [all = numbers.view(), bits = in.view(0)]
      __device__(int64_t i) { return bit(bits, i) ? static_cast<int64_t>(all[i]) : 0; };
  double sum = 0;
  timer.run(
      n, {"expr_reduce", 8 * n + n / 8, 0,
          [&](int turn) { return sum = bitspan::reduce(gpu, in.view(turn), numbers.view(), 0.0, cuda::std::plus{}); },
          [&] { return static_cast<int64_t>(sum) - tally(n, selected); }});
}

void expressions(harness const& timer, int64_t n) {
  bitspan::device const gpu{timer.stream()};
  masks const in{n};
  auto const a = [&](int turn) { return in.view(2 * turn); };
  auto const b = [&](int turn) { return in.view(2 * turn + 1, first_bit + 29); };
  auto const only_in_a = [first = a(0), second = b(0)]
      __device__(int64_t i) { return bit(first, i) && !bit(second, i); };
  int64_t count = 0;
  timer.run(n, {"expr_count", n / 4, 0, [&](int turn) { return count = bitspan::count(gpu, a(turn) & ~b(turn)); },
                [&] { return count - tally(n, only_in_a); }});
  on_values(timer, in);
}

}  // namespace bench
