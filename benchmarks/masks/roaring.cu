// SPDX-License-Identifier: Apache-2.0
#include "../../tests/support/roaring_model.hpp"
#include "data.cuh"

namespace bench {

/// The set bits of some words, as array or bitset containers.
std::vector<uint8_t> as_roaring(span<uint32_t> on_gpu) {
  std::vector<uint32_t> words(on_gpu.size());
  check_cuda(cudaMemcpy(words.data(), on_gpu.data(), on_gpu.size_bytes(), cudaMemcpyDefault));
  test::roaring_set set;
  for (size_t first = 0; first < words.size(); first += 2'048) {
    std::vector<int> members;
    for (size_t i = 0; i < 65'536 && first + i / 32 < words.size(); ++i) {
      if ((words[first + i / 32] >> i % 32 & 1) != 0) members.push_back(static_cast<int>(i));
    }
    if (!members.empty()) set[static_cast<int64_t>(first / 2'048)] = std::move(members);
  }
  return test::serialised(set, test::model(set.size(), 0));
}

void roaring(harness const& timer) {
  constexpr int64_t n = 1'000'000'000;
  bitspan::device const gpu{timer.stream()};
  masks const destination{n, 1, 1};
  auto const out = destination.view(0, 0);
  for (int const per_mille : {1, 500}) {
    auto const words = words_of_density(n, per_mille);
    array const bytes{as_roaring(words.view())};
    auto const expected = [bits = bit_span{words.view()}] __device__(int64_t i) { return bit(bits, i); };
    timer.run(n,
              {per_mille == 1 ? "roaring_sparse" : "roaring_dense", bytes.view().ssize(), n / 8,
               [&](int) { return from_roaring(gpu, bytes.view(), out); }, [&] { return wrong_bits(out, expected); }});
  }
}

}  // namespace bench
