// SPDX-License-Identifier: Apache-2.0
//
// Both readers on the files that FUZZ_INPUTS names: the seeds of write_seeds.py, or a fuzzer's corpus.
#include "exercise.hpp"
#include "test_side.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

namespace formats::inline SIDE {
namespace {

/// Calls `use(is_orc, bytes)` for each file in a folder's `orc` and `parquet` folders.
template <class Use>
void for_each_input(Use use) {
  require_side();
  char const* const folder = std::getenv("FUZZ_INPUTS");
  if (folder == nullptr) throw std::runtime_error{"FUZZ_INPUTS must name the output of write_seeds.py"};
  for (bool const is_orc : {false, true}) {
    std::filesystem::directory_iterator const entries{std::filesystem::path{folder} / (is_orc ? "orc" : "parquet")};
    std::vector<std::filesystem::path> paths{begin(entries), end(entries)};
    REQUIRE(!paths.empty());
    std::sort(paths.begin(), paths.end());
    for (auto const& path : paths) {
      CAPTURE(path.native());
      file_source const file{path};
      use(is_orc, file.read({0, file.size()}));
    }
  }
}

void mutate(std::mt19937& random, std::vector<uint8_t>& bytes) {
  auto const at = static_cast<int64_t>(random() % bytes.size());
  switch (random() % 5) {
    case 0: bytes[at] ^= static_cast<uint8_t>(1U << random() % 8); break;
    case 1: bytes[at] = static_cast<uint8_t>(random()); break;
    case 2: bytes[at] = static_cast<uint8_t>(bytes[at] + (random() % 2 == 0 ? 2 : -2)); break;
    case 3: std::fill_n(bytes.begin() + at, smaller(std::ssize(bytes) - at, 4), random() % 2 == 0 ? 0 : 0xFF); break;
    default: bytes.erase(bytes.begin() + at);
  }
}

TEST_CASE("every input is read or refused", "[replay]") {
  for_each_input(
      [](bool is_orc, std::vector<uint8_t> const& bytes) { CHECK_NOTHROW(exercise(is_orc, view_of(bytes))); });
}

TEST_CASE("a mutated file is read or refused", "[mutations]") {
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): every run tries the same files
  int64_t seen[2][3] = {};
  for_each_input([&](bool is_orc, std::vector<uint8_t> const& seed) {
    if (seed.size() < 16) return;
    for (int trial = 0; trial < (side_is_device ? 8 : 60); ++trial) {
      CAPTURE(trial);
      auto bytes = seed;
      for (int i = 0; i <= trial % 3; ++i) mutate(random, bytes);
      REQUIRE_NOTHROW(++seen[is_orc ? 1 : 0][static_cast<int>(exercise(is_orc, view_of(bytes)))]);
    }
  });
  for (auto const& [read, refused, too_large] : seen) {
    CHECK(read > too_large);
    CHECK(refused > too_large);
  }
}

}  // namespace
}  // namespace formats::inline SIDE
