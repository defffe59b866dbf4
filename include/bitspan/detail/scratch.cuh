// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "../device_memory.hpp"
#include "../kernels/meeting.cuh"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Words of scratch for each item of a list: two views, for `copy_each`.
inline constexpr size_t words_per_item = 2 * sizeof(bit_span<uint8_t>) / 8;

/// All that a `device` executor owns.
class scratch {
 public:
  scratch(cudaStream_t stream, device_allocator allocator) : stream_{stream}, allocator_{std::move(allocator)} {
    int gpu = 0;
    check_cuda(cudaGetDevice(&gpu));
    check_cuda(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, gpu));
    result_ = pinned(1);
    meeting_ = detail::allocate<meeting>(allocator_, 1, stream);
    check_cuda(cudaMemsetAsync(meeting_.get(), 0, offsetof(meeting, deferred), stream));
    reserve(128 * words_per_item);
  }

  cudaStream_t stream() const { return stream_; }
  device_allocator const& allocator() const { return allocator_; }
  int64_t multiprocessors() const { return multiprocessors_; }
  meeting* meeting_place() const { return meeting_.get(); }
  /// Host memory that kernels write to, so that a result needs no copy.
  void* result() const { return result_.get(); }
  span<uint64_t> lists() const { return {lists_.back().get(), list_words_}; }

  void reserve(size_t words) {
    if (words <= list_words_) return;
    words = detail::max(words, 2 * list_words_);
    lists_.push_back(detail::allocate<uint64_t>(allocator_, words, stream_));
    list_words_ = words;
  }

  /// Through pinned memory, for which it waits until the last upload has left.
  template <class Write>
  void upload(span<uint64_t> to, Write const& write) {
    if (!uploaded_) {
      cudaEvent_t event = nullptr;
      check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
      uploaded_ = {event, cudaEventDestroy};
    }
    check_cuda(cudaEventSynchronize(uploaded_.get()));
    if (staged_words_ < to.size()) {
      staged_ = pinned(list_words_);
      staged_words_ = list_words_;
    }
    write(staged_.get());
    check_cuda(cudaMemcpyAsync(to.data(), staged_.get(), to.size_bytes(), cudaMemcpyHostToDevice, stream_));
    check_cuda(cudaEventRecord(uploaded_.get(), stream_));
  }

 private:
  static owned<void> pinned(size_t words) {
    void* memory = nullptr;
    check_cuda(cudaHostAlloc(&memory, 8 * words, cudaHostAllocMapped | cudaHostAllocPortable));
    return {memory, cudaFreeHost};
  }
  cudaStream_t stream_;
  device_allocator allocator_;
  int multiprocessors_ = 0;
  owned<void> result_;
  owned<meeting> meeting_;
  std::vector<owned<uint64_t>> lists_;  // The smaller, earlier ones stay, as a captured graph may use them.
  size_t list_words_ = 0;
  owned<void> staged_;
  size_t staged_words_ = 0;
  owned<CUevent_st> uploaded_;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
