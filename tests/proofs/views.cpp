// SPDX-License-Identifier: Apache-2.0
//
// Whatever sizes a constructor accepts, what the view gives stays inside the bits that it was made from.
#include "claim.hpp"

namespace claims {

extern "C" void matrix_row(word* words, int64_t begin, int64_t end, int64_t rows, int64_t columns, int64_t pitch,
                           int64_t row) {
  bit_matrix const matrix{bit_span{words, begin, end}, rows, columns, pitch};
  assume(row >= 0 && row < rows);
  accepted();
  auto const bits = matrix[row];
  CHECK(bits.words() == words && bits.size() == columns && bits.begin_bit() >= begin && bits.end_bit() <= end);
}

/// It loads only the words that hold its own bits.
template <class Order>
void check_field(word const* words, int64_t begin, int64_t end, int64_t width, int64_t size, int64_t index) {
  packed_span const fields{bit_span{words, begin, end}, width, size, Order{}};
  assume(index >= 0 && index < size);
  accepted();
  auto const own = fields.slice(index, index + 1).bits();
  CHECK(own.size() == width && own.begin_bit() >= begin && own.end_bit() <= end);
  allow_range(words, own.begin_bit(), own.end_bit());
  keep(fields[index]);
}

extern "C" void field(word const* words, int64_t begin, int64_t end, int64_t width, int64_t size, int64_t index) {
  check_field<ORDER>(words, begin, end, width, size, index);
}

}  // namespace claims
