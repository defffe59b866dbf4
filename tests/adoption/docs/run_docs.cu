// SPDX-License-Identifier: Apache-2.0
//
// run_docs host|gpu: runs the functions of the docs against plain loops, and makes the mistakes that api.md lists.
// blocks.cuh exists only once this folder's project is configured (lint: skip).
#include <sys/wait.h>
#include <thrust/host_vector.h>
#include <unistd.h>

#include <cmath>
#include <random>
#include <string>

#include "blocks.cuh"

namespace {

using namespace docs_recipes;
using bitspan::check_cuda;
using bools = std::vector<uint8_t>;

constexpr int64_t rows = 100'003;

void expect(bool holds, std::string const& what) {
  if (!holds) throw std::runtime_error{"wrong: " + what};
}

template <class Error = std::invalid_argument, class Mistake>
void expect_error(std::string const& message, Mistake const& mistake) {
  try {
    mistake();
  } catch (Error const& error) {
    return expect(error.what() == "bitspan: " + message, error.what());
  }
  expect(false, "no error: " + message);
}

bools random_bools(int64_t size) {
  static std::mt19937 random{1};
  bools result(size);
  for (auto& value : result) value = random() % 3 != 0;
  return result;
}

template <class T>
std::vector<T> download(T const* data, size_t size) {
  std::vector<T> result(size);
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cudaMemcpy(result.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost));
  return result;
}

template <class T>
std::vector<T> download(thrust::device_vector<T> const& values) {
  return download(values.data().get(), values.size());
}

bools download(device_mask<> const& mask) {
  auto const words = download(mask.words().data(), mask.words().size());
  bools result(mask.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = words[i / 32] >> i % 32 & 1;
  return result;
}

device_mask<> upload(device const& gpu, bools const& values) {
  device_mask<> mask{gpu, static_cast<int64_t>(values.size())};
  pack(gpu, thrust::device_vector<uint8_t>{values}, mask);
  return mask;
}

void mistakes_on_host() {
  using bitspan::bit_span;
  std::vector<uint32_t> words(16);
  bit_span const bits{words};
  expect_error("range [20, 10) begins after its end", [&] { bit_span(words, 20, 10); });
  expect_error("range [0, 513) is outside a size of 512", [&] { bit_span(words, 0, 513); });
  expect_error("sizes differ: 10 and 11", [&] { copy(bitspan::host, bits.slice(0, 10), bits.slice(20, 31)); });
  expect_error("the destination overlaps an input", [&] { copy(bitspan::host, bits.slice(0, 9), bits.slice(1, 10)); });
  expect_error("thread, warp and block work only inside a kernel", [&] { fill(bitspan::warp, bits, true); });
  expect_error<std::out_of_range>("index 16 is outside a size of 16", [&] { bitspan::span{words}[16] = 0; });
}

void arithmetic() {
  using namespace docs_mask_arithmetic;
  expect(validity_at_depth(1) == 0b1011 && validity_at_depth(2) == 0b1001, "validity_at_depth");
  std::vector<uint32_t> const words(16, 7);
  expect_error<std::out_of_range>("index 16 is outside a size of 16", [&] { first_word_wrong(words, 480, 512); });
  expect(first_word(words, 480, 512) == 7, "first_word");

  std::vector const numbers{10, 20};
  decoder_state state{numbers, {}};
  {
    bitspan::testing::guarded_host_buffer<char*> const last_chunk{2};
    state.outputs = last_chunk.view();
    expect(size_of_page_wrong(state, 1) == 20, "size_of_page_wrong");
  }
  int status = 0;
  if (fork() == 0) _exit(size_of_page_wrong(state, 1));
  expect(wait(&status) > 0 && WIFSIGNALED(status) && size_of_page(numbers, 1) == 20, "size_of_page");

  expect_error<std::out_of_range>("index 2 is outside a size of 2", [&] { end_of_page_wrong(numbers, 21); });
  expect(end_of_page(numbers, 21) == 20 && end_of_page(numbers, 3) == 10, "end_of_page");
}

void mistakes_on_gpu(device const& gpu) {
  std::vector<uint32_t> words(16);
  device_mask<> mask{gpu, 10};
  expect_error("host memory given to the device executor", [&] { fill(gpu, bitspan::bit_span{words}, true); });
  expect_error("device memory given to the host executor", [&] { fill(bitspan::host, mask, true); });
}

void expressions(device const& gpu) {
  bools const has_age = random_bools(rows);
  bools const has_balance = random_bools(rows);
  std::vector<int> ids, ages, expected;
  std::vector<float> balances;
  double sum = 0;
  int64_t runs = 0;
  for (int i = 0; i < rows; ++i) {
    ids.push_back(i), ages.push_back(i % 97), balances.push_back(static_cast<float>(i % 11 - 5));
    if ((has_age[i] && ages[i] >= 18 && ages[i] < 65) || (has_balance[i] && balances[i] >= 0)) expected.push_back(i);
    if (has_balance[i] && !has_age[i]) sum += balances[i];
    runs += has_age[i] && (i == 0 || !has_age[i - 1]);
  }
  thrust::device_vector<int> const id{ids}, age{ages};
  thrust::device_vector<float> const values{balances};
  device_mask<> const valid[] = {upload(gpu, has_age), upload(gpu, has_balance)};
  nullable<float> const balance{values, valid[1].bits()};
  thrust::device_vector<int> out(rows);
  out.resize(select_ids(gpu, id, {age, valid[0].bits()}, balance, out));
  expect(download(out) == expected, "select_ids");
  expect(total(gpu, balance, valid[0].bits()) == sum, "total");
  expect(docs_api::count_runs(gpu, valid[0].bits()) == runs, "count_runs");
}

void valid_if(device const& gpu) {
  bools const expected = random_bools(rows);
  std::vector<float> floats;
  std::vector<int> ints;
  for (auto const valid : expected) floats.push_back(valid ? 1.0F : NAN), ints.push_back(valid);
  int64_t const nulls = std::count(expected.begin(), expected.end(), 0);

  thrust::device_vector<float> const values{floats};
  device_mask<> valid{gpu, rows};
  expect(nans_to_nulls(gpu, values, valid.bits()) == nulls && download(valid) == expected, "nans_to_nulls");
  expect(docs_from_cudf_and_arrow::null_count(gpu, valid.words().data(), 1, rows - 1) == nulls - !expected[0] &&
             docs_from_cudf_and_arrow::null_count(gpu, nullptr, 1, rows) == 0,
         "null_count");

  thrust::device_vector<int> const signs{ints};
  device_mask<> positive{gpu, rows};
  docs_mask_arithmetic::mark_positive<<<7, 128, 0, gpu.stream()>>>(signs, positive.bits());
  expect(download(positive) == expected, "mark_positive");
}

void fragments(device const& gpu) {
  bools const source = random_bools(8000);
  std::vector<uint8_t> bytes(1000);
  for (size_t i = 0; i < source.size(); ++i) bytes[i / 8] |= source[i] << i % 8;
  std::vector<fragment> all;
  bools expected;
  for (int64_t i = 0; i < 500; ++i) {
    all.push_back({i * 7 % 301, i % 5 == 0 ? -1 : i * 15});
    for (int64_t row = 0; row < all.back().rows; ++row) expected.push_back(i % 5 == 0 || source[i * 15 + row]);
  }
  thrust::device_vector<uint8_t> const buffer{bytes};
  expect(download(reassemble(gpu, buffer, all)) == expected, "reassemble");
}

void graph(device const& gpu) {
  bools a = random_bools(rows);
  bools const b = random_bools(rows);
  bools const deleted = random_bools(rows);
  device_mask<> masks[] = {upload(gpu, a), upload(gpu, b), upload(gpu, deleted)};
  thrust::device_vector<int64_t> live(1);
  cudaGraph_t const graph =
      capture_live_rows(gpu, masks[0].bits(), masks[1].bits(), masks[2].bits(), live.data().get());
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaGraphInstantiate(&runnable, graph));
  check_cuda(cudaGraphLaunch(runnable, gpu.stream()));
  for (int64_t i = 0; i < rows; ++i) a[i] = a[i] && b[i] && !deleted[i];
  expect(download(masks[0]) == a && live[0] == std::count(a.begin(), a.end(), 1), "capture_live_rows");
  check_cuda(cudaGraphExecDestroy(runnable));
  check_cuda(cudaGraphDestroy(graph));
}

template <class T>
using on_gpu = thrust::device_vector<T>;

void filtering(device const& gpu) {
  on_gpu<int> age{std::vector{30, 12, 40, 50}}, offsets{std::vector{0, 3, 4, 6, 8}}, new_age(4), new_offsets(5);
  on_gpu<char> chars{std::vector{'A', 'n', 'n', 'B', 'C', 'y', 'D', 'i'}}, new_chars(8);
  on_gpu<int64_t> counts(3);
  auto valid = upload(gpu, {1, 1, 0, 1});
  device_mask<> new_valid{gpu, 4, false};
  keep_adults(gpu, {age, valid.bits(), offsets, chars}, {new_age, new_valid.bits(), new_offsets, new_chars}, counts);
  expect(download(counts) == std::vector<int64_t>{2, 2, 5} && download(new_age) == std::vector{30, 50, 0, 0} &&
             download(new_valid) == bools{1, 1, 0, 0} && download(new_offsets) == std::vector{0, 3, 5, 0, 0} &&
             download(new_chars).data() == std::string{"AnnDi"},
         "keep_adults");
}

void matrices(device const& gpu) {
  auto const valid = upload(gpu, {1, 0, 0});
  on_gpu<uint8_t> table(6, 0xF0);
  write_validity(gpu, {valid.bits(), bits_in::absent(3)}, table, 2);
  expect(download(table) == bools{0xF3, 0xF0, 0xF2, 0xF0, 0xF2, 0xF0}, "write_validity");

  on_gpu<float> logits(8, 1.0F);
  on_gpu<int> const masks{std::vector{0, ~2}}, requests{std::vector{1}};
  forbid_tokens(gpu, {logits, 2, 4}, masks, 3, requests);
  expect(download(logits) == std::vector<float>{1, 1, 1, 1, 1, -INFINITY, 1, -INFINITY}, "forbid_tokens");
}

void packed_codes(device const& gpu) {
  on_gpu<uint8_t> const codes{bools{0x21, 0x43}};
  on_gpu<uint8_t> const row_101{
      bools{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x3A, 0x30, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 16, 0, 0, 0, 101, 0}};
  device_mask<> out{gpu, 4};
  expect(match_page(gpu, codes, 4, 1, 4, row_101, 100, out.bits()) == 2 && download(out) == bools{1, 0, 1, 0},
         "match_page");
}

void decoding(device const& gpu) {
  bools const valid = random_bools(rows);
  std::vector<int> expected, dense, before{0};
  for (int i = 0; i < rows; ++i) {
    expected.push_back(valid[i] ? i + 1 : 0);
    if (valid[i]) dense.push_back(i + 1);
    before.push_back(static_cast<int>(dense.size()));
  }
  thrust::device_vector<uint8_t> const levels{valid};
  thrust::device_vector<int> const values{dense};
  std::vector<page> list;
  for (int64_t first = 0; first < rows; first += 1001) {
    int64_t const end = std::min(first + 1001, rows);
    list.push_back(
        {first, bitspan::span{levels}.slice(first, end), bitspan::span{values}.slice(before[first], before[end])});
  }
  thrust::device_vector<int> out(rows, -1);
  thrust::device_vector<bool> damaged(1);
  device_mask<> mask{gpu, rows, false};
  auto const run = [&] {
    thrust::device_vector<page> const pages{list};
    decode<<<static_cast<unsigned>(list.size()), 128, 0, gpu.stream()>>>(pages, out, mask.bits(), damaged.data().get());
    gpu.synchronize();
    return !damaged[0];
  };
  expect(run() && download(out) == expected && download(mask) == valid, "decode");
  list[3].values = list[3].values.first(5);
  expect(!run(), "decode of a short page");
}

void huge_filter(device const& gpu) {
  using ids = std::vector<int64_t>;
  thrust::device_vector<int64_t> const inserted{ids{4'999'999'999, 7, -1, 5'000'000'000, int64_t{1} << 32}};
  thrust::device_vector<int64_t> const asked{ids{0, 7, 4'999'999'999, 5'000'000'000, (int64_t{1} << 32) + 7}};
  id_filter seen{gpu};
  device_mask<> found{gpu, 5};
  seen.insert(inserted);
  seen.contains(asked, found.bits());
  expect(download(found) == bools{0, 1, 1, 0, 0}, "id_filter::contains");
  expect(download(seen.sorted_ids()) == ids{7, int64_t{1} << 32, 4'999'999'999}, "id_filter::sorted_ids");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2 && argv[1] == std::string{"host"}) {
    mistakes_on_host();
    arithmetic();
    return 0;
  }
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) return 77;
  device const gpu{cudaStreamPerThread};
  for (auto const test : {mistakes_on_gpu, expressions, valid_if, fragments, graph, filtering, matrices, packed_codes,
                          decoding, huge_filter})
    test(gpu);
  docs_over_reads::test_the_edges();
  std::puts("The docs' functions gave the right results.");
  return 0;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
