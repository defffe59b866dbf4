// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../words.hpp"

#ifdef __CUDACC_RTC__
#include <cuda/std/iterator>
#else
#include <iterator>
#endif

BITSPAN_BEGIN_NAMESPACE

/// Reads the bits of a view as `bool`s, for range-for, the standard algorithms, Thrust and CUB. It does not write,
/// because parallel writers of neighbouring bits would race: `pack_if` does that job.
template <class Bits>
class bit_iterator {
 public:
  using iterator_category = stl::random_access_iterator_tag;
  using value_type = bool;
  using difference_type = int64_t;
  using pointer = void;
  using reference = bool;

  constexpr bit_iterator() = default;
  BITSPAN_HOST_DEVICE constexpr bit_iterator(Bits bits, int64_t position) : bits_{bits}, at_{position} {}

  BITSPAN_HOST_DEVICE constexpr bool operator*() const { return bits_[at_]; }
  BITSPAN_HOST_DEVICE constexpr bool operator[](int64_t n) const { return bits_[at_ + n]; }

  BITSPAN_HOST_DEVICE constexpr bit_iterator& operator+=(int64_t n) {
    at_ += n;
    return *this;
  }
  BITSPAN_HOST_DEVICE constexpr bit_iterator& operator-=(int64_t n) { return *this += -n; }
  BITSPAN_HOST_DEVICE constexpr bit_iterator& operator++() { return *this += 1; }
  BITSPAN_HOST_DEVICE constexpr bit_iterator& operator--() { return *this -= 1; }
  BITSPAN_HOST_DEVICE constexpr bit_iterator operator++(int) { return {bits_, at_++}; }
  BITSPAN_HOST_DEVICE constexpr bit_iterator operator--(int) { return {bits_, at_--}; }

  BITSPAN_HOST_DEVICE friend constexpr bit_iterator operator+(bit_iterator a, int64_t n) { return a += n; }
  BITSPAN_HOST_DEVICE friend constexpr bit_iterator operator+(int64_t n, bit_iterator a) { return a += n; }
  BITSPAN_HOST_DEVICE friend constexpr bit_iterator operator-(bit_iterator a, int64_t n) { return a -= n; }
  BITSPAN_HOST_DEVICE friend constexpr int64_t operator-(bit_iterator a, bit_iterator b) { return a.at_ - b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator==(bit_iterator a, bit_iterator b) { return a.at_ == b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator!=(bit_iterator a, bit_iterator b) { return a.at_ != b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator<(bit_iterator a, bit_iterator b) { return a.at_ < b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator>(bit_iterator a, bit_iterator b) { return a.at_ > b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator<=(bit_iterator a, bit_iterator b) { return a.at_ <= b.at_; }
  BITSPAN_HOST_DEVICE friend constexpr bool operator>=(bit_iterator a, bit_iterator b) { return a.at_ >= b.at_; }

 private:
  Bits bits_;
  int64_t at_ = 0;
};

BITSPAN_END_NAMESPACE
