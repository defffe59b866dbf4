// SPDX-License-Identifier: Apache-2.0
//
// 32 levels as one word for each of their bits, so that comparing them all takes a few word operations. For a flat
// column there is one such word, and it is the validity mask.
#pragma once

#include "parquet/read/hybrid.hpp"

namespace formats::parquet {

class level_word {
 public:
  static constexpr uint32_t size = 32;

  /// Levels [begin, end), where `begin` is a multiple of `size`. A stream of no width has no marks and gives zeros.
  BITSPAN_HOST_DEVICE level_word(hybrid_stream stream, bool has_runs, span<run_mark const> marks, uint32_t begin,
                                 uint32_t end)
      : width_{stream.width} {
    if (width_ <= 0) return;
    if (!has_runs) {  // The deprecated BIT_PACKED.
      for (uint32_t i = begin; i < end; ++i) {
        add_repeated(static_cast<int>(unpack_msb_first(stream.bytes, static_cast<int>(i), width_)), 1U << (i - begin));
      }
      return;
    }
    stream.for_each_run(
        marks[begin / size], begin, end, [&](auto const& run, uint32_t first, uint32_t from, uint32_t to) {
          uint32_t const share =
              bitspan::set_least_significant_bits(to - begin) & ~bitspan::set_least_significant_bits(from - begin);
          if (!run.is_packed) return add_repeated(stream.bytes[run.first_byte], share);
          for (uint32_t eight = (from - first) / 8; first + eight * 8 < to; ++eight) {
            add_eight(stream.bytes.subspan(run.first_byte + eight * width_), first + eight * 8 + 8 - begin, share);
          }
        });
  }

  /// Bit i tells whether level i is `level` or more.
  BITSPAN_HOST_DEVICE uint32_t at_least(int level) const {
    if (level >> width_ != 0) return 0;
    uint32_t answer = ~0U;
    for_each_bit([&](int bit) { answer = (level >> bit & 1) != 0 ? answer & planes_[bit] : answer | planes_[bit]; });
    return answer;
  }

 private:
  static constexpr int widest = 8;

  /// A fixed bound lets the compiler keep the planes in registers.
  template <class F>
  BITSPAN_HOST_DEVICE void for_each_bit(F const& f) const {
    BITSPAN_UNROLL
    for (int bit = 0; bit < widest; ++bit) {
      if (bit == width_) return;
      f(bit);
    }
  }

  BITSPAN_HOST_DEVICE void add_repeated(int level, uint32_t share) {
    for_each_bit([&](int bit) { planes_[bit] |= (level >> bit & 1) != 0 ? share : 0; });
  }

  /// The eight levels at the front of `packed`, which end at place `end` of the word.
  BITSPAN_HOST_DEVICE void add_eight(bytes_view packed, uint32_t end, uint32_t share) {
    auto const placed = [&](uint64_t plane) { return static_cast<uint32_t>(plane << end >> 8) & share; };
    if (width_ == 1) {
      planes_[0] |= placed(packed.empty() ? 0 : packed[0]);
      return;
    }
    uint64_t levels = 0;
    for_each_bit([&](int byte) { levels |= byte < packed.ssize() ? uint64_t{packed[byte]} << byte * 8 : 0; });
    for_each_bit([&](int bit) {
      uint32_t plane = 0;
      for (int i = 0; i < 8; ++i) plane |= static_cast<uint32_t>(levels >> (i * width_ + bit) & 1) << i;
      planes_[bit] |= placed(plane);
    });
  }

  int width_;
  uint32_t planes_[widest] = {};
};

}  // namespace formats::parquet
