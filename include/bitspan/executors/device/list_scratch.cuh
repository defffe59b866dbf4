// SPDX-License-Identifier: Apache-2.0
//
// How a list in host memory reaches a kernel.
#pragma once

#include "grid.cuh"
#include "submission.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// Host data as a kernel's argument, which unlike a copy never waits and can be captured in a graph.
struct parcel {
  static constexpr int capacity = 500;
  uint64_t words[capacity];
};

template <class Parcel>
__global__ void __launch_bounds__(block_threads) parcel_kernel(Parcel const __grid_constant__ from, span<uint64_t> to) {
  grid_lanes().each(to.ssize(), [&](int64_t i) { to[i] = from.words[i]; });
}

/// Device memory for a list, for the launches that are queued while this lives.
template <class T>
class list_scratch {
 public:
  list_scratch(device_place const& place, int64_t size) : work_{place.gpu, place.stream} {
    if (size > 0) items_ = {work_.borrow<T>(scratch_use::list, static_cast<size_t>(size) * sizeof(T)), size};
  }

  /// With what `write(span)` puts in host memory. A long list goes in one copy, from pinned memory. If there is none
  /// to spare, only a caller that `may_wait` can copy it from other memory.
  template <class Write>
  list_scratch(device_place const& place, int64_t size, Write const& write, bool may_wait) : list_scratch{place, size} {
    static_assert(sizeof(T) % 8 == 0);
    span<uint64_t> to{reinterpret_cast<uint64_t*>(items_.data()), items_.size_bytes() / 8};
    bool const is_long = to.size() > parcel::capacity;
    T* const pinned = is_long ? work_.borrow<T>(scratch_use::upload, to.size_bytes()) : nullptr;
    std::vector<parcel> parcels(pinned != nullptr ? 0 : detail::divide_up(to.size(), parcel::capacity));
    T* const from = pinned != nullptr ? pinned : reinterpret_cast<T*>(parcels.data());
    write(span<T>{from, size});
    if (pinned != nullptr || (is_long && may_wait && !work_.is_captured())) {
      check_cuda(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyHostToDevice, place.stream));
      return;
    }
    for (parcel const& words : parcels) {
      auto const part = to.first(detail::min<size_t>(to.size(), parcel::capacity));
      work_.launch(parcel_kernel<parcel>, 2, block_threads, words, part);
      to = to.subspan(part.size());
    }
  }

  span<T> items() const { return items_; }

 private:
  submission work_;
  span<T> items_;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
