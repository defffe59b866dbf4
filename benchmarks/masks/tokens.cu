// SPDX-License-Identifier: Apache-2.0
//
// Token masks on a batch of logits, in a replayed graph. The values are only moved, so integers stand in for floats.
#include "data.cuh"

namespace bench {

template <class T>
void token_masks(harness const& timer, std::string const& name, int64_t rows, int per_mille) {
  constexpr int64_t vocabulary = 151'665;
  constexpr int64_t pitch = 152'064;
  constexpr int64_t mask_pitch = (vocabulary + 31) / 32 * 32;
  auto const gpu = bitspan::device{timer.stream()}.async();
  auto const words = words_of_density(rows * mask_pitch, per_mille);
  bitspan::bit_matrix const allowed{bit_span{words.view()}, rows, vocabulary, mask_pitch};
  auto const values = tabulate<T>(rows * pitch, [] __device__(int64_t i) { return hash(i) | 1; });
  bitspan::span_2d const logits{values.view(), rows, vocabulary, pitch};
  auto const is_wrong = [allowed, all = values.view()] __device__(int64_t i) {
    bool const stays = i % pitch >= vocabulary || bit(allowed[i / pitch], i % pitch);
    return all[i] != (stays ? static_cast<T>(hash(i) | 1) : T{0});
  };
  int64_t const cells = rows * vocabulary;
  timer.run(cells, {name,
                    cells / 8,
                    cells * int64_t{sizeof(T)} * (1000 - per_mille) / 1000,
                    [&](int) { fill_where_clear(gpu, allowed, logits, 0); },
                    [&] { return tally(rows * pitch, is_wrong); },
                    {},
                    true});
}

void tokens(harness const& timer) {
  for (auto const& [share, per_mille] : {std::pair{"few", 1}, {"half", 500}, {"most", 970}}) {
    for (int64_t const rows : {1, 8, 64, 512}) {
      token_masks<std::uint16_t>(timer, std::string{"graph_token_bf16_"} + share, rows, per_mille);
      token_masks<uint32_t>(timer, std::string{"graph_token_fp32_"} + share, rows, per_mille);
    }
  }
}

}  // namespace bench
