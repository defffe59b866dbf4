// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../expressions/source.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The `length` positions from `start` on that one warp reads, unit by unit. They may reach past either end of the
/// source, where the bits are zero. Nearly all stretches lie well inside, and one test then serves all their units.
template <class Access, class Source>
class stretch {
 public:
  BITSPAN_HOST_DEVICE stretch(Source const& source, int64_t start, int length)
      : source_{source}, start_{start}, length_{length} {
    is_inner_ = detail::is_inner<vector<2>, Access>(source, start, length);
    if constexpr (is_view<Source>) is_aligned_ = is_inner_ && !source.is_absent() && phase(source, start, 128) == 0;
  }

  BITSPAN_HOST_DEVICE int length() const { return length_; }

  /// Zero from the length on, which must be a multiple of the unit.
  template <class Unit>
  BITSPAN_HOST_DEVICE Unit at(int index) const {
    if (index >= length_ / width<Unit>) return Unit{};
    if (is_aligned_) return detail::read_inner<Unit, aligned>(source_, start_, index);
    if (is_inner_) return detail::read_inner<Unit, Access>(source_, start_, index);
    return detail::read<Unit, Access>(source_, start_ + index * width<Unit>);
  }

  /// Copies the bits to the start of a stage, with several loads in flight. Returns this lane's count of them.
  template <class Warp>
  BITSPAN_HOST_DEVICE int copy_to(Warp warp, span<uint32_t> stage) const {
    using Unit = unit_of<Source, Access>;
    constexpr int batch = reads_values<Source> ? 4 : 2 * traits_of<Source>::batch;
    int const n = length_ / width<Unit>;
    int ones = 0;
    auto const keep = [&](int i, auto unit) {
      detail::store_aligned<Access>(bit_span{stage}, 0, i, unit);
      ones += detail::ones_in(unit);
    };
    if (is_aligned_) {
      warp.lanes().template each<batch>(
          n, [&](int i) { return detail::read_inner<Unit, aligned>(source_, start_, i); }, keep);
    } else if (is_inner_) {
      warp.lanes().template each<batch>(
          n, [&](int i) { return detail::read_inner<Unit, Access>(source_, start_, i); }, keep);
    } else if (length_ > 32 * warp.size()) {
      warp.lanes().each(n, [&](int i) { keep(i, detail::read<Unit, Access>(source_, start_ + i * width<Unit>)); });
    } else {  // A small call waits for its ends, which are done sooner if each lane takes one word.
      using Word = typename narrowest<Unit, uint32_t>::type;
      warp.lanes().each(length_ / width<Word>, [&](int i) {
        keep(i, detail::read_by_edges<Word, Access>(source_, start_ + i * width<Word>));
      });
    }
    warp.sync();
    return ones;
  }

 private:
  using aligned = stl::conditional_t<is_view<Source>, knowing<Access, known::present_and_aligned>, Access>;

  Source const& source_;
  int64_t start_;
  int length_;
  bool is_inner_ = false;
  bool is_aligned_ = false;
};

/// The same `length` and `at` for words that are in a stage already.
template <class Access>
struct staged_stretch {
  bit_span<uint32_t> bits;

  BITSPAN_HOST_DEVICE int length() const { return static_cast<int>(bits.size()); }
  template <class Unit>
  BITSPAN_HOST_DEVICE Unit at(int index) const {
    return index < length() / width<Unit> ? detail::load_aligned<Unit, Access>(bits, 0, index) : Unit{};
  }
};

}  // namespace detail
BITSPAN_END_NAMESPACE
