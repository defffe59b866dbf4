// SPDX-License-Identifier: Apache-2.0
#include "../support/croaring.hpp"

#include <catch2/catch_test_macros.hpp>

#include "../support/roaring_model.hpp"

namespace test {

model written_by_croaring(roaring_set const& set, bool is_64, bool has_runs) {
  std::shared_ptr<roaring_bitmap_t> const narrow{roaring_bitmap_create(), roaring_bitmap_free};
  std::shared_ptr<roaring64_bitmap_t> const wide{roaring64_bitmap_create(), roaring64_bitmap_free};
  for (auto const& [key, members] : set) {
    for (int const member : members) {
      roaring_bitmap_add(narrow.get(), static_cast<uint32_t>(key << 16 | member));
      roaring64_bitmap_add(wide.get(), key << 16 | member);
    }
  }
  if (has_runs) {
    roaring_bitmap_run_optimize(narrow.get());
    roaring64_bitmap_run_optimize(wide.get());
  }
  model bytes(is_64 ? roaring64_bitmap_portable_size_in_bytes(wide.get())
                    : roaring_bitmap_portable_size_in_bytes(narrow.get()));
  auto* const text = reinterpret_cast<char*>(bytes.data());
  bytes.resize(is_64 ? roaring64_bitmap_portable_serialize(wide.get(), text)
                     : roaring_bitmap_portable_serialize(narrow.get(), text));
  return bytes;
}

TEST_CASE("what CRoaring writes reads the same, and it reads what the tests write", "[croaring]") {
  dice random;
  for (int turn = 0; turn < 40; ++turn) {
    bool const is_64 = turn % 2 == 0;
    int64_t const first_key = turn % 3 == 0 ? 0 : is_64 ? 3 * 65'536 - 3 : 65'529;
    auto const set = random_set(random, first_key, 6);
    int64_t const first = (first_key << 16) + random.any_scale(200'000);
    auto const expected = window_of(set, first, 480'000);
    auto const theirs = written_by_croaring(set, is_64, turn % 5 != 0);
    REQUIRE(first_difference(window_by_bitspan(bitspan::host, theirs, is_64, first, 480'000), expected) == -1);
    auto const ours = is_64 ? serialised64(set, random) : serialised(set, random);
    REQUIRE((window_by_croaring(ours, is_64, first, 480'000) == expected));
  }
}

}  // namespace test
