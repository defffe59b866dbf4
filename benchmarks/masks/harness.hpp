// SPDX-License-Identifier: Apache-2.0
//
// Timing and reporting for the mask benchmarks. docs/performance.md gives the method.
#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

/// Mask inputs rotate through this many buffers, so that a large one is never still in the cache.
inline constexpr int turns = 8;

/// What is timed: `f(turn)`. One that returns a value has waited for its stream, and the harness waits for any other.
struct call {
  std::function<void(int)> f;
  bool waits = false;

  call() = default;
  template <std::invocable<int> F>
  call(F const& function) : f{function}, waits{!std::is_void_v<std::invoke_result_t<F, int>>} {}
};

struct job {
  std::string name;
  /// The bytes that any implementation must read and write.
  int64_t reads;
  int64_t writes;
  call ours;
  /// How many results of `ours(0)` are wrong.
  std::function<int64_t()> errors;
  /// The same work by CUB, Thrust or raw intrinsics, where there is a plain way to write it.
  call baseline = {};
  /// Whether the time is that of one call among many in a replayed graph.
  bool in_graph = false;
};

struct options {
  std::vector<std::string> prefixes;
  int calls = 31;
  bool csv = false;
  bool alone = false;
};

/// Uninitialised device memory.
std::shared_ptr<void> allocate(int64_t bytes);

std::shared_ptr<CUstream_st> make_stream();

class harness {
 public:
  explicit harness(options chosen);

  cudaStream_t stream() const { return stream_.get(); }
  /// Whether any case that starts with `family` will run, and so needs its inputs.
  bool wants(std::string const& family) const;
  /// Times the job, a memcpy or memset of as many bytes, and the baseline. Throws if a result is wrong.
  /// Returns the ceiling's time over the job's, or 0 if either was left out.
  double run(int64_t bits, job const& work) const;

 private:
  double microseconds(call const& timed) const;
  double microseconds_in_graph(call const& timed) const;
  double ceiling(job const& work) const;

  options options_;
  std::shared_ptr<CUstream_st> stream_;
};

void sweeps(harness const& timer, int64_t bits);
void batches(harness const& timer, int64_t bits);
void selections(harness const& timer, int64_t bits);
void expressions(harness const& timer, int64_t bits);
void groups(harness const& timer, int64_t bits);
/// These have sizes of their own.
void graphs(harness const& timer);
void shapes(harness const& timer);
void tables(harness const& timer);
void matrices(harness const& timer);
void tokens(harness const& timer);
void fields(harness const& timer);
void roaring(harness const& timer);

}  // namespace bench
