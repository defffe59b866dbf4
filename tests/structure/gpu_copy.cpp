// SPDX-License-Identifier: Apache-2.0
//
// The GPU's copy on the CPU, between guard pages and under ASan. mutants.sh builds it with faults, which it must
// notice.
#include "../support/gpu_policy_side.hpp"
#include "../support/model.hpp"

int main() try {
  using namespace bitspan::testing;
  test::dice random;
  for (int turn = 0; turn < 4'000; ++turn) {
    int64_t const size = 1 + random.below(3'000);
    int64_t const from = random.below(8);
    int64_t const to = random.below(128);
    auto const bytes = random.values<uint8_t>((from + size + 7) / 8);
    guarded_host_buffer<uint8_t> const in{test::length(bytes), turn % 2 == 0 ? guard::before : guard::after};
    std::ranges::copy(bytes, in.data());
    uint8_t const* const words = turn % 3 == 0 ? bytes.data() : in.data();  // An aligned load never meets a guard page.
    std::vector<uint32_t> out((to + size + 31) / 32);
    auto expected = out;
    test::overwrite(expected, to, test::part(test::bits_of(bytes), from, from + size));
    bitspan::copy(test::gpu_policy::grid{{}, turn}, bitspan::bit_span{words, from, from + size},
                  bitspan::bit_span{out.data(), to, to + size});
    if (out != expected) return 1;
  }
} catch (std::exception const& error) {
  std::puts(error.what());
  return 2;
}
