// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../engines/lists.hpp"
#include "../expressions/operators.hpp"
#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// What a user's operator must return.
template <class Word>
struct whole_word {
  Word bits;

  template <class T>
  BITSPAN_HOST_DEVICE explicit whole_word(T value) : bits{static_cast<Word>(value)} {
    static_assert(sizeof(T) >= sizeof(Word) && !stl::is_same_v<T, bool>,
                  "bitspan: the operator must take and return the destination's words; use pack_if for single bits");
  }
};

/// Applies a user's operator on `Word`s to integers of any width, piece by piece.
template <class Word, class Callable>
struct piecewise {
  Callable op;

  template <class T, class... Others>
  BITSPAN_HOST_DEVICE T operator()(T first, Others... others) const {
    T result = 0;
    BITSPAN_UNROLL
    for (int shift = 0; shift < width<T>; shift += width<Word>) {
      auto const piece =
          static_cast<T>(op(static_cast<Word>(first >> shift), static_cast<Word>(others >> shift)...).bits);
      result |= static_cast<T>(piece << shift);
    }
    return result;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class Word, class On, class Op>
BITSPAN_HOST_DEVICE auto word_op([[maybe_unused]] On const& on, Op const& op) {
  if constexpr (stl::is_base_of_v<builtin_op, Op>) {
    return op;
  } else {
    return piecewise<Word, decltype(on.template callable<whole_word<Word>>(op))>{
        on.template callable<whole_word<Word>>(op)};
  }
}

/// For a sweep: `op` over a list of views, in order. If it `Tests` them, one of another size or in host memory reads
/// as absent.
template <class Op, class List, bool Tests = false>
struct folded : source_traits {
  static constexpr int batch = 1;
  using view = bit_span<typename List::value_type::word_type const>;
  Op op;
  List inputs;
  int64_t length;

  BITSPAN_HOST_DEVICE int64_t size() const { return length; }
  BITSPAN_HOST_DEVICE view input(int64_t i) const {
    view const bits = inputs[i];
    return !Tests || (bits.size() == length && detail::is_for_gpu(bits)) ? bits : view::absent(length);
  }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    for (int64_t i = 0; i < inputs.ssize(); ++i) f(input(i), 1);
  }

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return fold([&](view bits) { return detail::read_inner<Unit, Access>(bits, position, index); });
  }
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    return fold([&](view bits) { return detail::read_edge<Word, Access>(bits, begin, end); });
  }

  template <class Read>
  BITSPAN_HOST_DEVICE auto fold(Read const& read) const {
    auto value = read(input(0));
    for (int64_t i = 1; i < inputs.ssize(); ++i) value = detail::each_word(op, value, read(input(i)));
    return value;
  }
};

template <class View, class Word>
struct is_bad_input {
  span<View const> inputs;
  bit_span<Word> out;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const {
    return !detail::is_for_gpu(inputs[i]) || inputs[i].size() != out.size() ||
           !detail::are_identical_or_apart(inputs[i], out);
  }
};

template <class On, class View, class Word>
BITSPAN_HOST_DEVICE void check_inputs(On const& on, mask_list<View> list, bit_span<Word> out) {
  list.check_each(on, [&](int64_t i) {
    require_same_size(list.items[i].size(), out.size());
    detail::require_identical_or_apart(out, list.items[i]);
    if (list.items[i].size() != out.size()) BITSPAN_STOP(argument, "the masks of a list differ in size");
  });
}

template <class Out, class Device, class Word, class Op, class View>
auto transform_list_on_device(Device const& gpu, bit_span<Word> out, Op const& op, mask_list<View> list) {
  using Short = carried_list<View, 16>;
  if (list.is_visible && list.items.ssize() <= Short::capacity) {
    return detail::write_bits<is_counted<Out>>(gpu, folded<Op, Short>{{}, op, Short{list.items}, out.size()}, out);
  }
  if constexpr (Device::waits && is_counted<Out>) {
    if (!list.is_visible && gpu.sum(list.items.ssize(), is_bad_input<View, Word>{list.items, out}) != 0)
      detail::explain_mistake(gpu, list, [&](mask_list<View> seen) { detail::check_inputs(gpu, seen, out); });
  }
  auto const placed = detail::place_list(gpu, list);
  return detail::write_bits<is_counted<Out>>(gpu, folded<Op, span<View const>, true>{{}, op, placed.items, out.size()},
                                             out);
}

BITSPAN_CALLS_EITHER_SIDE
template <class Out, class On, class Word, class Op, class View>
BITSPAN_HOST_DEVICE auto transform_list(On const& on, bit_span<Word> out, Op const& op, mask_list<View> list) {
  if (list.items.empty()) BITSPAN_STOP(argument, "transform was given an empty list");
  detail::require_apart(out, list.items);
  detail::check_inputs(on, list, out);
  if constexpr (On::space == memory_space::device) {
    return detail::transform_list_on_device<Out>(on, out, op, list);
  } else {
    return detail::write_bits<is_counted<Out>>(on, folded<Op, span<View const>>{{}, op, list.items, out.size()}, out);
  }
}

}  // namespace detail

/// `out = op(in...)`. With a container of bit_spans as its one input, `out = op(...op(list[0], list[1])...,
/// list[n-1])`. `op` takes and returns words of `out`'s type, and must treat every bit alike.
template <class On, class Out, class Op, class In, class... Others, detail::if_executor<On> = 0>
BITSPAN_FLATTEN BITSPAN_HOST_DEVICE auto transform(On const& on, Out&& out, Op const& op, In const& in,
                                                   Others const&... others) {
  auto to = detail::output(on, out);
  auto const on_words = detail::word_op<typename decltype(to)::word_type>(on, op);
  if constexpr (detail::is_mask<In const> || sizeof...(Others) > 0) {
    return bitspan::copy(on, detail::map_masks(on_words, in, others...), out);
  } else {
    return detail::transform_list<Out>(on, to, on_words, detail::input_list(on, in));
  }
}

BITSPAN_END_NAMESPACE
