// SPDX-License-Identifier: Apache-2.0
#include <bitspan/access/cut.hpp>
#include <catch2/catch_test_macros.hpp>

#include "../support/model.hpp"

namespace test {

static_assert(bitspan::detail::cut<32>{13, 1'000, 128, 128, 128}.inside_begin == 243);

TEST_CASE("a cut covers each position once, and its inside is aligned and has its halo", "[cut]") {
  dice random;
  for (int turn = 0; turn < 20'000; ++turn) {
    uint64_t const address = random.word();
    int64_t const size = random.any_scale(4'000);
    int const halo = 16 * static_cast<int>(random.below(10));
    int const line = 32 << random.below(6);
    int const step = 32 << random.below(3);
    bitspan::detail::cut<32> const pieces{address, size, halo, line, step};
    model covered(size);
    bool is_right =
        pieces.inside_size % step == 0 && (address + pieces.inside_begin) % line == 0 && pieces.inside_begin >= halo;
    is_right &= pieces.inside_size == 0 || pieces.inside_begin + pieces.inside_size + halo <= size;
    is_right &= pieces.edges <= (2 * halo + line + step) / 32 + 2;
    for (int64_t i = 0; i < pieces.inside_size; ++i) ++covered.at(pieces.inside_begin + i);
    for (int64_t i = 0; i < pieces.edges; ++i) {
      auto const [begin, end] = pieces.edge(i);
      is_right &= begin < end && (address + begin) / 32 == (address + end - 1) / 32;
      for (int64_t position = begin; position < end; ++position) ++covered.at(position);
    }
    if (!is_right || ones(covered) != size)
      FAIL(size << " bits at " << address << ", " << halo << " " << line << " " << step);
  }
  SUCCEED();
}

}  // namespace test
