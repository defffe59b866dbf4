// SPDX-License-Identifier: Apache-2.0
#include <sys/wait.h>

#include <bitspan/testing/guarded_buffer.hpp>
#include <catch2/catch_test_macros.hpp>
#include <csignal>

namespace test {

using bitspan::testing::guard;

/// The signal that ends a child process which reads element `index` of 16, or zero.
int signal_from_reading(int index, guard where) {
  bitspan::testing::guarded_host_buffer<unsigned> const words{16, where};
  pid_t const child = fork();
  if (child == 0) {
    std::signal(SIGSEGV, SIG_DFL);
    _exit(static_cast<int>(static_cast<unsigned volatile*>(words.data())[index]));
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST_CASE("one element beyond a guarded buffer faults", "[guards]") {
  REQUIRE(signal_from_reading(15, guard::after) == 0);
  REQUIRE(signal_from_reading(16, guard::after) == SIGSEGV);
  REQUIRE(signal_from_reading(0, guard::before) == 0);
  REQUIRE(signal_from_reading(-1, guard::before) == SIGSEGV);
}

}  // namespace test
