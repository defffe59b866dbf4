// SPDX-License-Identifier: Apache-2.0
//
// Thin wrappers of the CUDA runtime: its errors as exceptions, and its thread-local settings as scopes.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "../../views/checks.hpp"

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

namespace detail {

/// Makes a GPU current on this thread, and lets the thread allocate and wait while it or another captures a graph,
/// which CUDA would otherwise answer by ending that capture. It restores both settings.
class gpu_scope {
 public:
  explicit gpu_scope(int gpu) : gpu_{gpu} {
    check_cuda(cudaGetDevice(&earlier_gpu_));
    if (earlier_gpu_ != gpu_) check_cuda(cudaSetDevice(gpu_));
    cudaThreadExchangeStreamCaptureMode(&earlier_mode_);
  }
  gpu_scope(gpu_scope const&) = delete;
  gpu_scope& operator=(gpu_scope const&) = delete;
  ~gpu_scope() {
    cudaThreadExchangeStreamCaptureMode(&earlier_mode_);
    if (earlier_gpu_ != gpu_) cudaSetDevice(earlier_gpu_);
  }

 private:
  int gpu_;
  int earlier_gpu_ = 0;
  cudaStreamCaptureMode earlier_mode_ = cudaStreamCaptureModeRelaxed;
};

/// A function of the driver, found through the runtime so that a program need not link libcuda.
template <class Function>
Function* driver_function(char const* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check_cuda(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
#else
  check_cuda(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault));
#endif
  if (function == nullptr) throw cuda_error{cudaErrorSymbolNotFound};
  return reinterpret_cast<Function*>(function);
}

inline cudaMemoryType memory_type(void const* data) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, data));
  return attributes.type;
}

inline int gpu_attribute(cudaDeviceAttr attribute, int gpu) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, gpu));
  return value;
}

/// Where a handle's work goes.
struct device_place {
  cudaStream_t stream;
  int gpu = 0;
  int64_t multiprocessors = 0;

  explicit device_place(cudaStream_t on) : stream{on} {
    check_cuda(cudaGetDevice(&gpu));
    multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount, gpu);
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
