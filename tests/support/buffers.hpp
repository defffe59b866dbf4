// SPDX-License-Identifier: Apache-2.0
//
// A test's inputs and outputs in the memory of a side: against a guard page, or amid junk that must stay as it is.
#pragma once

#include <bitspan/bitspan.hpp>
#include <bitspan/testing/guarded_buffer.hpp>
#include <catch2/catch_test_macros.hpp>

#include "model.hpp"

namespace test {

enum class layout : uint8_t { guard_after, guard_before, amid_junk };

/// Guarded memory for a buffer. Mapping pages is slow, so the 24 latest buffers take turns with the same ones.
template <class Pages>
bitspan::span<uint8_t> next_arena() {
  constexpr size_t arenas = 24;
  static auto* const all = new std::vector<bitspan::testing::guarded_pages>;  // Outlives the CUDA runtime.
  static size_t turn = 0;
  if (all->size() < arenas) all->push_back(Pages::map(size_t{34} << 20));
  return (*all)[turn++ % arenas].bytes;
}

template <class Side, class T>
class buffer {
 public:
  buffer(std::vector<T> const& values, layout where, dice& random) : size_{length(values)} {
    before_ = where == layout::amid_junk ? 1 + random.below(40) : 0;
    image_.resize((values.size() + 2 * before_) * sizeof(T));
    for (size_t i = 0; i < before_ * sizeof(T); ++i) {
      image_[i] = image_[image_.size() - 1 - i] = static_cast<uint8_t>(random.word());
    }
    image_ = image_with(values);
    auto const arena = next_arena<typename Side::pages>();
    memory_ = where == layout::guard_after ? arena.last(image_.size()) : arena.first(image_.size());
    if (!image_.empty()) Side::move(memory_.data(), image_.data(), image_.size());
  }

  bitspan::span<T> out() const { return {reinterpret_cast<T*>(memory_.data()) + before_, size_}; }
  bitspan::span<T const> in() const { return out(); }

  void require_holds(std::vector<T> const& expected) const {
    REQUIRE(length(expected) == size_);
    std::vector<uint8_t> actual(image_.size());
    if (!actual.empty()) Side::move(actual.data(), memory_.data(), actual.size());
    REQUIRE(first_difference(actual, image_with(expected)) == -1);
  }

 private:
  std::vector<uint8_t> image_with(std::vector<T> const& values) const {
    auto image = image_;
    auto const* const bytes = reinterpret_cast<uint8_t const*>(values.data());
    std::copy_n(bytes, values.size() * sizeof(T), image.data() + before_ * sizeof(T));
    return image;
  }

  int64_t size_;
  int64_t before_;
  std::vector<uint8_t> image_;
  bitspan::span<uint8_t> memory_;
};

/// Exactly the words that hold some bits, which begin at `phase` of the first word, with junk in the rest.
template <class Side, class Word>
class mask {
 public:
  mask(model content, int64_t phase, layout where, dice& random)
      : bits{std::move(content)},
        phase_{phase},
        skipped_{where == layout::guard_before ? random.below(20) : 0},
        junk_{random.values<Word>(bits.empty() ? 0 : (phase + length(bits) - 1) / width<Word> + 1)},
        words_{words_with(bits), where, random} {}

  /// The view's pointer may lie in the guard page, some words before its range.
  bitspan::bit_span<Word> out() const {
    int64_t const begin = skipped_ * width<Word> + phase_;
    return {words_.out().data() - skipped_, begin, begin + length(bits)};
  }
  bitspan::bit_span<Word const> in() const { return out(); }
  auto counted() const { return bitspan::counted(out()); }

  void require_holds(model const& expected) const {
    REQUIRE(expected.size() == bits.size());
    words_.require_holds(words_with(expected));
  }
  /// For a call on `counted()`, which returned `count`.
  void require_holds(model const& expected, int64_t count) const {
    require_holds(expected);
    REQUIRE(count == ones(expected));
  }

  /// What it held at first.
  model bits;

 private:
  std::vector<Word> words_with(model const& content) const {
    auto words = junk_;
    overwrite(words, phase_, content);
    return words;
  }

  int64_t phase_;
  int64_t skipped_;
  std::vector<Word> junk_;
  buffer<Side, Word> words_;
};

}  // namespace test
