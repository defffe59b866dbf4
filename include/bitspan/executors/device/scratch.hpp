// SPDX-License-Identifier: Apache-2.0
//
// The memory that calls on `device` borrow. It belongs to the work that uses it, and never to an executor.
//
// A pool serves one CUDA context and one copy of the library. It is never destroyed, so it makes no CUDA call at exit.
#pragma once

#include <semaphore.h>

#include <mutex>
#include <vector>

#include "runtime.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// A piece of scratch keeps one use for good, since each kernel leaves its own layout ready for its next launch.
/// Those before `list` start as zeros, and those after it are in host memory.
enum class scratch_use : uint8_t { counters, fold, scan, queue, list, upload, result };

/// A stream's number, which CUDA never gives to another, though it does reuse handles.
using stream_id = unsigned long long;
inline constexpr stream_id no_stream = ~stream_id{0};

struct scratch {
  scratch_use use;
  size_t bytes;
  void* memory = nullptr;
  bool needs_zeros = true;
  stream_id pending_on = no_stream;  // Where its last call may still be running,
  cudaEvent_t last_use = nullptr;    // until this has happened.
  sem_t graph_ended{};               // Posted when the graph that holds it is gone.
};

class scratch_pool {
 public:
  /// Past either limit, a call queues behind an earlier user of some scratch, in place of getting more.
  static constexpr size_t most_bytes = size_t{32} << 20;
  static constexpr size_t most_of_one_size = 256;
  static constexpr size_t most_uploads = 16;

  /// That of this thread's context, which `cudaDeviceReset` replaces. Hidden, so each shared library has its own.
  __attribute__((visibility("hidden"))) static scratch_pool& current() {
    static auto* const context_id = driver_function<int(void*, unsigned long long*)>("cuCtxGetId");
    static std::mutex newest_mutex;
    static scratch_pool* newest = nullptr;
    unsigned long long context = 0;
    check_cuda(static_cast<cudaError_t>(context_id(nullptr, &context)));
    std::lock_guard const lock{newest_mutex};
    for (scratch_pool* pool = newest; pool != nullptr; pool = pool->older_) {
      if (pool->context_ == context) return *pool;
    }
    return *(newest = new scratch_pool{context, newest});
  }

  /// Scratch for the caller alone, which has no memory yet if it is new. For `no_stream` it is not pending anywhere.
  /// Nor is an upload, which the host writes at once. For that there is none if too many are pending.
  scratch* take(scratch_use use, size_t bytes, stream_id stream) {
    std::lock_guard const lock{mutex_};
    if (use == scratch_use::upload) stream = no_stream;
    auto& [shelf_use, size, idle, in_graphs] = shelf_for(use, bytes);
    for (size_t i = idle.size(); i-- > 0;) {
      if (idle[i]->pending_on == stream || idle[i]->pending_on == no_stream) return remove(idle, i);
    }
    for (size_t i = 0; i < in_graphs.size(); ++i) {
      if (sem_trywait(&in_graphs[i]->graph_ended) != 0) continue;
      bytes_ += size;
      return remove(in_graphs, i);
    }
    for (size_t i = 0; i < idle.size(); ++i) {
      if (cudaEventQuery(idle[i]->last_use) != cudaSuccess) continue;
      idle[i]->pending_on = no_stream;
      return remove(idle, i);
    }
    bool const is_full = bytes_ + size > most_bytes || idle.size() >= most_of_one_size;
    if (use == scratch_use::upload && (is_full || idle.size() >= most_uploads)) return nullptr;
    if (is_full && stream != no_stream && !idle.empty()) return remove(idle, 0);
    bytes_ += size;
    auto* const fresh = new scratch{use, size};
    sem_init(&fresh->graph_ended, 0, 0);
    return fresh;
  }

  void put_back(scratch* piece, bool is_in_graph) {
    std::lock_guard const lock{mutex_};
    shelf& mine = shelf_for(piece->use, piece->bytes);
    (is_in_graph ? mine.in_graphs : mine.idle).push_back(piece);
    if (is_in_graph) bytes_ -= piece->bytes;
  }

 private:
  /// The pieces of one use and size that no call has now, the oldest first.
  struct shelf {
    scratch_use use;
    size_t bytes;
    std::vector<scratch*> idle;
    std::vector<scratch*> in_graphs;
  };

  scratch_pool(unsigned long long context, scratch_pool* older) : context_{context}, older_{older} {}

  shelf& shelf_for(scratch_use use, size_t bytes) {
    size_t const size = size_t{1} << (highest_set_bit(detail::max<size_t>(bytes, 512) - 1) + 1);
    for (shelf& each : shelves_) {
      if (each.use == use && each.bytes == size) return each;
    }
    return shelves_.emplace_back(shelf{use, size, {}, {}});
  }

  static scratch* remove(std::vector<scratch*>& pieces, size_t index) {
    scratch* const piece = pieces[index];
    pieces.erase(pieces.begin() + static_cast<int64_t>(index));
    return piece;
  }

  unsigned long long context_;
  scratch_pool* older_;
  std::mutex mutex_;
  std::vector<shelf> shelves_;
  size_t bytes_ = 0;  // Of all pieces but those of graphs.
};

}  // namespace detail
BITSPAN_END_NAMESPACE
