// SPDX-License-Identifier: Apache-2.0
//
// A side is where a test body runs. It has memory, a way to reach it, and `run(verb, arguments...)`.
#pragma once

#include <bitspan/bitspan.hpp>
#include <bitspan/testing/guarded_buffer.hpp>
#include <cstring>

namespace test {

struct host_side {
  using pages = bitspan::testing::host_pages;
  /// Whether there is time for every range, and not only for the boundaries and a sample.
  static constexpr bool is_exhaustive = true;
  /// Whether the caller is host code that sees the call's value, and so gets an exception for a short output.
  static constexpr bool sees_values = true;
  static constexpr bool takes_host_lists = true;
  static constexpr std::int64_t largest = 300'000;

  static void move(void* to, void const* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

  template <class Verb, class... Arguments>
  auto run(Verb verb, Arguments... arguments) const {
    return verb(bitspan::host, arguments...);
  }
};

}  // namespace test
