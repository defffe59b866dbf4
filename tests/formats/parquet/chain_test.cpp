// SPDX-License-Identifier: Apache-2.0
//
// On the CPU the reader follows a chain in one segment. Here it takes as many as a GPU does, under the sanitizers.
#include "parquet/read/byte_arrays.hpp"
#include "parquet/read/hybrid.hpp"

#include <catch2/catch_test_macros.hpp>

#include <map>
#include <random>

namespace formats::parquet {
namespace {

/// Shares the segments out as three lanes would, and does their work in turn.
struct three_lanes : bitspan::host_executor {
  static int size() { return 3; }
};

template <class Chain>
void check_against_one_walk(Chain const& chain, uint32_t count) {
  std::map<uint32_t, uint32_t> wanted;
  uint32_t at = 0;
  for (uint32_t before = 0; before < count && at != nowhere; at = chain.at(at).next) {
    wanted[at] = before;
    before += chain.at(at).items;
  }
  for (int const segments : {1, 2, 32, 256}) {
    std::vector<chain_segment> room(segments);
    std::map<uint32_t, uint32_t> visited;
    auto const visit = [&](uint32_t position, chain_link, uint32_t before) { visited[position] += before; };
    REQUIRE(follow_chain(three_lanes{}, chain, count, view_of(room), visit) == (at != nowhere));
    if (at != nowhere) REQUIRE(visited == wanted);
  }
}

TEST_CASE("guesses do not change which links are found", "[chains]") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    bool const has_strings = seed % 2 == 0;
    int const width = 1 + static_cast<int>(random() % 3);
    auto const variety = 1U << random() % 9;  // Of the payload's bytes. Small ones look like headers.
    auto const longest = 1U << random() % 7;
    std::vector<uint8_t> bytes;
    uint32_t count = 0;
    for (auto links = 1 + random() % 500; links > 0; --links) {
      auto const length = static_cast<uint8_t>(random() % longest);
      bool const is_packed = random() % 2 == 0;
      bytes.push_back(has_strings ? length : static_cast<uint8_t>(length * 2 + (is_packed ? 1 : 0)));
      if (has_strings) bytes.resize(bytes.size() + 3);
      int const payload = has_strings ? length : is_packed ? length * width : 1;
      for (int i = 0; i < payload; ++i) bytes.push_back(static_cast<uint8_t>(random() % variety));
      count += has_strings ? 1 : length * (is_packed ? 8 : 1);
    }
    if (seed % 3 == 0) bytes[random() % bytes.size()] = 0xFF;
    for (uint32_t const asked : {count / 2, count, count + 1}) {
      if (has_strings) check_against_one_walk(plain_strings{view_of(bytes), std::ssize(bytes) / count}, asked);
      if (!has_strings) check_against_one_walk(hybrid_stream{view_of(bytes), width}, asked);
    }
  }
}

}  // namespace
}  // namespace formats::parquet
