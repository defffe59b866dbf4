// SPDX-License-Identifier: Apache-2.0
//
// A libFuzzer target. The first two bytes choose the format and the window. `host` and the GPU's policy must agree on
// the rest, and where CRoaring takes it too, agree with that.
#include "../support/croaring.hpp"
#include "../support/gpu_policy_side.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace test;
  if (size < 2) return 0;
  bool const is_64 = data[0] % 2 != 0;
  int64_t const first = std::max<int64_t>((int64_t{data[0] / 2 % 2} << 32) + (data[0] / 4 << 16) - 4 * data[1], 0);
  model const bytes(data + 2, data + size);
  auto const outcome = [&](auto const& on) -> std::pair<model, bitspan::roaring_error> {
    try {
      return {window_by_bitspan(on, bytes, is_64, first, 700), bitspan::roaring_error::none};
    } catch (bitspan::damaged_roaring const& damage) {
      return {{}, damage.error};
    }
  };
  auto const ours = outcome(bitspan::host);
  if (ours != outcome(gpu_policy::grid{{}, 0})) std::abort();
  if (ours.second != bitspan::roaring_error::none) return 0;
  if (auto const theirs = window_by_croaring(bytes, is_64, first, 700); theirs && ours.first != *theirs) std::abort();
  return 0;
}
