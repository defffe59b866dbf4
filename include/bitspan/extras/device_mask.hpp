// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../executors/device/allocator.hpp"
#include "../views/bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// A mask that owns its words in device memory, from an executor's allocator and on its stream, which must outlive
/// it. Every verb takes it in place of a view.
template <class Word = bitmask_type>
class device_mask {
 public:
  device_mask() = default;

  /// For a verb to write. Only the last word is initialised, because a write that ends inside it keeps its other bits.
  template <class Device>
  device_mask(Device const& gpu, detail::integer size) : size_{size} {
    detail::require_range(0, size, size);
    if (size == 0) return;
    size_t const bytes = static_cast<size_t>(num_bitmask_words<Word>(size_)) * sizeof(Word);
    release to_allocator = [free = gpu.allocator().deallocate, bytes, ordinal = gpu.ordinal(),
                            stream = gpu.stream()](Word* words) {
      try {
        detail::gpu_scope const scope{ordinal};
        free(words, bytes, stream);
      } catch (cuda_error const&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, and freed the memory itself.
      }
    };
    detail::gpu_scope const scope{gpu.ordinal()};
    words_ = {static_cast<Word*>(gpu.allocator().allocate(bytes, gpu.stream())), std::move(to_allocator)};
    if (!words_) throw cuda_error{cudaErrorMemoryAllocation};
    if (intra_word_index<Word>(size_) != 0) set(gpu, words().last(1), false);
  }

  template <class Device>
  device_mask(Device const& gpu, detail::integer size, bool value) : device_mask{gpu, size} {
    if (size > 0) set(gpu, words(), value);
  }

  /// Zero once the mask has been moved from.
  int64_t size() const { return words_ ? size_ : 0; }
  bit_span<Word> bits() & { return {words(), 0, size()}; }
  bit_span<Word const> bits() const& { return {words(), 0, size()}; }
  device_span<Word> words() & { return {words_.get(), num_bitmask_words<Word>(size())}; }
  device_span<Word const> words() const& { return {words_.get(), num_bitmask_words<Word>(size())}; }
  /// A view of a temporary would outlive its words.
  void bits() const&& = delete;
  void words() const&& = delete;

 private:
  using release = detail::shared_function<void, Word*>;

  template <class Device>
  static void set(Device const& gpu, device_span<Word> words, bool value) {
    detail::gpu_scope const scope{gpu.ordinal()};
    check_cuda(cudaMemsetAsync(words.data(), value ? 0xFF : 0, words.size_bytes(), gpu.stream()));
  }

  std::unique_ptr<Word, release> words_;
  int64_t size_ = 0;
};

BITSPAN_END_NAMESPACE
