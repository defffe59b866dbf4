// SPDX-License-Identifier: Apache-2.0
//
// What every verb does with its arguments: make sources and views of them, and refuse a caller's mistakes.
//
// Views here and in the sweeping verbs are not `const`. g++ keeps a const struct in memory, which costs a call 10 ns.
#pragma once

#include "../executors/executor.hpp"
#include "../expressions/masks.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Word>
struct counted_bits {
  bit_span<Word> view;
};

template <class T>
inline constexpr bool is_counted_bits = false;
template <class Word>
inline constexpr bool is_counted_bits<counted_bits<Word>> = true;

template <class Destination>
inline constexpr bool is_counted = is_counted_bits<plain_t<Destination>>;

BITSPAN_CALLS_EITHER_SIDE
template <class Destination>
BITSPAN_HOST_DEVICE auto view_of(Destination& out) {
  if constexpr (is_counted<Destination>) {
    return out.view;
  } else if constexpr (has<owned_bits, Destination>) {
    return out.bits();
  } else {
    static_assert(is_mask<Destination>, "bitspan: expected a mask; view words as bit_span{words, begin_bit, end_bit}");
    static_assert(is_view<plain_t<Destination>>, "bitspan: an expression cannot be a destination");
    return out;
  }
}

/// Inside a kernel a memory space says nothing, as any array there counts as a host container.
template <class On>
BITSPAN_HOST_DEVICE void require_reachable(On const&, memory_space where) {
  detail::require_side<On>();
  require(in_kernel || compatible(On::space, where), where == memory_space::host
                                                         ? "bitspan: host memory given to the device executor"
                                                         : "bitspan: device memory given to the host executor");
}

template <class On, class Mask>
BITSPAN_HOST_DEVICE auto input(On const& on, Mask const& mask) {
  auto source = detail::source_of(mask);
  detail::require_side<On>();
  detail::each_input(source, [&](auto view, int) { detail::require_reachable(on, view.memory()); });
  return source;
}

template <class On, class Destination>
BITSPAN_HOST_DEVICE auto output(On const& on, Destination& out) {
  auto bits = detail::view_of(out);
  using Word = typename decltype(bits)::word_type;
  static_assert(stl::is_same_v<decltype(bits.words()), Word*>, "bitspan: the destination is a view of const words");
  detail::require_reachable(on, bits.memory());
  require(!bits.is_absent() || bits.empty(), "bitspan: the destination is an absent mask");
  return bits;
}

template <class On, class Container>
BITSPAN_HOST_DEVICE auto input_values(On const& on, Container& values) {
  static_assert(is_contiguous<Container>, "bitspan: expected a span or a contiguous container");
  static_assert(On::space != memory_space::device || space_of<Container>() != memory_space::host,
                "bitspan: host memory given to the device executor");
  detail::require_reachable(on, space_of<Container>());
  return span<element_of<Container> const>{detail::data_of(values), detail::size_of(values)};
}

template <class On, class Container>
BITSPAN_HOST_DEVICE auto output_values(On const& on, Container& values) {
  static_assert(!stl::is_const_v<element_of<Container>>, "bitspan: the destination has const elements");
  return span<element_of<Container>>{detail::data_of(values), detail::input_values(on, values).size()};
}

template <class T>
BITSPAN_HOST_DEVICE span<byte_like<T>> as_bytes(span<T> values) {
  static_assert(sizeof(T) == 1, "bitspan: expected bools, bytes or other one-byte elements");
  return {reinterpret_cast<byte_like<T>*>(values.data()), values.size()};
}

/// The largest value of an integer type, or of int64_t if that is less.
template <class T>
inline constexpr int64_t largest =
    sizeof(T) >= 8 ? no_limit : (int64_t{1} << (width<T> - stl::is_signed_v<T>) % 64) - 1;

template <class Index>
BITSPAN_HOST_DEVICE void require_indexable(int64_t positions) {
  require(positions - 1 <= largest<Index>, "bitspan: %lld positions do not fit in indices of %lld bits", positions,
          width<Index>);
}

/// An index as a position. Narrow arithmetic is faster. In either type a negative index is above all valid ones, and
/// adding a word's width cannot overflow.
template <class Index>
using narrow_position = stl::conditional_t<largest<Index> <= 0x7FFFFFFF, uint32_t, uint64_t>;

/// An index is in a mask of this size if, as such a position, it is below the result.
template <class Index>
BITSPAN_HOST_DEVICE narrow_position<Index> index_limit(int64_t size) {
  return static_cast<narrow_position<Index>>(detail::min(size - 1, largest<Index>) + 1);
}

// ---- Overlap

template <class A, class B>
BITSPAN_HOST_DEVICE bool are_apart(bit_span<A> a, bit_span<B> b) {
  if (a.is_absent() || a.empty() || b.empty()) return true;
  uint64_t const gap = detail::bit_address(b) - detail::bit_address(a);
  return gap >= static_cast<uint64_t>(a.size()) && 0 - gap >= static_cast<uint64_t>(b.size());
}

/// Whether each position of `in` is that position of `out`, or none of them.
template <class In, class Out>
BITSPAN_HOST_DEVICE bool are_identical_or_apart(bit_span<In> in, bit_span<Out> out) {
  return detail::bit_address(in) == detail::bit_address(out) || detail::are_apart(in, out);
}

template <class T>
BITSPAN_HOST_DEVICE auto as_source(T const& source_or_values) {
  if constexpr (is_mask<T const>) {
    return source_or_values;
  } else {
    return detail::as_byte_view(source_or_values);
  }
}

/// Each is a source or a span.
template <class Out, class... Inputs>
BITSPAN_HOST_DEVICE void require_apart(Out const& out, Inputs const&... inputs) {
  auto const check = [to = detail::as_source(out)](auto view, int) {
    require(detail::are_apart(view, to), "bitspan: the destination overlaps an input");
  };
  (detail::each_input(detail::as_source(inputs), check), ...);
}

/// For calls that work in place: the source may read the destination, at identical positions only.
template <class Word, class Source>
BITSPAN_HOST_DEVICE void require_identical_or_apart(bit_span<Word> out, Source const& source) {
  detail::each_input(source, [out](auto view, int stride) {
    require(stride == 1 ? detail::are_identical_or_apart(view, out) : detail::are_apart(view, out),
            "bitspan: the destination overlaps an input");
  });
}

/// Whether a call's result is a value in host code, which can throw if it is a bad one.
template <class Result>
inline constexpr bool host_sees = stl::is_scalar_v<Result> && !in_kernel;

/// Passes on the count of a call that handled only the first `capacity`. Host code that can see a larger one throws.
template <class Count>
BITSPAN_HOST_DEVICE Count require_fit(Count count, [[maybe_unused]] int64_t capacity) {
  if constexpr (host_sees<Count>) {
    require(count <= capacity, "bitspan: the mask has %lld set bits, but there is room for %lld", count, capacity);
  }
  return count;
}

}  // namespace detail

/// Marks a destination so that the call returns how many of its bits are set.
template <class Mask, stl::enable_if_t<detail::is_mask<Mask> || detail::is_counted<Mask>, int> = 0>
BITSPAN_HOST_DEVICE auto counted(Mask&& mask) {
  static_assert(detail::outlives_its_view<Mask>, "bitspan: the mask is a temporary, which its view would outlive");
  auto bits = detail::view_of(mask);
  return detail::counted_bits<stl::remove_pointer_t<decltype(bits.words())>>{bits};
}

BITSPAN_END_NAMESPACE
