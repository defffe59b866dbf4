// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "../detail/sweep.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct constant_source {
  using unit = chunk;
  static constexpr int batch = 1;
  static constexpr int margin = 0;
  bool value;

  BITSPAN_HOST_DEVICE chunk inner(int64_t, int64_t) const { return filled<chunk>(value); }
  template <class Slot>
  BITSPAN_HOST_DEVICE Slot edge(int64_t, int64_t) const {
    return filled<Slot>(value);
  }
};

}  // namespace detail

/// Sets or clears every bit of `out`.
template <class On, class Out>
BITSPAN_HOST_DEVICE auto fill(On const& on, Out&& out, bool value) {
  return detail::write<Out>(on, detail::output(on, out), detail::constant_source{value}, 512);
}

BITSPAN_END_NAMESPACE
