// SPDX-License-Identifier: Apache-2.0
//
// Guarded buffers in device memory. The driver is reached through the runtime, so a program need not link libcuda.
#pragma once

#include <cuda.h>

#include "../executors/device/runtime.hpp"
#include "guarded_buffer.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace testing {

class device_pages {
 public:
  static constexpr memory_space space = memory_space::device;

  static guarded_pages map(size_t at_least) {
    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    check_cuda(cudaGetDevice(&kind.location.id));
    check_cuda(cudaSetDevice(kind.location.id));  // Makes its context current for the driver.
    size_t page = 0;
    call<decltype(cuMemGetAllocationGranularity)>("cuMemGetAllocationGranularity", &page, &kind,
                                                  CU_MEM_ALLOC_GRANULARITY_MINIMUM);

    auto const held = std::make_shared<mapping>();
    held->page = page;
    held->size = detail::divide_up(at_least, page) * page;
    call<decltype(cuMemAddressReserve)>("cuMemAddressReserve", &held->reserved, held->size + 2 * page, page, 0U, 0U);
    call<decltype(cuMemCreate)>("cuMemCreate", &held->memory, held->size, &kind, 0U);
    CUdeviceptr const first = held->reserved + page;
    call<decltype(cuMemMap)>("cuMemMap", first, held->size, 0U, held->memory, 0U);
    held->is_mapped = true;
    CUmemAccessDesc const access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    call<decltype(cuMemSetAccess)>("cuMemSetAccess", first, held->size, &access, 1U);
    return {held, {reinterpret_cast<uint8_t*>(first), held->size}};  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  /// The runtime's error codes have the same numbers as the driver's.
  template <class Function, class... Arguments>
  static void call(char const* name, Arguments... arguments) {
    check_cuda(static_cast<cudaError_t>(detail::driver_function<Function>(name)(arguments...)));
  }

  struct mapping {
    decltype(&cuMemUnmap) unmap = detail::driver_function<decltype(cuMemUnmap)>("cuMemUnmap");
    decltype(&cuMemRelease) release = detail::driver_function<decltype(cuMemRelease)>("cuMemRelease");
    decltype(&cuMemAddressFree) unreserve = detail::driver_function<decltype(cuMemAddressFree)>("cuMemAddressFree");
    size_t page = 0;
    size_t size = 0;
    CUdeviceptr reserved = 0;
    CUmemGenericAllocationHandle memory = 0;
    bool is_mapped = false;

    ~mapping() {
      cudaDeviceSynchronize();  // As cudaFree does.
      if (is_mapped) unmap(reserved + page, size);
      if (memory != 0) release(memory);
      if (reserved != 0) unreserve(reserved, size + 2 * page);
    }
  };
};

/// A stray access gives cudaErrorIllegalAddress, after which the process cannot use the GPU.
template <class T>
using guarded_device_buffer = guarded_buffer<T, device_pages>;

}  // namespace testing
BITSPAN_END_NAMESPACE
