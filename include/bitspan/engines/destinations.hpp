// SPDX-License-Identifier: Apache-2.0
//
// Overlap in calls with many destinations. Only host code checks it, since that takes a sort.
#pragma once

#include "arguments.hpp"

#ifndef __CUDACC_RTC__
#include <algorithm>
#include <vector>
#endif

BITSPAN_BEGIN_NAMESPACE
namespace detail {

#ifndef __CUDACC_RTC__
/// Takes `add` for each destination, then `close`, and then `require_apart` for each input. It is a template so that
/// only a file that uses it compiles the sort.
template <class Address = uint64_t>
class destination_set {
 public:
  template <class Word>
  void add(bit_span<Word> out) {
    if (!out.empty()) all_.push_back({detail::bit_address(out), detail::bit_address(out, out.size())});
  }

  void close() {
    auto const is_before = [](addresses a, addresses b) { return a.begin < b.begin; };
    if (!std::is_sorted(all_.begin(), all_.end(), is_before)) std::sort(all_.begin(), all_.end(), is_before);
    for (size_t i = 1; i < all_.size(); ++i)
      require(all_[i - 1].end <= all_[i].begin, "bitspan: two destinations of the batch overlap");
  }

  template <class Word>
  void require_apart(bit_span<Word> in) {
    if (in.is_absent() || in.empty()) return;
    uint64_t const begin = detail::bit_address(in);
    uint64_t const end = detail::bit_address(in, in.size());
    for (addresses const gap : gaps_) {
      if (gap.begin <= begin && end <= gap.end) return;
    }
    auto const next =
        std::partition_point(all_.begin(), all_.end(), [begin](addresses out) { return out.end <= begin; });
    gaps_[1] = gaps_[0];
    gaps_[0] = {next == all_.begin() ? 0 : next[-1].end, next == all_.end() ? ~Address{0} : next->begin};
    require(end <= gaps_[0].end, "bitspan: the destination overlaps an input");
  }

 private:
  struct addresses {
    Address begin;
    Address end;
  };
  std::vector<addresses> all_;
  addresses gaps_[2]{};  // Between destinations, where the last inputs lay. The next most often does too.
};
#endif

/// For lists or matrices: no mask of `to` may overlap another, or one of `from`. If the call works `InPlace`, a mask of
/// `from` may be the same one of `to`.
template <bool InPlace = false, class To, class From>
BITSPAN_HOST_DEVICE void require_lists_apart([[maybe_unused]] To const& to, [[maybe_unused]] From const& from) {
#if !defined(__CUDA_ARCH__) && !defined(__CUDACC_RTC__)
  if (!to.is_visible) return;
  destination_set<> outputs;
  to.each_extent([&](auto out) { outputs.add(out); });
  outputs.close();
  outputs.require_apart(from.own_memory());
  outputs.require_apart(to.own_memory());
  if constexpr (InPlace) {
    for (int64_t i = 0; from.is_visible && i < from.size(); ++i) {
      if (detail::bit_address(from.items[i]) != detail::bit_address(to.items[i])) outputs.require_apart(from.items[i]);
    }
  } else {
    from.each_extent([&](auto in) { outputs.require_apart(in); });
  }
#endif
}

}  // namespace detail
BITSPAN_END_NAMESPACE
