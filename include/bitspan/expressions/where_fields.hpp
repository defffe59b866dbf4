// SPDX-License-Identifier: Apache-2.0
//
// A mask from a predicate on packed fields, which are unpacked in registers.
#pragma once

#include "../access/fields.hpp"
#include "where.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Fields, class Predicate>
class tested_fields : public expression<tested_fields<Fields, Predicate>> {
 public:
  /// A lane of a GPU takes 16 fields, so that a warp's loads lie close together.
  template <class Access>
  using unit = stl::conditional_t<Access::is_gpu, stl::uint16_t, uint64_t>;
  static constexpr int batch = 1;
  static constexpr int extra_halo = field_halo;  // A field that is loaded has a bit at least.
  static constexpr bool shifts_views = false;
  static constexpr bool is_bitwise = false;

  BITSPAN_HOST_DEVICE tested_fields(Fields fields, Predicate const& predicate)
      : fields_{fields}, predicate_{predicate} {}

  BITSPAN_HOST_DEVICE int64_t size() const { return fields_.size(); }
  BITSPAN_HOST_DEVICE tested_fields slice(int64_t begin, int64_t end) const {
    return {fields_.slice(begin, end), predicate_};
  }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    f(detail::memory_of(fields_), 0);
  }

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    if (fields_.width() == 0) return filled<Unit>(test<Access>(0));
    int64_t first = position + index * width<Unit>;
    auto const next_word = [&](auto word) {
      using Word = decltype(word);
      detail::with_fields_per_window<8>(fields_.width(), [&](auto per_window) {
        constexpr int count = detail::min(detail::min(width<Word>, 16), 4 * decltype(per_window)::value);
        BITSPAN_KEEP_LOOP
        for (int done = 0; done < width<Word>; done += count, first += count) {
          uint32_t answers = 0;
          detail::load_fields<count, decltype(per_window)::value, Access>(fields_, first, [&](int k, uint64_t field) {
            answers = test<Access>(field) ? answers | 1U << k : answers;
          });
          word |= static_cast<Word>(static_cast<Word>(answers) << done);
        }
      });
      return word;
    };
    return detail::each_word(next_word, Unit{});
  }

  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    Word word = 0;
    BITSPAN_KEEP_LOOP
    for (int64_t i = begin; i < end; ++i) word |= static_cast<Word>(Word{test<Access>(fields_[i])} << (i - begin));
    return word;
  }

 private:
  BITSPAN_CALLS_EITHER_SIDE
  template <class Access>
  BITSPAN_HOST_DEVICE bool test(uint64_t field) const {
    return Access::template call<bool>(predicate_, field);
  }

  Fields fields_;
  Predicate predicate_;
};

}  // namespace detail

/// Bit `i` is `predicate(fields[i])`, which takes a `uint64_t` and must be pure.
template <class Word, class Order, class Predicate>
BITSPAN_HOST_DEVICE auto where(packed_span<Word, Order> fields, Predicate predicate) {
  return detail::tested_fields<packed_span<Word const, Order>, Predicate>{fields, predicate};
}

BITSPAN_END_NAMESPACE
