// SPDX-License-Identifier: Apache-2.0
//
// Sixteen threads run every verb, through shared and private handles, directly and in graphs, for as many seconds as
// BITSPAN_SOAK_SECONDS says. The oracle is `host`, which the other tests hold against the bit-by-bit model.
#include <chrono>

#include "../support/workload.cuh"

namespace test {

using namespace bitspan;

struct is_odd {
  span<int32_t const> values;
  __host__ __device__ bool operator()(int64_t i) const { return (values[i] & 1) != 0; }
};

struct note_position {
  span<int32_t> by_rank;
  __host__ __device__ void operator()(int64_t position, int64_t rank) const {
    by_rank[rank] = static_cast<int32_t>(position);
  }
};

/// Cuts a buffer into one output after another.
struct outputs {
  span<uint64_t> rest;

  template <class T>
  span<T> values(int64_t n) {
    auto const mine = rest.first((n * sizeof(T) + 7) / 8);
    rest = rest.subspan(mine.size());
    return {reinterpret_cast<T*>(mine.data()), n};
  }
  bit_span<uint32_t> mask(int64_t n) { return {values<uint32_t>(n / 32 + 2), 5, n + 5}; }

  /// Makes `call(executor)`, and keeps its value.
  template <class T = int64_t, class On, class Call>
  void keep(On const& on, Call const& call) {
    T* const result = values<T>(1).data();
    if constexpr (std::is_same_v<On, device>) {
      call(on.async(result));
    } else {
      *result = call(on);
    }
  }
};

/// `map` is a permutation of the positions, and `offsets` cut them into segments.
template <class On>
void every_verb(On const& on, span<uint32_t const> words, span<int32_t const> map, span<int32_t const> offsets,
                outputs out) {
  int64_t const n = map.ssize();
  int64_t const segments = offsets.ssize() - 1;
  bit_span const a{words, 13, n + 13};
  bit_span const b{words, n, 2 * n};
#define KEEP(T, verb, ...) out.keep<T>(on, [&](auto const& with) { return bitspan::verb(with, __VA_ARGS__); })
  KEEP(int64_t, count, a);
  KEEP(int64_t, rank, b, n / 3);
  KEEP(bool, any, a);
  KEEP(bool, all, a);
  KEEP(bool, none, b);
  KEEP(bool, equal, a, a);
  KEEP(maybe_index, find_first, a);
  KEEP(maybe_index, find_last, b);
  KEEP(maybe_index, select, a, n / 9);
  KEEP(int64_t, fill, counted(out.mask(n)), true);
  KEEP(int64_t, copy, a, counted(out.mask(n)));
  KEEP(int64_t, transform, counted(out.mask(n)), bit_xor{}, a, b);
  KEEP(int64_t, pack_if, counted(out.mask(n)), is_odd{map});
  KEEP(int32_t, reduce, a & ~b, map, 0, bit_xor{});
  KEEP(int64_t, to_indices, a, out.values<int32_t>(n));
  KEEP(int64_t, for_each_set_bit, b, note_position{out.values<int32_t>(n)});
  KEEP(int64_t, compact, a, map, out.values<int32_t>(n));
  KEEP(int64_t, compact, a, b, out.mask(n));
  KEEP(int64_t, expand, a, map, out.values<int32_t>(n));
  KEEP(int64_t, expand, a, b, out.mask(n));
  KEEP(int64_t, gather, a, map, counted(out.mask(n)));
  KEEP(int64_t, scatter, b, map, counted(out.mask(n)));
  KEEP(int64_t, from_indices, map.first(n / 2), counted(out.mask(n)));
  auto const spread_out = out.mask(n);
  KEEP(int64_t, spread, a.slice(0, segments), offsets, counted(spread_out));
  KEEP(int64_t, push_down_nulls, b.slice(0, segments), offsets, counted(spread_out));

  constexpr int64_t count = 150;  // Too many for a kernel's argument.
  auto const cut = [n](auto mask) {
    return tabulate<decltype(mask)>(count, [=](int64_t i) { return mask.slice(i * n / count, (i + 1) * n / count); });
  };
  KEEP(int64_t, concatenate, cut(b), counted(out.mask(n)));
  KEEP(int64_t, transform, counted(out.mask(n / 2)), bit_xor{},
       tabulate<bit_span<uint32_t const>>(21, [&](int64_t i) { return a.slice(i, i + n / 2); }));
  bit_matrix const rows{a, 150, n / 150};
  auto const row_offsets = out.values<int32_t>(151);
  KEEP(int64_t, to_csr, rows, row_offsets, out.values<int32_t>(n));
  auto const unpacked = out.values<uint16_t>(n / 11);
  unpack(on, packed_span{b, 11, n / 11}, unpacked);
  KEEP(int64_t, pack, unpacked, packed_span{out.mask(n), 11, n / 11});
  std::vector columns{filtered_column::values(map, out.values<int32_t>(n))};
  for (int i = 0; i < 40; ++i) columns.push_back(filtered_column::bits(bit_span{words, i, n + i}, out.mask(n)));
  KEEP(int64_t, compact_each, a ^ b, columns, out.values<int64_t>(41));
#undef KEEP
  transpose(on, rows, bit_matrix{out.mask(n), n / 150, 150});
  count_each(on.async(), cut(a), out.values<int64_t>(count));
  fill_each(on, cut(bit_span{out.values<uint8_t>(n / 8 + 2), 3, n + 3}), true);  // Neighbours share bytes.
  copy_each(on, cut(a), cut(out.mask(n)));
  segmented_count(on, a, offsets, out.values<int32_t>(segments));
  segmented_any(on, a, offsets, out.values<bool>(segments));
  segmented_all(on, b, offsets, out.values<bool>(segments));
  auto const bools = out.values<bool>(n);
  unpack(on, a, bools);
  pack(on, bools, out.mask(n));
  fill_where_clear(on, b, bools, true);
  auto const bytes = out.values<uint8_t>((n + 7) / 8);
  to_msb_first(on, a, bytes);
  from_msb_first(on, bytes, out.mask(n));
  auto const storage = out.values<uint64_t>(rank_index_words(n));
  build_rank_index(on, a, storage);
}

struct soak_job {
  explicit soak_job(int seed)
      : soak_job{dice{static_cast<uint64_t>(seed)}, (seed % 4 == 0 ? 1'200'000 : 3'000 << seed % 7) + seed} {}

  void enqueue(device const& gpu) const {
    check_cuda(cudaMemsetAsync(results.view().data(), 0, results.view().size_bytes(), gpu.stream()));
    every_verb(gpu, words.view(), map.view(), offsets.view(), {results.view()});
  }

  soak_job(dice random, int64_t n)
      : words{random.values<uint32_t>(n / 16 + 2)},
        map{tabulate<int32_t>(n, [n](int64_t i) { return i * 1'000'003 % n; })},
        offsets{tabulate<int32_t>(41, [n](int64_t i) { return i < 40 ? i * i : n; })},
        expected(9 * n / 2 + 2'000),
        results{expected},
        count{ones(bits_of(words.fetch(nullptr)))} {
    auto const on_host = std::tuple{words.fetch(nullptr), map.fetch(nullptr), offsets.fetch(nullptr)};
    // A rank index follows its mask's place in 64 bytes, so the oracle's words must be aligned as the GPU's are.
    std::vector<uint32_t> room(words.view().size() + 16);
    auto const aligned = span{room}.subspan((0 - reinterpret_cast<uintptr_t>(room.data())) % 64 / 4, room.size() - 16);
    std::copy(std::get<0>(on_host).begin(), std::get<0>(on_host).end(), aligned.begin());
    every_verb(host, aligned, std::get<1>(on_host), std::get<2>(on_host), {expected});
  }

  gpu_array<uint32_t> words;
  gpu_array<int32_t> map;
  gpu_array<int32_t> offsets;
  std::vector<uint64_t> expected;
  gpu_array<uint64_t> results;
  int64_t count;
};

TEST_CASE("every verb from many threads, handles, streams and graphs", "[soak]") {
  skip_without_gpu();
  constexpr int threads = 16;
  std::vector<soak_job> jobs;
  jobs.reserve(threads);
  for (int i = 0; i < threads; ++i) jobs.emplace_back(i);
  auto const common_stream = make_free_stream();
  device const common{common_stream.get()};
  auto const end = std::chrono::steady_clock::now() + std::chrono::seconds{setting("BITSPAN_SOAK_SECONDS", 3)};
  std::atomic<int64_t> rounds = 0;

  int64_t const wrong = sum_over_threads(threads, [&](int i) {
    soak_job const& job = jobs[i];
    dice random{static_cast<uint64_t>(i)};
    std::shared_ptr<CUgraphExec_st> graph;
    int64_t mine = 0;
    do {
      auto const own_stream = make_free_stream();
      device const handles[] = {common, device{common.stream()}, device{own_stream.get()}, device{cudaStreamPerThread}};
      device const& gpu = handles[random.below(4)];
      if (!graph || random.below(8) == 0)
        graph = capture(own_stream.get(), [&] { job.enqueue(handles[2]); }, cudaStreamCaptureModeThreadLocal);
      if (random.below(2) == 0) {
        job.enqueue(gpu);
      } else {
        check_cuda(cudaGraphLaunch(graph.get(), gpu.stream()));
      }
      mine += count(gpu, bit_span{job.words.view()}) != job.count;
      mine += job.results.fetch(gpu.stream()) != job.expected;
      ++rounds;
    } while (std::chrono::steady_clock::now() < end);
    return mine;
  });
  INFO(rounds << " rounds");
  REQUIRE(wrong == 0);
}

}  // namespace test
