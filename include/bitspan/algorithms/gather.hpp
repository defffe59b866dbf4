// SPDX-License-Identifier: Apache-2.0
//
// Reading the bits that indices name. An index outside its mask, such as -1, means null.
#pragma once

#include "pack.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The predicate of `gather`, whose `pack_if` keeps `i` in range.
template <class Access, class Source, class Index>
struct gathered_bit {
  Source bits;
  span<Index const> indices;

  BITSPAN_HOST_DEVICE gathered_bit(Source const& source, span<Index const> map) : bits{source}, indices{map} {}
  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const {
    auto const index = static_cast<int64_t>(indices[i]);
    return index >= 0 && index < bits.size() && detail::read_bit<Access>(bits, index);
  }
};

/// For a view it has no branch, in a checked build either, so that a lane's loads overlap.
template <class Access, class Word, class Index>
struct gathered_bit<Access, bit_span<Word const>, Index> {
  using position = narrow_position<Index>;
  Index const* indices;
  Word const* words;
  position lead;
  position valid;   // Indices below this are in the mask,
  position stored;  // and those below this in memory.

  BITSPAN_HOST_DEVICE gathered_bit(bit_span<Word const> bits, span<Index const> map)
      : indices{map.data()},
        words{bits.is_absent() ? nullptr : bits.words() + word_index<Word>(bits.begin_bit())},
        lead{static_cast<position>(intra_word_index<Word>(bits.begin_bit()))},
        valid{detail::index_limit<Index>(bits.size())},
        stored{bits.is_absent() ? 0 : valid} {}

  BITSPAN_HOST_DEVICE bool operator()(int64_t i) const {
    auto const index = static_cast<position>(static_cast<int64_t>(indices[i]));
    Word const word = index < stored ? words[word_index<Word>(lead + index)] : static_cast<Word>(~Word{0});
    return (index < valid) & ((word & only_bit<Word>(lead + index)) != 0);
  }
};

}  // namespace detail

/// `out[i] = mask[indices[i]]`, or clear for a null index.
template <class On, class Mask, class Indices, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto gather(On const& on, Mask const& mask, Indices const& indices, Out&& out) {
  auto const bits = detail::input(on, mask);
  auto const map = detail::input_values(on, indices);
  auto const to = detail::output(on, out);
  using Index = typename decltype(map)::value_type;
  static_assert(stl::is_integral_v<Index>, "bitspan: indices are integers");
  detail::require_same_size(map.ssize(), to.size());
  detail::require_apart(to, bits, map);
  return bitspan::pack_if(on, out,
                          detail::gathered_bit<typename On::access, detail::source_for<Mask>, Index>{bits, map});
}

BITSPAN_END_NAMESPACE
