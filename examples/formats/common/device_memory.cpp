// SPDX-License-Identifier: Apache-2.0
#include "common/memory.hpp"

#include <cuda_runtime_api.h>

#include <bit>
#include <stdexcept>
#include <string>

namespace formats {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Or the next launch would report it again.
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc{};
  throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
}

constexpr std::size_t largest_spare = 1 << 20;
constexpr std::size_t most_spare_bytes = 1 << 30;

std::size_t block_size(std::size_t bytes) { return bytes <= largest_spare ? std::bit_ceil(bytes) : bytes; }

}  // namespace

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

device_memory::device_memory() : device_memory{cudaStreamPerThread} {}

void device_memory::zero(span<uint8_t> bytes) {
  if (!bytes.empty()) check(cudaMemsetAsync(bytes.data(), 0, bytes.size(), stream()));
}

void device_memory::send(bytes_view from, span<uint8_t> to) {
  if (from.size() != to.size()) throw std::invalid_argument{"copy between spans of different sizes"};
  if (from.empty()) return;
  check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDefault, stream()));
}

void device_memory::copy(bytes_view from, span<uint8_t> to) {
  send(from, to);
  if (!from.empty()) check(cudaStreamSynchronize(stream()));
}

void* device_memory::acquire(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes));
  return data;
}

void device_memory::release(void* data, std::size_t /*bytes*/) noexcept {
  cudaStreamSynchronize(stream());
  cudaFree(data);
}

std::shared_ptr<void> device_memory::acquire_staging(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMallocHost(&data, bytes));
  return {data, cudaFreeHost};
}

pooled_device_memory::pooled_device_memory() : pooled_device_memory{cudaStreamPerThread} {}

pooled_device_memory::pooled_device_memory(cudaStream_t stream) : device_memory{stream} {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  uint64_t keep = ~uint64_t{0};
  check(cudaGetDevice(&device));
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
}

pooled_device_memory::~pooled_device_memory() {
  for (auto const& [size, blocks] : spare_) {
    for (void* const block : blocks) cudaFreeAsync(block, stream());
  }
}

void* pooled_device_memory::acquire(std::size_t bytes) {
  void* data = nullptr;
  bytes = block_size(bytes);
  if (auto const found = spare_.find(bytes); found != spare_.end() && !found->second.empty()) {
    data = found->second.back();
    found->second.pop_back();
    spare_bytes_ -= bytes;
  } else {
    check(cudaMallocAsync(&data, bytes, stream()));
  }
  return data;
}

void pooled_device_memory::release(void* data, std::size_t bytes) noexcept {
  bytes = block_size(bytes);
  if (bytes <= largest_spare && spare_bytes_ < most_spare_bytes) {
    spare_[bytes].push_back(data);
    spare_bytes_ += bytes;
  } else {
    cudaFreeAsync(data, stream());
  }
}

}  // namespace formats
