// SPDX-License-Identifier: Apache-2.0
//
// `a & b`, `a | b`, `a ^ b` and `~a`, and the word operators that they and `transform` apply.
#pragma once

#include "masks.hpp"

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

/// A tuple of sources. `apply(f, get)` is `f(get(source)...)`.
template <class... Sources>
struct operands {
  template <class F, class Get, class... Done>
  BITSPAN_HOST_DEVICE auto apply(F const& f, Get const&, Done const&... done) const {
    return f(done...);
  }
};

template <class Source, class... Others>
struct operands<Source, Others...> {
  Source first;
  operands<Others...> others;

  BITSPAN_HOST_DEVICE explicit operands(Source const& source, Others const&... rest) : first{source}, others{rest...} {}

  template <class F, class Get, class... Done>
  BITSPAN_HOST_DEVICE auto apply(F const& f, Get const& get, Done const&... done) const {
    return others.apply(f, get, done..., get(first));
  }
};

/// `op` on the corresponding words of sources of one size.
template <class Op, class... Sources>
class mapped : public expression<mapped<Op, Sources...>> {
 public:
  template <class Access>
  using unit = typename narrowest<unit_of<Sources, Access>...>::type;
  static constexpr int batch = ((sizeof...(Sources) == 1 && traits_of<Sources>::batch > 1) && ...) ? 2 : 1;
  static constexpr int extra_halo = (traits_of<Sources>::extra_halo | ...);  // No less than any of them.
  static constexpr bool shifts_views = (traits_of<Sources>::shifts_views || ...);
  static constexpr bool is_bitwise = (traits_of<Sources>::is_bitwise && ...);

  BITSPAN_HOST_DEVICE explicit mapped(Op const& op, Sources const&... sources) : op_{op}, sources_{sources...} {
    (require_same_size(size(), sources.size()), ...);
  }

  BITSPAN_HOST_DEVICE int64_t size() const { return sources_.first.size(); }
  BITSPAN_HOST_DEVICE mapped slice(int64_t begin, int64_t end) const {
    return sources_.apply([this](auto const&... parts) { return mapped{op_, parts...}; },
                          [=](auto const& source) { return source.slice(begin, end); });
  }
  template <class F>
  BITSPAN_HOST_DEVICE void each_input(F const& f) const {
    sources_.apply([](auto...) { return 0; }, [&f](auto const& source) { return detail::each_input(source, f), 0; });
  }

  template <class Unit, class Access>
  BITSPAN_HOST_DEVICE Unit inner(int64_t position, int64_t index) const {
    return combined([=](auto const& source) { return detail::read_inner<Unit, Access>(source, position, index); });
  }
  template <class Word, class Access>
  BITSPAN_HOST_DEVICE Word edge(int64_t begin, int64_t end) const {
    return combined([=](auto const& source) { return detail::read_edge<Word, Access>(source, begin, end); });
  }

 private:
  template <class Read>
  BITSPAN_HOST_DEVICE auto combined(Read const& read) const {
    return sources_.apply([this](auto... units) { return detail::each_word(op_, units...); }, read);
  }

  Op op_;
  operands<Sources...> sources_;
};

template <class Op, class... Masks>
BITSPAN_HOST_DEVICE auto map_masks(Op const& op, Masks&&... masks) {
  static_assert((outlives_its_view<Masks> && ...),
                "bitspan: the mask is a temporary, which its expression would outlive");
  return mapped<Op, source_for<plain_t<Masks>>...>{op, detail::source_of(masks)...};
}

template <class... Masks>
using if_masks = stl::enable_if_t<(is_mask<Masks> && ...), int>;

}  // namespace detail

template <class A, class B, detail::if_masks<A, B> = 0>
BITSPAN_HOST_DEVICE auto operator&(A&& a, B&& b) {
  return detail::map_masks(bit_and{}, static_cast<A&&>(a), static_cast<B&&>(b));
}

template <class A, class B, detail::if_masks<A, B> = 0>
BITSPAN_HOST_DEVICE auto operator|(A&& a, B&& b) {
  return detail::map_masks(bit_or{}, static_cast<A&&>(a), static_cast<B&&>(b));
}

template <class A, class B, detail::if_masks<A, B> = 0>
BITSPAN_HOST_DEVICE auto operator^(A&& a, B&& b) {
  return detail::map_masks(bit_xor{}, static_cast<A&&>(a), static_cast<B&&>(b));
}

template <class A, detail::if_masks<A> = 0>
BITSPAN_HOST_DEVICE auto operator~(A&& a) {
  return detail::map_masks(bit_not{}, static_cast<A&&>(a));
}

BITSPAN_END_NAMESPACE
