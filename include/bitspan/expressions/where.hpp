// SPDX-License-Identifier: Apache-2.0
//
// A mask from a predicate on values.
#pragma once

#include "../views/offsets.hpp"
#include "source.hpp"

BITSPAN_BEGIN_NAMESPACE

/// The predicate `low <= x && x < high`. Integers of different types compare by their values.
template <class Low, class High>
struct in_range {
  Low low;
  High high;

  template <class T>
  BITSPAN_HOST_DEVICE constexpr bool operator()(T const& x) const {
    if constexpr (stl::is_integral_v<T> && stl::is_integral_v<Low> && stl::is_integral_v<High>) {
      bool const is_too_low = detail::is_less(x, low);
      bool const is_below_high = detail::is_less(x, high);
      return !is_too_low & is_below_high;
    } else {
      return low <= x && x < high;
    }
  }
};

template <class Low, class High>
in_range(Low, High) -> in_range<Low, High>;

namespace detail {

/// The predicate of `pack`, which both processors can apply to a vector of bytes at once.
struct is_nonzero {
  BITSPAN_HOST_DEVICE bool operator()(uint8_t byte) const { return byte != 0; }
};

template <class T, class Predicate>
class tested_values : public expression<tested_values<T, Predicate>> {
 public:
  /// A lane of a GPU takes 32 bytes of values, or eight values, so that a warp's loads lie close together.
  template <class Access>
  using unit = stl::conditional_t<
      !Access::is_gpu, uint64_t,
      stl::conditional_t<sizeof(T) == 1, uint32_t, stl::conditional_t<sizeof(T) == 2, stl::uint16_t, uint8_t>>>;
  static constexpr int batch = 1;
  static constexpr bool shifts_views = false;
  static constexpr bool is_bitwise = false;

  BITSPAN_HOST_DEVICE tested_values(span<T const> values, memory_space where, Predicate const& predicate)
      : values_{values}, space_{where}, predicate_{predicate} {}

  BITSPAN_HOST_DEVICE int64_t size() const { return values_.ssize(); }
  BITSPAN_HOST_DEVICE tested_values slice(int64_t begin, int64_t end) const {
    return {values_.slice(begin, end), space_, predicate_};
  }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    f(detail::as_byte_view(values_, space_), width<T>);
  }

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    int64_t const first = position + index * width<Unit>;
    using Own = unit<Access>;
    if constexpr (sizeof(Unit) > sizeof(Own)) {
      int64_t done = 0;
      auto const next_word = [&](auto word) {
        using Word = decltype(word);
        BITSPAN_UNROLL
        for (int at = 0; at < width<Word>; at += width<Own>)
          word |= static_cast<Word>(Word{inner<Own, Access>(first, done++)} << at);
        return word;
      };
      return detail::each_word(next_word, Unit{});
    } else if constexpr (Access::is_gpu && fits_vectors<T>) {
      return by_vectors<Unit, Access>(position, index);
    } else if constexpr (!Access::is_gpu && sizeof(Unit) == 8) {
      return by_flags<Access>(first);
    } else {
      return edge<Unit, Access>(first, first + width<Unit>);
    }
  }

  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    auto const part = values_.slice(begin, end);
    auto const n = static_cast<int>(part.size());
    Word word = 0;
    BITSPAN_KEEP_LOOP
    for (int first = 0; first < n; first += 8) {
      BITSPAN_UNROLL  // The last value stands in for those past the end, so that eight loads can overlap.
      for (int i = first; i < first + 8; ++i)
        word |= static_cast<Word>(Word{test<Access>(part[detail::min(i, n - 1)])} << i);
    }
    return word;
  }

 private:
  BITSPAN_CALLS_EITHER_SIDE
  template <class Access>
  BITSPAN_HOST_DEVICE bool test(T const& value) const {
    return Access::template call<bool>(predicate_, value);
  }

  /// Tests the aligned vectors that hold the unit's values, and shifts the answers. The halo has the other values.
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word by_vectors(int64_t position, int64_t index) const {
    constexpr int count = detail::min<int>(16 / sizeof(T), width<Word>);
    constexpr int vectors = width<Word> / count;
    auto const lead = static_cast<int>((detail::value_address(values_) + static_cast<uint64_t>(position)) % count);
    int64_t const first = position - lead + index * width<Word>;
    value_vector<T, count> loaded[vectors + 1]{};
    BITSPAN_UNROLL
    for (int k = 0; k <= vectors; ++k) {
      if (k < vectors || lead != 0) loaded[k] = detail::load_values<count, Access>(values_, first + k * count);
    }
    Word word = 0;
    BITSPAN_UNROLL
    for (int k = 0; k < vectors; ++k) word |= static_cast<Word>(answers<Access>(loaded[k]) << k * count);
    return lead == 0 ? word : bitspan::funnel_shift(word, static_cast<Word>(answers<Access>(loaded[vectors])), lead);
  }

  template <class Access, int Count>
  BITSPAN_HOST_DEVICE uint32_t answers(value_vector<T, Count> const& loaded) const {
    if constexpr (stl::is_same_v<Predicate, is_nonzero> && Count == 16) {
      vector<2> bytes;
      memcpy(&bytes, &loaded, sizeof bytes);
      return bytes_to_bits(bytes);
    } else {
      uint32_t bits = 0;
      BITSPAN_UNROLL
      for (int i = 0; i < Count; ++i) bits |= uint32_t{test<Access>(loaded.values[i])} << i;
      return bits;
    }
  }

  template <class Access>
  BITSPAN_HOST_DEVICE uint64_t by_flags(int64_t first) const {
    if constexpr (stl::is_same_v<Predicate, is_nonzero>) {
      return detail::bytes_to_word<Access>(values_, first);
    } else {
      return detail::answers_to_word<Access>([&](int i) { return test<Access>(values_[first + i]); });
    }
  }

  span<T const> values_;
  memory_space space_;
  Predicate predicate_;
};

}  // namespace detail

/// Bit `i` is `predicate(values[i])`. The predicate must be pure: a verb may ask about any of the values, and more
/// than once. The expression views the values and holds a copy of the predicate.
template <class Values, class Predicate, stl::enable_if_t<detail::is_contiguous<Values>, int> = 0>
BITSPAN_HOST_DEVICE auto where(Values&& values, Predicate predicate) {
  static_assert(detail::is_borrowed<Values>,
                "bitspan: the values are a temporary, which their expression would outlive");
  using T = stl::remove_const_t<detail::element_of<Values>>;
  return detail::tested_values<T, Predicate>{values, detail::space_of<Values>(), predicate};
}

BITSPAN_END_NAMESPACE
