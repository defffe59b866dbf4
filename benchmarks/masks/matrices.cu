// SPDX-License-Identifier: Apache-2.0
#include "data.cuh"

namespace bench {

using bitspan::bit_matrix;

void masks_to_rows(harness const& timer, int64_t n) {
  constexpr int64_t size = 4'194'304;
  bitspan::device const gpu{timer.stream()};
  masks const in{n * size};
  masks const destination{n * size, 1, 1};
  auto const columns = [&](int turn) { return bit_matrix{in.view(turn, 0), n, size}; };
  bit_matrix const rows{destination.view(0, 0), size, n};
  auto const expected = [n, from = columns(0)] __device__(int64_t i) { return bit(from[i % n], i / n); };
  timer.run(n * size, {"matrix_transpose_" + std::to_string(n), n * size / 8, n * size / 8,
                       [&](int turn) { transpose(gpu, columns(turn), rows); },
                       [&] { return wrong_bits(rows.bits(), expected); }});
  transpose(gpu, columns(0), rows);
  auto const as_before = [bits = in.view(0, 0)] __device__(int64_t i) { return bit(bits, i); };
  timer.run(n * size,
            {"matrix_transpose_back_" + std::to_string(n), n * size / 8, n * size / 8,
             [&](int) { transpose(gpu, rows, columns(1)); }, [&] { return wrong_bits(columns(1).bits(), as_before); }});
}

void sparse_rows(harness const& timer, char const* name, int per_mille) {
  constexpr int64_t rows = 1'000;
  constexpr int64_t columns = 1'000'003;
  bitspan::device const gpu{timer.stream()};
  auto const words = words_of_density(rows * columns, per_mille);
  bit_matrix const matrix{bit_span{words.view()}, rows, columns};
  int64_t const set = ones(matrix.bits());
  array<int32_t> const offsets{rows + 1};
  array<int32_t> const indices{set};
  auto const is_wrong = [matrix, starts = offsets.view(), at = indices.view()] __device__(int64_t i) {
    int64_t const row = bitspan::find_segment(starts, i).value_or(-1);
    return row < 0 || at[i] >= columns || !bit(matrix[row], at[i]) || (i > starts[row] && at[i] <= at[i - 1]);
  };
  timer.run(rows * columns, {name, rows * columns / 8, 4 * set,
                             [&](int) { return to_csr(gpu, matrix, offsets.view(), indices.view()); },
                             [&] { return tally(set, is_wrong); }});
}

void matrices(harness const& timer) {
  masks_to_rows(timer, 20);
  masks_to_rows(timer, 64);
  masks_to_rows(timer, 256);
  sparse_rows(timer, "matrix_csr_sparse", 1);
  sparse_rows(timer, "matrix_csr_dense", 100);
}

}  // namespace bench
