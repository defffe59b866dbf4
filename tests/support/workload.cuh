// SPDX-License-Identifier: Apache-2.0
//
// A mask on the GPU, and calls on it that use each kind of scratch, for the tests of threads and graphs.
#pragma once

#include <atomic>
#include <thread>

#include "gpu_sides.cuh"

namespace test {

template <class T>
class gpu_array {
 public:
  explicit gpu_array(std::vector<T> const& values) : size_{length(values)} {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, values.size() * sizeof(T)));
    memory_ = {memory, cudaFree};
    gpu_side::move(memory, values.data(), values.size() * sizeof(T));
    check_cuda(cudaStreamSynchronize(nullptr));  // A copy from pageable memory returns before it has arrived.
  }

  bitspan::device_span<T> view() const { return {static_cast<T*>(memory_.get()), size_}; }

  std::vector<T> fetch(cudaStream_t stream) const {
    std::vector<T> values(size_);
    check_cuda(cudaMemcpyAsync(values.data(), memory_.get(), values.size() * sizeof(T), cudaMemcpyDefault, stream));
    check_cuda(cudaStreamSynchronize(stream));
    return values;
  }

 private:
  int64_t size_;
  std::shared_ptr<void> memory_;
};

/// Runs `body(index)` on each of `n` threads, and returns the sum. An exception counts as a million.
template <class Body>
int64_t sum_over_threads(int n, Body const& body) {
  std::atomic<int64_t> sum = 0;
  std::vector<std::thread> threads;
  threads.reserve(n);
  for (int i = 0; i < n; ++i) {
    threads.emplace_back([&, i] {
      try {
        sum += body(i);
      } catch (std::exception const& error) {
        std::fprintf(stderr, "thread %d: %s\n", i, error.what());
        sum += 1'000'000;
      }
    });
  }
  for (std::thread& each : threads) each.join();
  return sum;
}

class workload {
 public:
  /// Each seed gives other results.
  explicit workload(uint64_t seed) : workload{random_words(seed)} {}

  bitspan::bit_span<uint32_t> mask() const { return bitspan::bit_span{words_.view()}; }
  int64_t expected_count() const { return expected_[0]; }

  /// A sum, a search, a scan, and a long host list with items for a second launch.
  void enqueue(bitspan::device const& gpu) const {
    auto const out = results_.view();
    check_cuda(cudaMemsetAsync(out.data(), 0x5A, out.size_bytes(), gpu.stream()));
    bitspan::count(gpu.async(out.data()), mask());
    bitspan::find_first(gpu.async(reinterpret_cast<bitspan::maybe_index*>(out.data() + 1)), mask());
    bitspan::select(gpu.async(reinterpret_cast<bitspan::maybe_index*>(out.data() + 2)), mask(), expected_count() / 2);
    using view = bitspan::bit_span<uint32_t>;
    bitspan::count_each(gpu.async(), tabulate<view>(pieces, [&](int64_t i) { return mask().slice(begin_of(i), size); }),
                        out.subspan(3));
  }

  /// Waits for the stream.
  bool is_right(cudaStream_t stream) const { return results_.fetch(stream) == expected_; }

 private:
  static constexpr int64_t size = 3'200'000;
  static constexpr int64_t pieces = 200;

  static int64_t begin_of(int64_t piece) { return piece < 3 ? 500'000 * piece : size - 100 * piece; }

  static std::vector<uint32_t> random_words(uint64_t seed) {
    skip_without_gpu();
    dice random{seed};
    auto words = random.values<uint32_t>(size / 32);
    std::fill_n(words.begin(), 5'000 + random.below(5'000), 0);  // So that a search needs many blocks.
    return words;
  }

  explicit workload(std::vector<uint32_t> const& words) : words_{words}, results_{std::vector<int64_t>(3 + pieces)} {
    auto const set = positions_of(bits_of(words));
    expected_ = {length(set), set.front(), set[set.size() / 2]};
    for (int64_t i = 0; i < pieces; ++i)
      expected_.push_back(set.end() - std::lower_bound(set.begin(), set.end(), begin_of(i)));
  }

  gpu_array<uint32_t> words_;
  gpu_array<int64_t> results_;
  std::vector<int64_t> expected_;
};

inline std::vector<workload> workloads(int n) {
  std::vector<workload> all;
  all.reserve(n);
  for (int seed = 0; seed < n; ++seed) all.emplace_back(seed);
  return all;
}

/// Holds up a stream until `release`, or for a minute at most.
class blockade {
 public:
  explicit blockade(cudaStream_t stream) : stream_{stream} { check_cuda(cudaLaunchHostFunc(stream, hold, this)); }
  ~blockade() { release(); }

  /// Whether the stream was still held, so that nothing can have waited for it.
  bool release() {
    bool const was_held = !is_over_.exchange(true);
    cudaStreamSynchronize(stream_);
    return was_held;
  }

 private:
  static void hold(void* self) {
    auto& is_over = static_cast<blockade*>(self)->is_over_;
    for (int i = 0; i < 60'000 && !is_over; ++i) std::this_thread::sleep_for(std::chrono::milliseconds{1});
    is_over = true;
  }

  cudaStream_t stream_;
  std::atomic<bool> is_over_ = false;
};

}  // namespace test
