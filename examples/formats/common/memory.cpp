// SPDX-License-Identifier: Apache-2.0
#include "common/memory.hpp"

#include <algorithm>
#include <stdexcept>

namespace formats {

std::shared_ptr<void> memory::allocate_bytes(std::size_t bytes) {
  if (bytes == 0) return {};
  void* const data = acquire(bytes);
  in_use_ += static_cast<int64_t>(bytes);
  peak_ = std::max(peak_, in_use_);
  return {data, [this, bytes](void* freed) {
            in_use_ -= static_cast<int64_t>(bytes);
            release(freed, bytes);
          }};
}

span<uint8_t> memory::staging(int64_t size) {
  if (size > stage_size_) {
    int64_t const grown = std::max(size, std::min(4 * size, usual_staging));
    stage_.reset();
    stage_size_ = 0;
    stage_ = acquire_staging(static_cast<std::size_t>(grown));
    stage_size_ = grown;
  }
  return {static_cast<uint8_t*>(stage_.get()), size};
}

std::shared_ptr<void> memory::acquire_staging(std::size_t bytes) { return std::make_shared<uint8_t[]>(bytes); }

void host_memory::zero(span<uint8_t> bytes) { std::fill_n(bytes.data(), bytes.size(), uint8_t{0}); }

void host_memory::copy(bytes_view from, span<uint8_t> to) {
  if (from.size() != to.size()) throw std::invalid_argument{"copy between spans of different sizes"};
  std::copy_n(from.data(), from.size(), to.data());
}

void* host_memory::acquire(std::size_t bytes) { return ::operator new(bytes); }

void host_memory::release(void* data, std::size_t /*bytes*/) noexcept { ::operator delete(data); }

}  // namespace formats
