// SPDX-License-Identifier: Apache-2.0
//
// Exact-size buffers in the memory that the kernels of one side use: the host's, or the GPU's.
#pragma once

#include "common/base.hpp"

#include <map>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

struct CUstream_st;  // What a cudaStream_t points to.

namespace formats {

template <class T>
class buffer;

/// A memory space. It must outlive its buffers. Its operations are ordered with the kernels of its side.
class memory {
 public:
  memory() = default;
  memory(memory const&) = delete;
  memory& operator=(memory const&) = delete;
  virtual ~memory() = default;

  virtual bool on_device() const = 0;
  /// On the GPU, the stream of its operations, and of the readers and writers that use it.
  virtual CUstream_st* stream() const { return nullptr; }
  virtual void zero(span<uint8_t> bytes) = 0;
  /// Between this space and the host's, or within it. Host bytes are free for use when the call returns.
  virtual void copy(bytes_view from, span<uint8_t> to) = 0;

  /// The same without waiting for earlier kernels. Pinned bytes may be read after the call returns.
  virtual void send(bytes_view from, span<uint8_t> to) { copy(from, to); }

  /// Host memory that crosses to and from this space at full speed. It lasts until the next call.
  span<uint8_t> staging(int64_t size);
  static constexpr int64_t usual_staging = 64 << 20;

  /// Uninitialised, with no padding for an over-read to hide in.
  template <class T>
  buffer<T> allocate(int64_t count);

  template <class T>
  buffer<T> zeros(int64_t count) {
    auto out = allocate<T>(count);
    zero(view_as<uint8_t>(out.view()));
    return out;
  }

  /// `host` is a vector, or a span of memory that is not pinned.
  template <class Container>
  auto upload(Container const& host) {
    auto out = allocate<std::remove_cvref_t<decltype(*host.data())>>(static_cast<int64_t>(host.size()));
    send(view_as<uint8_t const>(view_of(host)), view_as<uint8_t>(out.view()));
    return out;
  }

  template <class T>
  std::vector<std::remove_const_t<T>> download(span<T> from) {
    std::vector<std::remove_const_t<T>> host(from.size());
    copy(view_as<uint8_t const>(from), view_as<uint8_t>(view_of(host)));
    return host;
  }

  int64_t bytes_in_use() const { return in_use_; }
  int64_t peak_bytes() const { return peak_; }

 protected:
  /// `bytes` is above zero. Throws std::bad_alloc.
  virtual void* acquire(std::size_t bytes) = 0;
  virtual void release(void* data, std::size_t bytes) noexcept = 0;
  virtual std::shared_ptr<void> acquire_staging(std::size_t bytes);

 private:
  std::shared_ptr<void> allocate_bytes(std::size_t bytes);

  int64_t in_use_ = 0;
  int64_t peak_ = 0;
  std::shared_ptr<void> stage_;
  int64_t stage_size_ = 0;
};

/// An array in a memory space. Copies share it, and the last one frees it.
template <class T>
class buffer {
 public:
  buffer() = default;
  buffer(memory& space, std::shared_ptr<void> owner, std::size_t size)
      : space_{&space}, owner_{std::move(owner)}, size_{size} {}

  span<T> view() const { return {static_cast<T*>(owner_.get()), size_}; }
  span<T const> const_view() const { return view(); }
  int64_t size() const { return static_cast<int64_t>(size_); }
  std::shared_ptr<void> const& owner() const { return owner_; }
  std::vector<T> download() const { return size_ == 0 ? std::vector<T>{} : space_->download(view()); }

 private:
  memory* space_ = nullptr;
  std::shared_ptr<void> owner_;
  std::size_t size_ = 0;
};

template <class T>
buffer<T> memory::allocate(int64_t count) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (count < 0 || count > unlimited / static_cast<int64_t>(sizeof(T))) throw std::bad_alloc{};
  auto const size = static_cast<std::size_t>(count);
  return {*this, allocate_bytes(size * sizeof(T)), size};
}

class host_memory : public memory {
 public:
  bool on_device() const override { return false; }
  void zero(span<uint8_t> bytes) override;
  void copy(bytes_view from, span<uint8_t> to) override;

 protected:
  void* acquire(std::size_t bytes) override;
  void release(void* data, std::size_t bytes) noexcept override;
};

/// The current GPU's memory, used on a stream that must outlive it. Every buffer is one cudaMalloc.
class device_memory : public memory {
 public:
  /// On the calling thread's default stream.
  device_memory();
  explicit device_memory(CUstream_st* stream) : stream_{stream} {}

  bool on_device() const override { return true; }
  CUstream_st* stream() const override { return stream_; }
  void zero(span<uint8_t> bytes) override;
  void send(bytes_view from, span<uint8_t> to) override;
  void copy(bytes_view from, span<uint8_t> to) override;

 protected:
  void* acquire(std::size_t bytes) override;
  void release(void* data, std::size_t bytes) noexcept override;
  std::shared_ptr<void> acquire_staging(std::size_t bytes) override;

 private:
  CUstream_st* stream_;
};

/// The same from CUDA's stream-ordered pool, which neither waits for the GPU nor gives memory back.
class pooled_device_memory : public device_memory {
 public:
  pooled_device_memory();
  explicit pooled_device_memory(CUstream_st* stream);
  ~pooled_device_memory() override;

 protected:
  void* acquire(std::size_t bytes) override;
  void release(void* data, std::size_t bytes) noexcept override;

 private:
  std::map<std::size_t, std::vector<void*>> spare_;  // Small blocks by size: a wide table has thousands.
  std::size_t spare_bytes_ = 0;
};

bool has_gpu();

}  // namespace formats
