// SPDX-License-Identifier: Apache-2.0
//
// What every verb does with its arguments: make views of them, and refuse a caller's mistakes.
//
// Views here and in the sweeping verbs are not `const`. g++ keeps a const struct in memory, which costs a call 10 ns.
#pragma once

#include "../executors/executor.hpp"
#include "units.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Word>
struct counted_bits {
  bit_span<Word> view;
};

template <class T>
inline constexpr bool is_counted = false;
template <class Word>
inline constexpr bool is_counted<counted_bits<Word>> = true;

template <class T>
using owned_bits = decltype(declval<T&>().bits());
template <class T>
using bit_range = decltype(declval<T&>().end_bit());

template <class T>
inline constexpr bool is_mask = has<bit_range, T> || has<owned_bits, T> || is_counted<plain_t<T>>;

/// Whether a view of a `Mask&&` may be kept after the call.
template <class Mask>
inline constexpr bool outlives_its_view = stl::is_lvalue_reference_v<Mask> || !has<owned_bits, Mask>;

BITSPAN_CALLS_EITHER_SIDE
template <class Mask>
BITSPAN_HOST_DEVICE auto view_of(Mask& mask) {
  static_assert(is_mask<Mask>, "bitspan: expected a mask; view words as bit_span{words, begin_bit, end_bit}");
  if constexpr (is_counted<plain_t<Mask>>) {
    return mask.view;
  } else if constexpr (has<owned_bits, Mask>) {
    return mask.bits();
  } else {
    return mask;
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
  auto bits = detail::view_of(mask);
  detail::require_reachable(on, bits.memory());
  return bit_span<typename decltype(bits)::word_type const>{bits};
}

template <class On, class Mask>
BITSPAN_HOST_DEVICE auto output(On const& on, Mask& mask) {
  auto bits = detail::view_of(mask);
  using Word = typename decltype(bits)::word_type;
  static_assert(stl::is_same_v<decltype(bits.words()), Word*>, "bitspan: the destination is a view of const words");
  detail::require_reachable(on, bits.memory());
  require(!bits.is_absent() || bits.empty(), "bitspan: the destination is an absent mask");
  return bits;
}

/// A destination in which several lanes may write to one word.
template <class On, class Mask>
BITSPAN_HOST_DEVICE auto shared_output(On const& on, Mask& mask) {
  auto bits = detail::output(on, mask);
  static_assert(On::is_serial || sizeof(*bits.words()) >= 4,
                "bitspan: bytes have no exact atomic; this call needs a destination of 32- or 64-bit words");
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

template <class Word>
BITSPAN_HOST_DEVICE bit_span<Word> as_bits(bit_span<Word> bits) {
  return bits;
}

template <class T>
BITSPAN_HOST_DEVICE auto as_bits(span<T> values) {
  using byte = stl::conditional_t<stl::is_const_v<T>, uint8_t const, uint8_t>;
  return bit_span<byte>{reinterpret_cast<byte*>(values.data()), 0, static_cast<int64_t>(values.size_bytes()) * 8};
}

template <class In, class Out>
BITSPAN_HOST_DEVICE bool are_apart(In in, Out out) {
  auto a = detail::as_bits(in);
  auto b = detail::as_bits(out);
  if (a.is_absent() || a.empty() || b.empty()) return true;
  uint64_t const gap = detail::bit_address(b) - detail::bit_address(a);
  return gap >= static_cast<uint64_t>(a.size()) && 0 - gap >= static_cast<uint64_t>(b.size());
}

template <class In, class Out>
BITSPAN_HOST_DEVICE void require_apart(In in, Out out) {
  require(detail::are_apart(in, out), "bitspan: the destination overlaps an input");
}

/// Whether `require_parallel` would pass.
template <class In, class Out>
BITSPAN_HOST_DEVICE bool are_parallel(bit_span<In> in, bit_span<Out> out) {
  return in.size() == out.size() && (detail::bit_address(in) == detail::bit_address(out) || detail::are_apart(in, out));
}

/// For calls that work in place on the identical range.
template <class In, class Out>
BITSPAN_HOST_DEVICE void require_parallel(bit_span<In> in, bit_span<Out> out) {
  require_same_size(in.size(), out.size());
  if (detail::bit_address(in) != detail::bit_address(out)) detail::require_apart(in, out);
}

/// Passes on the count of a call that handled only the first `capacity`. Host code that can see a larger one throws.
template <class Count>
BITSPAN_HOST_DEVICE Count require_fit(Count count, [[maybe_unused]] int64_t capacity) {
  if constexpr (stl::is_integral_v<Count> && !in_kernel) {
    require(count <= capacity, "bitspan: the mask has %lld set bits, but there is room for %lld", count, capacity);
  }
  return count;
}

}  // namespace detail

/// Marks a destination so that the call returns how many of its bits are set.
template <class Mask, stl::enable_if_t<detail::is_mask<Mask>, int> = 0>
BITSPAN_HOST_DEVICE auto counted(Mask&& mask) {
  static_assert(detail::outlives_its_view<Mask>, "bitspan: the mask is a temporary, which its view would outlive");
  auto bits = detail::view_of(mask);
  return detail::counted_bits<stl::remove_pointer_t<decltype(bits.words())>>{bits};
}

BITSPAN_END_NAMESPACE
