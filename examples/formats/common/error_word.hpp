// SPDX-License-Identifier: Apache-2.0
//
// How a kernel reports bad data: it raises a code, stops its own work, and the host looks after the launch.
#pragma once

#include "common/memory.hpp"

#include <cuda/atomic>

#include <optional>

namespace formats {

/// The kernel's end. `Code` is an enum of fewer than 256 values.
template <class Code>
struct error_word {
  span<uint64_t> word;

  /// `where` is the kernel's own index, such as a page. The lowest one wins, so every run gives the same report.
  BITSPAN_HOST_DEVICE void raise(Code code, int64_t where) const {
    cuda::atomic_ref<uint64_t, cuda::thread_scope_device>{word[0]}.fetch_min(
        static_cast<uint64_t>(where) << 8 | static_cast<uint8_t>(code), cuda::memory_order_relaxed);
  }
};

/// The host's end.
template <class Code>
class error_flag {
 public:
  struct report {
    Code code;
    int64_t where;
  };

  explicit error_flag(memory& space) : word_{space.upload(std::vector{clear})} {}

  error_word<Code> word() { return {word_.view()}; }

  /// Waits for the kernels launched so far.
  std::optional<report> raised() const {
    uint64_t const value = word_.download().front();
    if (value == clear) return std::nullopt;
    return report{static_cast<Code>(value & 0xFF), static_cast<int64_t>(value >> 8)};
  }

 private:
  static constexpr uint64_t clear = ~uint64_t{0};
  buffer<uint64_t> word_;
};

}  // namespace formats
