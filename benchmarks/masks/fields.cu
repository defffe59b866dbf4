// SPDX-License-Identifier: Apache-2.0
#include "data.cuh"

namespace bench {

void fields_of_width(harness const& timer, int width, int64_t n, std::string const& suffix) {
  bitspan::device const gpu{timer.stream()};
  masks const in{n * width, 1, 2};
  array<uint32_t> const values{n};
  masks const destination{n, 1, 1};
  auto const fields = [&](int turn) { return bitspan::packed_span{in.view(turn), width, n}; };
  auto const field = [width, bits = in.view(0)] __device__(int64_t i) {
    uint32_t value = 0;
    for (int k = 0; k < width; ++k) value |= uint32_t{bit(bits, i * width + k)} << k;
    return value;
  };
  auto const differs = [field, all = values.view()] __device__(int64_t i) { return all[i] != field(i); };
  timer.run(n, {"packed_unpack" + suffix, n * width / 8, 4 * n,
                [&](int turn) { unpack(gpu, fields(turn), values.view()); }, [&] { return tally(n, differs); }});
  if (!suffix.empty()) return;

  auto const out = destination.view(0, 0);
  auto const is_wanted = [field] __device__(int64_t i) { return field(i) >= 100 && field(i) < 1'000; };
  int64_t count = 0;
  timer.run(
      n, {"packed_where", n * width / 8, n / 8,
          [&](int turn) { return count = copy(gpu, where(fields(turn), bitspan::in_range{100, 1'000}), counted(out)); },
          [&] { return wrong_bits(out, is_wanted, count); }});
  unpack(gpu, fields(1), values.view());
  timer.run(n, {"packed_pack", 4 * n, n * width / 8, [&](int) { return pack(gpu, values.view(), fields(0)); },
                [&] { return tally(n, differs); }});
}

void fields(harness const& timer) {
  fields_of_width(timer, 12, 1'000'000'000, "");
  for (int width = 1; width <= 32; ++width)
    fields_of_width(timer, width, 200'000'000, std::string{"_"} += std::to_string(width));
}

}  // namespace bench
