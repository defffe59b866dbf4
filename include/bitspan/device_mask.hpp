// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "bit_span.hpp"
#include "device_memory.hpp"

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
    words_ = detail::allocate<Word>(gpu.allocator(), static_cast<size_t>(num_bitmask_words<Word>(size_)), gpu.stream());
    if (intra_word_index<Word>(size_) != 0) set(words().last(1), false, gpu.stream());
  }

  template <class Device>
  device_mask(Device const& gpu, detail::integer size, bool value) : device_mask{gpu, size} {
    if (size > 0) set(words(), value, gpu.stream());
  }

  /// Zero once the mask has been moved from.
  int64_t size() const { return words_ ? size_ : 0; }
  bit_span<Word> bits() { return {words(), 0, size()}; }
  bit_span<Word const> bits() const { return {words(), 0, size()}; }
  device_span<Word> words() { return {words_.get(), num_bitmask_words<Word>(size())}; }
  device_span<Word const> words() const { return {words_.get(), num_bitmask_words<Word>(size())}; }

 private:
  static void set(device_span<Word> words, bool value, cudaStream_t stream) {
    check_cuda(cudaMemsetAsync(words.data(), value ? 0xFF : 0, words.size_bytes(), stream));
  }

  detail::owned<Word> words_;
  int64_t size_ = 0;
};

BITSPAN_END_NAMESPACE
