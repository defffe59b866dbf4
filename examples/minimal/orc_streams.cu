// SPDX-License-Identifier: Apache-2.0
//
// orc_streams VALIDITY VALUES BEGIN END: encodes the rows [BEGIN, END) of a nullable float column as ORC's PRESENT and
// DATA streams, and prints them in hexadecimal. The two files hold the column's buffers, in Arrow's layout.
//
// The slice may begin at any bit, and may end with the last word of its mask. An encoder that takes its end bit as
// inclusive then loads one word too many, and still writes the right bytes, so no test of its output can tell.
#include <bitspan/bitspan.cuh>
#include <cstdio>
#include <fstream>
#include <list>

using namespace bitspan;

struct column_slice {
  device_span<uint32_t const> validity;
  device_span<float const> values;
  int64_t begin, end;

  /// The validity of 32 rows, as if the slice began at bit 0. Past its end the bits are zero, and no word is loaded.
  __host__ __device__ uint32_t word(int64_t index) const { return get_mask_offset_word(validity, index, begin, end); }
};

/// PRESENT has a bit for each row, with the first row at the top of a byte. Its bytes are in runs of up to 128, and the
/// byte before each is its length, negated. This writes the four bytes of one word.
__host__ __device__ void write_present(column_slice const& in, int64_t word, device_span<uint8_t> present) {
  int64_t const bytes = num_bitmask_words<uint8_t>(in.end - in.begin);
  uint32_t flipped = flip_bit_order(in.word(word));
  for (int64_t byte = 4 * word; byte < 4 * word + 4 && byte < bytes; ++byte, flipped >>= 8) {
    int64_t const run = byte / 128;
    if (byte % 128 == 0) present[byte + run] = static_cast<uint8_t>(bytes - byte < 128 ? byte - bytes : -128);
    present[byte + run + 1] = static_cast<uint8_t>(flipped);
  }
}

/// DATA has only the valid values. Each goes to its rank: the number of valid rows before it. `ranks` has that of each
/// word.
__host__ __device__ void write_value(column_slice const& in, device_span<int64_t const> ranks, int64_t row,
                                     device_span<float> data) {
  uint32_t const earlier = in.word(word_index(row)) & set_least_significant_bits(intra_word_index(row));
  if (bit_is_set(in.validity, in.begin + row))
    data[ranks[word_index(row)] + popcount(earlier)] = in.values[in.begin + row];
}

__global__ void encode_present(column_slice in, device_span<uint8_t> present) {
  write_present(in, int64_t{blockIdx.x} * blockDim.x + threadIdx.x, present);
}

__global__ void encode_data(column_slice in, device_span<int64_t const> ranks, device_span<float> data) {
  int64_t const row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row < in.end - in.begin) write_value(in, ranks, row, data);
}

// ---- The host. Without a GPU, it calls the kernels' two functions itself.

bool has_gpu() {
  static bool const answer = cudaFree(nullptr) == cudaSuccess;
  return answer;
}

template <class T>
device_span<T> allocate(int64_t size) {  // Both sides can reach it, until the program ends.
  static std::list<std::vector<T>> on_cpu;
  if (!has_gpu()) return {on_cpu.emplace_back(size).data(), size};
  T* memory = nullptr;
  if (size > 0) check_cuda(cudaMallocManaged(&memory, size * sizeof(T)));
  return {memory, size};
}

template <class T>
device_span<T> read_file(char const* path) {
  std::ifstream file{path, std::ios::binary | std::ios::ate};
  if (!file) throw std::runtime_error{std::string{"cannot read "} + path};
  auto const values = allocate<T>(file.tellg() / static_cast<int64_t>(sizeof(T)));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
  return values;
}

template <class T>
void print(char const* name, device_span<T> stream) {
  std::printf("%s:", name);
  for (size_t i = 0; i < stream.size_bytes(); ++i) std::printf(" %02x", reinterpret_cast<uint8_t*>(stream.data())[i]);
  std::printf("\n");
}

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error{"usage: orc_streams VALIDITY VALUES BEGIN END"};
  column_slice const in{read_file<uint32_t>(argv[1]), read_file<float>(argv[2]), std::stoll(argv[3]),
                        std::stoll(argv[4])};
  int64_t const rows = bit_span{in.validity, in.begin, in.end}.size();  // These two throw if a buffer is too short.
  in.values.slice(in.begin, in.end);

  int64_t const words = num_bitmask_words(rows);
  int64_t const bytes = num_bitmask_words<uint8_t>(rows);
  auto const ranks = allocate<int64_t>(words + 1);
  ranks[0] = 0;
  for (int64_t word = 0; word < words; ++word) ranks[word + 1] = ranks[word] + popcount(in.word(word));
  auto const present = allocate<uint8_t>(bytes + (bytes + 127) / 128);
  auto const data = allocate<float>(ranks.back());
  if (has_gpu()) {
    encode_present<<<words / 256 + 1, 256>>>(in, present);
    encode_data<<<rows / 256 + 1, 256>>>(in, ranks, data);
    check_cuda(cudaGetLastError());
    check_cuda(cudaDeviceSynchronize());
  } else {
    for (int64_t word = 0; word < words; ++word) write_present(in, word, present);
    for (int64_t row = 0; row < rows; ++row) write_value(in, ranks, row, data);
  }
  print("PRESENT", present);
  print("DATA", data);
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
