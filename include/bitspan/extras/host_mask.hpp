// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "../views/bit_span.hpp"

BITSPAN_BEGIN_NAMESPACE

/// A mask that owns its words in host memory. Every verb takes it in place of a view.
template <class Word = bitmask_type>
class host_mask {
 public:
  host_mask() = default;
  explicit host_mask(detail::integer size, bool value = false) {
    detail::require_range(0, size, size);
    words_.assign(static_cast<size_t>(num_bitmask_words<Word>(size.value)),
                  value ? static_cast<Word>(~Word{0}) : Word{0});
    padding_ = static_cast<int>(intra_word_index<Word>(-size));
  }

  /// Zero once the mask has been moved from.
  int64_t size() const { return words_.empty() ? 0 : words().ssize() * detail::width<Word> - padding_; }
  bit_span<Word> bits() & { return {words_, 0, size()}; }
  bit_span<Word const> bits() const& { return {words_, 0, size()}; }
  host_span<Word> words() & { return words_; }
  host_span<Word const> words() const& { return words_; }
  /// A view of a temporary would outlive its words.
  void bits() const&& = delete;
  void words() const&& = delete;

 private:
  std::vector<Word> words_;
  int padding_ = 0;
};

BITSPAN_END_NAMESPACE
