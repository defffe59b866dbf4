// SPDX-License-Identifier: Apache-2.0
//
// parquet_page FILE: decodes the first data page of a Parquet file to a validity mask and values, and prints its rows.
// It reads no footer, and takes the column for nullable INT32s with no compression or dictionary. Such a page has a
// header, the length of its levels, a level of one bit for each row (0 for a null), and then the values of valid rows.
#include <bitspan/bitspan.cuh>
#include <fstream>
#include <iostream>
#include <list>
#include <map>

using namespace bitspan;

/// Levels come in runs. Run `r` has the rows from `starts[r]` to `starts[r + 1]`, and `sources[r]` is the bit of the
/// file at which they are packed, or says that they are all the same.
enum : int64_t { all_null = -1, all_valid = -2 };
struct page {
  device_span<uint32_t const> file;
  device_span<int64_t const> starts, sources;
  int64_t values_begin, values_end;  // In bits, as the values need not be aligned.
};

/// The validity of the rows from `32 * word` on, from each run that has some of them.
__host__ __device__ uint32_t validity_word(page const& in, int64_t word) {
  uint32_t valid = 0;
  for (int64_t row = 32 * word; row < in.starts.back() && word_index(row) == word;) {
    int64_t const run = find_segment(in.starts, row).value();
    int64_t const rows = in.starts[run + 1] - row;
    int64_t const first = in.sources[run] + row - in.starts[run];
    // The end bit is exclusive, so this loads no word after that of the run's last level.
    uint32_t const levels = in.sources[run] >= 0 ? get_mask_offset_word(in.file, 0, first, first + rows)
                                                 : set_least_significant_bits(in.sources[run] == all_valid ? rows : 0);
    valid |= levels << intra_word_index(row);
    row += rows;
  }
  return valid;
}

/// A valid row has the value whose index is its rank: the number of valid rows before it. `ranks` is by word.
__host__ __device__ int value_of(page const& in, device_span<uint32_t const> valid, device_span<int64_t const> ranks,
                                 int64_t row) {
  uint32_t const earlier = valid[word_index(row)] & set_least_significant_bits(intra_word_index(row));
  int64_t const rank = ranks[word_index(row)] + popcount(earlier);
  return bit_is_set(valid, row) ? static_cast<int>(get_mask_offset_word(in.file, rank, in.values_begin, in.values_end))
                                : 0;
}

__global__ void decode_validity(page in, device_span<uint32_t> valid) {
  int64_t const word = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (word < valid.ssize()) valid[word] = validity_word(in, word);
}

__global__ void decode_values(page in, device_span<uint32_t const> valid, device_span<int64_t const> ranks,
                              device_span<int> out) {
  int64_t const row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row < out.ssize()) out[row] = value_of(in, valid, ranks, row);
}

// ---- The host reads the headers. Without a GPU, it also calls the kernels' two functions itself.

bool has_gpu() {
  static bool const answer = cudaFree(nullptr) == cudaSuccess;
  return answer;
}

void wait_for_kernels() {
  check_cuda(cudaGetLastError());
  check_cuda(cudaDeviceSynchronize());
}

template <class T>
device_span<T> shared_copy(std::vector<T> const& values) {  // Both sides can reach it, until the program ends.
  static std::list<std::vector<T>> on_cpu;
  if (!has_gpu()) return {on_cpu.emplace_back(values).data(), values.size()};
  T* memory = nullptr;
  if (!values.empty()) check_cuda(cudaMallocManaged(&memory, values.size() * sizeof(T)));
  std::copy(values.begin(), values.end(), memory);
  return {memory, values.size()};
}

void require(bool holds) {
  if (!holds) throw std::runtime_error{"this is no uncompressed, plain, version 1 page of nullable INT32s"};
}

struct header_reader {
  std::string bytes;
  int64_t at = 4;             // After "PAR1".
  std::map<int, int64_t> of;  // The integers of the header. 51 is field 1 of field 5.

  int64_t byte() { return require(at < std::ssize(bytes)), static_cast<uint8_t>(bytes[at++]); }
  int64_t varint(int shift = 0) {
    int64_t const low = (require(shift < 56), byte());
    return low < 128 ? low : low - 128 + (varint(shift + 7) << 7);
  }
  void thrift_struct(int path = 0) {  // A field's byte has the step to its number, and its type.
    for (int64_t tag = byte(), field = 10 * path; tag != 0; tag = byte()) {
      field += tag >> 4;
      require(field < 1000);
      if (tag % 16 == 5 || tag % 16 == 6) of[static_cast<int>(field)] = varint() / 2;
      if (tag % 16 == 8) at += varint();
      if (tag % 16 == 12) thrift_struct(static_cast<int>(field) + (field == 0));
    }
  }
};

int main(int argc, char** argv) try {
  std::ifstream file{argc == 2 ? argv[1] : throw std::runtime_error{"usage: parquet_page FILE"}, std::ios::binary};
  header_reader in{{std::istreambuf_iterator<char>{file}, {}}, 4, {}};
  in.thrift_struct();
  int64_t const rows = in.of[51], end = in.at + in.of[3];
  require(in.of[1] == 0 && in.of[2] == in.of[3] && in.of[52] == 0 && in.of[53] == 3 && end <= std::ssize(in.bytes));
  int64_t levels_end = in.at + 4;
  for (int shift = 0; shift < 32; shift += 8) levels_end += in.byte() << shift;
  std::vector<int64_t> starts{0}, sources;
  while (starts.back() < rows) {  // A run's header has its length, and in its lowest bit, whether it is packed.
    int64_t const header = in.varint();
    sources.push_back(header % 2 == 1 ? 8 * in.at : in.byte() == 0 ? all_null : all_valid);
    starts.push_back(std::min(starts.back() + header / 2 * (header % 2 == 1 ? 8 : 1), rows));
    in.at += header % 2 * (header / 2);
    require(in.at <= levels_end && levels_end <= end);
  }
  std::vector<uint32_t> words(num_bitmask_words(8 * end));
  std::copy_n(in.bytes.data(), end, reinterpret_cast<char*>(words.data()));
  page const all{shared_copy(words), shared_copy(starts), shared_copy(sources), 8 * levels_end, 8 * end};

  auto const valid = shared_copy(std::vector<uint32_t>(num_bitmask_words(rows)));
  auto const ranks = shared_copy(std::vector<int64_t>(valid.size() + 1));
  auto const values = shared_copy(std::vector<int>(rows));
  if (has_gpu()) {
    decode_validity<<<valid.size() / 256 + 1, 256>>>(all, valid);
    wait_for_kernels();
  } else {
    for (int64_t word = 0; word < valid.ssize(); ++word) valid[word] = validity_word(all, word);
  }
  for (int64_t word = 0; word < valid.ssize(); ++word) ranks[word + 1] = ranks[word] + popcount(valid[word]);
  require(4 * ranks.back() == end - levels_end);
  if (has_gpu()) {
    decode_values<<<rows / 256 + 1, 256>>>(all, valid, ranks, values);
    wait_for_kernels();
  } else {
    for (int64_t row = 0; row < rows; ++row) values[row] = value_of(all, valid, ranks, row);
  }
  for (int64_t row = 0; row < rows; ++row)
    std::cout << (bit_is_set(valid, row) ? std::to_string(values[row]) : "null") << '\n';
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
