// SPDX-License-Identifier: Apache-2.0
//
// A loop spread over the CPU's cores.
#pragma once

#include <cstdint>
#include <functional>
#include <future>

namespace formats {

/// Calls `body(i)` for each i in [0, count), in any order and from several threads.
/// Of the exceptions, that of the lowest i is rethrown, so every run gives the same report.
void parallel_for(std::int64_t count, std::function<void(std::int64_t)> const& body);

/// A `parallel_for` that runs while its owner does something else. The destructor waits for it.
class background_loop {
 public:
  background_loop(std::int64_t count, std::function<void(std::int64_t)> body);
  background_loop(background_loop const&) = delete;
  background_loop& operator=(background_loop const&) = delete;
  ~background_loop() { done_.wait(); }

  /// Waits, and rethrows as `parallel_for` does.
  void finish() const { done_.get(); }

 private:
  std::shared_future<void> done_;
};

}  // namespace formats
