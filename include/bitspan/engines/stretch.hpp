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
      : source_{source},
        start_{start},
        length_{length},
        is_inner_{detail::is_inner<vector<2>, Access>(source, start, length)} {}

  BITSPAN_HOST_DEVICE int64_t start() const { return start_; }
  BITSPAN_HOST_DEVICE int length() const { return length_; }

  /// Zero from the length on, which must be a multiple of the unit.
  template <class Unit>
  BITSPAN_HOST_DEVICE Unit at(int index) const {
    if (index >= length_ / width<Unit>) return Unit{};
    return is_inner_ ? detail::read_inner<Unit, Access>(source_, start_, index)
                     : detail::read<Unit, Access>(source_, start_ + index * width<Unit>);
  }

  /// `use(index, unit)` for each of the source's own units, with several loads in flight.
  template <class Warp, class Use>
  BITSPAN_HOST_DEVICE void each(Warp warp, Use const& use) const {
    using Unit = unit_of<Source, Access>;
    int const n = length_ / width<Unit>;
    if (is_inner_) {
      warp.lanes().template each<2 * traits_of<Source>::batch>(
          n, [&](int64_t i) { return detail::read_inner<Unit, Access>(source_, start_, i); }, use);
    } else {
      warp.lanes().each(n, [&](int i) { use(i, detail::read<Unit, Access>(source_, start_ + i * width<Unit>)); });
    }
  }

 private:
  Source const& source_;
  int64_t start_;
  int length_;
  bool is_inner_;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
