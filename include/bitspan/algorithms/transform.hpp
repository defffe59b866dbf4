// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/lists.hpp"
#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE

struct bit_not : detail::builtin_op {
  template <class Word>
  BITSPAN_HOST_DEVICE constexpr Word operator()(Word word) const {
    return static_cast<Word>(~word);
  }
};

struct bit_and : detail::builtin_op {
  template <class Word, class... Others>
  BITSPAN_HOST_DEVICE constexpr Word operator()(Word first, Others... others) const {
    return static_cast<Word>((first & ... & others));
  }
};

struct bit_or : detail::builtin_op {
  template <class Word, class... Others>
  BITSPAN_HOST_DEVICE constexpr Word operator()(Word first, Others... others) const {
    return static_cast<Word>((first | ... | others));
  }
};

struct bit_xor : detail::builtin_op {
  template <class Word, class... Others>
  BITSPAN_HOST_DEVICE constexpr Word operator()(Word first, Others... others) const {
    return static_cast<Word>((first ^ ... ^ others));
  }
};

/// The first input without the bits of the others.
struct bit_and_not : detail::builtin_op {
  template <class Word, class... Others>
  BITSPAN_HOST_DEVICE constexpr Word operator()(Word first, Others... others) const {
    return static_cast<Word>((first & ... & ~others));
  }
};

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

/// Applies a user's operator on `Word`s to wider integers, piece by piece.
template <class Word, class Callable>
struct piecewise {
  Callable op;

  template <class T, class... Others>
  BITSPAN_HOST_DEVICE T operator()(T first, Others... others) const {
    T result = 0;
    BITSPAN_UNROLL
    for (int shift = 0; shift < width<T>; shift += width<Word>) {
      result |= T{op(static_cast<Word>(first >> shift), static_cast<Word>(others >> shift)...).bits} << shift;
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

/// A tuple of sources. `apply(f, read)` is `f(read(source)...)`.
template <class... Words>
struct sources {
  template <class F, class Read, class... Done>
  BITSPAN_HOST_DEVICE auto apply(F const& f, Read const&, Done... done) const {
    return detail::each_word(f, done...);
  }
};

template <class Word, class... Others>
struct sources<Word, Others...> {
  bits_source<Word> first;
  sources<Others...> others;

  BITSPAN_HOST_DEVICE explicit sources(bit_span<Word const> bits, bit_span<Others const>... rest)
      : first{bits}, others{rest...} {}

  template <class F, class Read, class... Done>
  BITSPAN_HOST_DEVICE auto apply(F const& f, Read const& read, Done... done) const {
    return others.apply(f, read, done..., read(first));
  }
};

template <class Op, class... Words>
struct mapped_source {
  using unit = chunk;
  static constexpr int batch = sizeof...(Words) == 1 ? 2 : 1;
  static constexpr int margin = reach<chunk>;
  Op op;
  sources<Words...> inputs;

  BITSPAN_HOST_DEVICE known known_at(int64_t position) const {
    auto const least = [](auto... all) {
      int level = 2;
      ((level = detail::min(level, all)), ...);
      return level;
    };
    return static_cast<known>(
        inputs.apply(least, [&](auto const& source) { return static_cast<int>(source.known_at(position)); }));
  }
  template <class Unit, known Known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return inputs.apply(op, [&](auto const& source) { return source.template inner<Unit, Known>(position, index); });
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    return inputs.apply(op, [&](auto const& source) { return source.template edge<Slot>(begin, end); });
  }
};

/// If it `Tests` its inputs, one of another size or in host memory reads as absent.
template <class Op, class List, bool Tests = false>
struct folded_source {
  using unit = chunk;
  static constexpr int batch = 1;
  static constexpr int margin = reach<chunk>;
  Op op;
  List inputs;
  int64_t size;

  template <class Unit, known Known>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return fold([&](auto source) { return source.template inner<Unit, Known>(position, index); });
  }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t begin, int64_t end) const {
    return fold([&](auto source) { return source.template edge<Slot>(begin, end); });
  }

  template <class Read>
  BITSPAN_HOST_DEVICE auto fold(Read const& read) const {
    auto const input = [&](int64_t i) {
      auto const bits = inputs[i];
      bool const is_good = !Tests || (bits.size() == size && detail::is_for_gpu(bits));
      return read(bits_source<typename List::value_type::word_type>{is_good ? bits : bits.absent(size)});
    };
    auto value = input(0);
    for (int64_t i = 1; i < inputs.ssize(); ++i) value = detail::each_word(op, value, input(i));
    return value;
  }
};

template <class Out, class On, class Word, class Op, class... Words>
BITSPAN_ON_CPU(flatten)
BITSPAN_HOST_DEVICE auto transform_each(On const& on, bit_span<Word> out, Op const& op, bit_span<Words const>... in) {
  (detail::require_parallel(in, out), ...);
  return detail::write<Out>(on, out, mapped_source<Op, Words...>{op, sources<Words...>{in...}});
}

template <class View, class Word>
struct is_bad_input {
  span<View const> inputs;
  bit_span<Word> out;
  BITSPAN_HOST_DEVICE int64_t operator()(int64_t i) const {
    return !detail::is_for_gpu(inputs[i]) || !detail::are_parallel(inputs[i], out);
  }
};

template <class On, class View, class Word>
BITSPAN_HOST_DEVICE void check_inputs(On const& on, mask_list<View> list, bit_span<Word> out) {
  list.check_each(on, [&](int64_t i) {
    detail::require_parallel(list.items[i], out);
    if (list.items[i].size() != out.size()) BITSPAN_STOP(argument, "the masks of a list differ in size");
  });
}

template <class Out, class Device, class Word, class Op, class View>
auto transform_list_on_device(Device const& gpu, bit_span<Word> out, Op const& op, mask_list<View> list) {
  using Short = carried_list<View, 16>;
  if (list.is_visible && list.items.ssize() <= Short::capacity) {
    return detail::write<Out>(gpu, out, folded_source<Op, Short>{op, Short{list.items}, out.size()});
  }
  if constexpr (Device::waits && is_counted<plain_t<Out>>) {
    if (!list.is_visible && gpu.sum(list.items.ssize(), is_bad_input<View, Word>{list.items, out}) != 0)
      detail::explain_mistake(gpu, list, [&](mask_list<View> seen) { detail::check_inputs(gpu, seen, out); });
  }
  placed_list<Device, View> const placed{gpu, list};
  return detail::write<Out>(gpu, out, folded_source<Op, span<View const>, true>{op, placed.items, out.size()});
}

BITSPAN_CALLS_EITHER_SIDE
template <class Out, class On, class Word, class Op, class View>
BITSPAN_HOST_DEVICE auto transform_list(On const& on, bit_span<Word> out, Op const& op, mask_list<View> list) {
  if (list.items.empty()) BITSPAN_STOP(argument, "transform was given an empty list");
  detail::require_apart(list.items, out);
  detail::check_inputs(on, list, out);
  if constexpr (On::space == memory_space::device) {
    return detail::transform_list_on_device<Out>(on, out, op, list);
  } else {
    return detail::write<Out>(on, out, folded_source<Op, span<View const>>{op, list.items, out.size()});
  }
}

}  // namespace detail

/// `out = op(in...)`. With a container of bit_spans as its one input, `out = op(...op(list[0], list[1])...,
/// list[n-1])`. `op` takes and returns words of `out`'s type, and must treat every bit alike.
template <class On, class Out, class Op, class In, class... Others, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto transform(On const& on, Out&& out, Op const& op, In const& in, Others const&... others) {
  auto to = detail::output(on, out);
  auto const on_words = detail::word_op<typename decltype(to)::word_type>(on, op);
  if constexpr (detail::is_mask<In const> || sizeof...(Others) > 0) {
    return detail::transform_each<Out>(on, to, on_words, detail::input(on, in), detail::input(on, others)...);
  } else {
    return detail::transform_list<Out>(on, to, on_words, detail::input_list(on, in));
  }
}

BITSPAN_END_NAMESPACE
