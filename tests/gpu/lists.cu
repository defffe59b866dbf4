// SPDX-License-Identifier: Apache-2.0
//
// Lists of masks for `device`: where they may lie, how long they may be, and what a bad one does.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "../support/workload.cuh"

namespace test {

using namespace bitspan;
using Catch::Matchers::ContainsSubstring;
using view = bit_span<uint32_t>;
using words = std::vector<uint32_t>;

TEST_CASE_METHOD(gpu_side, "a list in pinned memory is copied and checked", "[lists][unsanitized]") {
  device_mask mask{gpu, 2'000, false};
  void* pinned = nullptr;
  check_cuda(cudaMallocHost(&pinned, 1'000 * sizeof(view)));
  span const list{static_cast<view*>(pinned), 1'000};
  auto const name_bits_from = [&](int64_t first) {
    for (int64_t i = 0; i < 1'000; ++i) list[i] = mask.bits().slice(first + i, first + i + 1);
  };
  name_bits_from(0);
  fill_each(gpu.async(), list, false);  // CUDA may wait when it loads a kernel.
  blockade stop{stream.get()};
  fill_each(gpu.async(), list, true);
  name_bits_from(1'000);
  REQUIRE(stop.release());
  REQUIRE(count(gpu, mask) == 1'000);
  REQUIRE(all(gpu, mask.bits().slice(0, 1'000)));
  list[5] = view::absent(1);
  REQUIRE_THROWS_WITH(fill_each(gpu, list, true), ContainsSubstring("the destination is an absent mask"));
  check_cuda(cudaFreeHost(pinned));
}

TEST_CASE_METHOD(gpu_side, "long host lists, direct and in a capture of any mode", "[lists]") {
  for (int64_t const n : {3'000, 300'000}) {
    device_mask out{gpu, 3 * n, false};
    std::vector const pieces(n, view::absent(3));
    auto const require_filled = [&] {
      REQUIRE(all(gpu, out));
      fill(gpu, out, false);
    };
    for (auto const mode : {cudaStreamCaptureModeRelaxed, cudaStreamCaptureModeGlobal}) {
      auto const graph = capture(stream.get(), [&] { concatenate(gpu, pieces, out); }, mode);
      concatenate(gpu, pieces, out);
      require_filled();
      concatenate(gpu.async(), pieces, out);
      require_filled();
      check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
      require_filled();
    }
  }
}

TEST_CASE_METHOD(gpu_side, "long host lists that queue up each keep their own items", "[lists][unsanitized]") {
  constexpr int64_t calls = 40;  // More than there is pinned memory for.
  device_mask mask{gpu, calls * 1'000, false};
  auto const fill_thousand = [&](int64_t call, bool value) {
    auto const part = mask.bits().slice(1'000 * call, 1'000 * call + 1'000);
    fill_each(gpu.async(), tabulate<view>(1'000, [&](int64_t i) { return part.slice(i, i + 1); }), value);
  };
  fill_each(gpu, std::vector{mask.bits().slice(0, 1)}, false);  // CUDA may wait when it loads a kernel.
  fill_thousand(0, false);
  blockade stop{stream.get()};
  for (int64_t call = 0; call < calls; ++call) fill_thousand(call, true);
  REQUIRE(stop.release());
  REQUIRE(all(gpu, mask));
}

TEST_CASE_METHOD(gpu_side, "compact_each takes as many steps for 2,000 columns as for 50", "[lists]") {
  device_mask keep{gpu, 40'000, true};
  device_mask out{gpu, 2'000 * keep.size(), false};
  auto const steps_for = [&](int64_t columns) {
    bit_matrix const rows{out.bits(), columns, keep.size()};
    auto const list =
        tabulate<filtered_column>(columns, [&](int64_t i) { return filtered_column::bits(keep, rows[i]); });
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    compact_each(gpu.async(), keep, list);
    check_cuda(cudaStreamEndCapture(stream.get(), &graph));
    size_t nodes = 0;
    check_cuda(cudaGraphGetNodes(graph, nullptr, &nodes));
    check_cuda(cudaGraphDestroy(graph));
    return nodes;
  };
  REQUIRE(steps_for(50) == 3);
  REQUIRE(steps_for(2'000) == 3);
}

/// Five words on the GPU, and a view of each.
struct five_words : gpu_side {
  words const before{0x0F0F0F0F, 0x00FF00FF, 0x12345678, 0x9ABCDEF0, 0};
  gpu_array<uint32_t> memory{before};
  words on_the_host{0};

  view word(int64_t i, int64_t size = 32) const { return view{memory.view()}.slice(32 * i, 32 * i + size); }
  view unreachable() { return view{on_the_host}; }
  static gpu_array<view> list(std::vector<view> const& views) { return gpu_array{views}; }
};

TEST_CASE_METHOD(five_words, "a call that waits refuses a bad list in device memory, and writes nothing", "[lists]") {
  auto const fold = [&](view second) { transform(gpu, counted(word(2)), bit_and{}, list({word(0), second}).view()); };
  REQUIRE_THROWS_WITH(fold(word(1, 31)), ContainsSubstring("sizes differ: 31 and 32"));
  REQUIRE_THROWS_WITH(fold(word(1, 40).slice(8, 40)), ContainsSubstring("the destination overlaps an input"));
  REQUIRE_THROWS_WITH(fold(unreachable()), ContainsSubstring("host memory given to the device executor"));
  auto const join = [&](view second) { concatenate(gpu, list({word(0), second}).view(), word(2, 64)); };
  REQUIRE_THROWS_WITH(join(word(1, 31)), ContainsSubstring("the pieces have 63 bits, but the destination has 64"));
  REQUIRE_THROWS_WITH(join(word(3)), ContainsSubstring("the destination overlaps an input"));
  REQUIRE_THROWS_WITH(join(unreachable()), ContainsSubstring("host memory given to the device executor"));
  REQUIRE(memory.fetch(gpu.stream()) == before);
}

TEST_CASE_METHOD(five_words, "transform and concatenate that do not wait, on a bad list", "[lists]") {
  transform(gpu, word(4), bit_and{}, list({word(0), word(2, 5), unreachable(), word(1)}).view());
  concatenate(gpu.async(), list({word(0, 8), unreachable(), word(0, 4)}).view(), word(2, 64));
  REQUIRE(memory.fetch(gpu.stream()) == words{before[0], before[1], 0xFFFFFF0F, 0x00000FFF, 0x000F000F});
  auto const endless = view::absent(std::numeric_limits<int64_t>::max());
  concatenate(gpu.async(), list({word(0, 8), endless, endless, word(0)}).view(), word(2));
  REQUIRE(memory.fetch(gpu.stream())[2] == 0xFFFFFF0F);
}

TEST_CASE_METHOD(five_words, "a batch skips the bad items of a list in device memory", "[lists]") {
  copy_each(gpu, list({word(0, 31), word(0), word(1, 40).slice(8, 40), unreachable(), word(0), word(1)}).view(),
            list({word(2), view::absent(32), word(2), word(3), unreachable(), word(4)}).view());
  fill_each(gpu, list({view::absent(32), unreachable(), word(0, 8)}).view(), true);
  REQUIRE(memory.fetch(gpu.stream()) == words{0x0F0F0FFF, before[1], before[2], before[3], before[1]});
  gpu_array const counts{std::vector<int64_t>(2, -7)};
  count_each(gpu, list({unreachable(), word(1)}).view(), counts.view());
  REQUIRE(counts.fetch(gpu.stream()) == std::vector<int64_t>{0, 16});
}

TEST_CASE_METHOD(five_words, "compact_each and transpose on a bad list in device memory", "[lists]") {
  gpu_array const columns{
      std::vector{filtered_column::bits(word(1, 31), word(2)), filtered_column::bits(word(1), word(4))}};
  REQUIRE_THROWS_WITH(compact_each(gpu, word(0), columns.view()),
                      ContainsSubstring("column 0 has 31 rows, but the mask has 32"));
  compact_each(gpu.async(), word(0), columns.view());
  transpose(gpu, list({word(0, 2), unreachable(), word(0, 3)}).view(), list({word(2, 2), word(3, 3)}).view());
  REQUIRE(memory.fetch(gpu.stream()) == words{before[0], before[1], before[2], before[3] | 7, 0x0F0F});
}

}  // namespace test
