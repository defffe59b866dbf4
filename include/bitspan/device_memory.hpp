// SPDX-License-Identifier: Apache-2.0
//
// CUDA errors as exceptions, and the device memory that an executor or a mask owns.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <string>

#include "detail/checks.hpp"

BITSPAN_BEGIN_NAMESPACE

class cuda_error : public std::runtime_error {
 public:
  explicit cuda_error(cudaError_t code)
      : std::runtime_error{std::string{"bitspan: "} + cudaGetErrorName(code) + ": " + cudaGetErrorString(code)},
        code_{code} {}
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so not again by the caller's next check.
  throw cuda_error{status};
}

/// Where device memory comes from. Both calls are ordered on the stream. Blocks are aligned to 8 bytes or more.
struct device_allocator {
  std::function<void*(size_t bytes, cudaStream_t)> allocate = [](size_t bytes, cudaStream_t) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes));
    return memory;
  };
  std::function<void(void*, size_t bytes, cudaStream_t)> deallocate = [](void* memory, size_t, cudaStream_t) {
    cudaFree(memory);
  };
};

namespace detail {

template <class T>
using owned = std::unique_ptr<T, std::function<void(T*)>>;

/// Uninitialised. The stream must outlive it.
template <class T>
owned<T> allocate(device_allocator const& allocator, size_t count, cudaStream_t stream) {
  size_t const bytes = count * sizeof(T);
  std::function<void(T*)> release = [free = allocator.deallocate, bytes, stream](T* memory) {
    free(memory, bytes, stream);
  };
  void* const memory = count == 0 ? nullptr : allocator.allocate(bytes, stream);
  if (count != 0 && memory == nullptr) throw cuda_error{cudaErrorMemoryAllocation};
  return {static_cast<T*>(memory), std::move(release)};
}

}  // namespace detail
BITSPAN_END_NAMESPACE
