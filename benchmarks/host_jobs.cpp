// SPDX-License-Identifier: Apache-2.0
//
// Times whole jobs on `host`, on one thread: beside Arrow's filter and CRoaring, and on the shapes of numpy_jobs.py.
#include <arrow/api.h>
#include <arrow/compute/api_vector.h>
#include <roaring/roaring.h>

#include <bitspan/bitspan.hpp>
#include <cstdio>
#include <random>

#include "median.hpp"

namespace {

using namespace bitspan;
using bytes = std::vector<uint8_t>;

template <class F>
double microseconds(int64_t size, F const& f) {
  return bench::median_microseconds(size < 1'000'000 ? 201 : 9, f);
}

void report(std::string const& name, int64_t size, int per_mille, double ours, double theirs = 0) {
  std::printf("%-18s%12ld%8.1f%%%12.1f", name.c_str(), size, per_mille / 10.0, ours);
  if (theirs > 0) std::printf("%12.1f%8.2f", theirs, theirs / ours);
  std::printf("\n");
}

bytes random_bits(int64_t n, int per_mille) {
  static std::minstd_rand engine;  // NOLINT(bugprone-random-generator-seed)
  bytes bits(n / 8 + 1);
  pack_if(host, bit_span{bits}, [&](int64_t) { return static_cast<int>(engine() % 1000) < per_mille; });
  return bits;
}

/// One nullable column of int32, or of strings of 4 to 20 bytes. Our destinations exist before the clock starts.
void filter(int64_t rows, int per_mille, bool is_strings) {
  auto const keep = random_bits(rows, per_mille);
  auto const valid = random_bits(rows, 900);
  auto const chars = random_bits(8 * (12 * rows + 8) * is_strings, 500);
  std::vector<int32_t> numbers(rows + 1);
  for (int64_t i = 0; i <= rows; ++i) numbers[i] = static_cast<int32_t>(12 * i + i * i % 67 % 9);
  arrow::BufferVector buffers{arrow::Buffer::Wrap(valid), arrow::Buffer::Wrap(numbers)};
  if (is_strings) buffers.push_back(arrow::Buffer::Wrap(chars));
  auto const type = is_strings ? arrow::binary() : arrow::int32();
  auto const array = arrow::ArrayData::Make(type, rows, buffers);
  auto const mask = arrow::ArrayData::Make(arrow::boolean(), rows, {nullptr, arrow::Buffer::Wrap(keep)}, 0);

  auto new_valid = valid;
  auto new_numbers = numbers;
  auto new_chars = chars;
  std::vector const columns{filtered_column::bits(bit_span{valid, 0, rows}, bit_span{new_valid}),
                            is_strings ? filtered_column::strings(numbers, chars, new_numbers, new_chars)
                                       : filtered_column::values(span{numbers}.first(rows), new_numbers)};
  int64_t kept = 0;
  arrow::Datum theirs;
  report(is_strings ? "filter_strings" : "filter_int32", rows, per_mille,
         microseconds(rows, [&] { kept = compact_each(host, bit_span{keep, 0, rows}, columns); }),
         microseconds(rows, [&] { theirs = arrow::compute::Filter(array, mask).ValueOrDie(); }));
  buffers = {arrow::Buffer::Wrap(new_valid), arrow::Buffer::Wrap(new_numbers), arrow::Buffer::Wrap(new_chars)};
  buffers.resize(array->buffers.size());
  if (!arrow::MakeArray(arrow::ArrayData::Make(type, kept, buffers))->Equals(theirs.make_array()))
    throw std::runtime_error{"compact_each differs from Arrow's filter"};
}

/// CRoaring reads the bytes, checks them as it advises for untrusted ones, and writes a bitset.
void roaring_to_mask(int64_t n, int per_mille, int64_t run) {
  auto const members = random_bits(n / run, per_mille);
  std::shared_ptr<roaring_bitmap_t> const set{roaring_bitmap_create(), roaring_bitmap_free};
  for (int64_t const i : set_bits(bit_span{members, 0, n / run}))
    roaring_bitmap_add_range(set.get(), i * run, i * run + run);
  roaring_bitmap_run_optimize(set.get());
  std::vector<char> text(roaring_bitmap_portable_size_in_bytes(set.get()));
  roaring_bitmap_portable_serialize(set.get(), text.data());
  std::shared_ptr<bitset_t> const theirs{bitset_create_with_capacity(n + 64), bitset_free};
  host_mask<uint64_t> ours{n};
  report(run == 1 ? "roaring" : "roaring_runs", n, per_mille, microseconds(n, [&] { from_roaring(host, text, ours); }),
         microseconds(n, [&] {
           char const* reason = nullptr;
           roaring_bitmap_t* const read = roaring_bitmap_portable_deserialize_safe(text.data(), text.size());
           bitset_clear(theirs.get());
           if (roaring_bitmap_internal_validate(read, &reason)) roaring_bitmap_to_bitset(read, theirs.get());
           roaring_bitmap_free(read);
         }));
  int64_t const known = std::min(n, static_cast<int64_t>(64 * theirs->arraysize));
  if (!equal(host, ours.bits().slice(0, known), bit_span{theirs->array, 0, known}))
    throw std::runtime_error{"from_roaring differs from CRoaring's"};
}

void matrix(int64_t rows, int64_t columns) {
  std::string const shape = std::to_string(columns);
  int64_t const n = rows * columns;
  int64_t const pitch = (columns + 7) / 8 * 8;
  auto bits = random_bits(rows * pitch, 100);
  bytes bools(n);
  bytes turned(n / 8 + columns);
  std::vector<int32_t> offsets(rows + 1);
  std::vector<int32_t> indices(n);
  std::vector<float> logits(n);
  bit_matrix const in{bit_span{bits}, rows, columns, pitch};
  report("unpack_" + shape, n, 100, microseconds(n, [&] { unpack(host, in, span_2d{bools, rows, columns}); }));
  report("pack_" + shape, n, 100, microseconds(n, [&] { pack(host, span_2d{bools, rows, columns}, in); }));
  report("count_" + shape, n, 100, microseconds(n, [&] { count_each(host, in, span{offsets}.first(rows)); }));
  bit_matrix const out{bit_span{turned}, columns, rows, (rows + 7) / 8 * 8};
  report("transpose_" + shape, n, 100, microseconds(n, [&] { transpose(host, in, out); }));
  report("csr_" + shape, n, 100, microseconds(n, [&] { to_csr(host, in, offsets, indices); }));
  report("tokens_" + shape, n, 100,
         microseconds(n, [&] { fill_where_clear(host, in, span_2d{logits, rows, columns}, -1); }));
}

void fields(int64_t n, int width) {
  std::string const shape = std::to_string(width);
  auto bits = random_bits(n * width, 500);
  std::vector<uint32_t> values(n);
  host_mask<> wanted{n};
  packed_span const all{bit_span{bits}, width, n};
  report("unpack_fields_" + shape, n, 500, microseconds(n, [&] { unpack(host, all, values); }));
  report("pack_fields_" + shape, n, 500, microseconds(n, [&] { pack(host, values, all); }));
  report("where_fields_" + shape, n, 500, microseconds(n, [&] { copy(host, where(all, in_range{2, 1000}), wanted); }));
}

}  // namespace

int main() try {
  std::printf("%-18s%12s%9s%12s%12s%8s\n", "case", "size", "set", "bitspan us", "peer us", "ratio");
  for (int64_t const size : {10'000, 10'000'000}) {
    for (bool const is_strings : {false, true}) {
      for (int const per_mille : {10, 500, 990}) filter(size, per_mille, is_strings);
    }
    for (int const per_mille : {1, 30, 500}) roaring_to_mask(10 * size, per_mille, 1);
    roaring_to_mask(10 * size, 300, 50);
  }
  for (int64_t const columns : {20, 1'001, 151'665}) matrix(10'000'000 / columns, columns);
  for (int const width : {3, 12, 29}) fields(10'000'000, width);
} catch (std::exception const& error) {
  std::fprintf(stderr, "bench_host_jobs: %s\n", error.what());
  return 1;
}
