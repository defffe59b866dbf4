// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "copy.hpp"

BITSPAN_BEGIN_NAMESPACE

/// Sets or clears every bit of `out`.
template <class On, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto fill(On const& on, Out&& out, bool value) {
  return bitspan::copy(on, detail::constant{detail::view_of(out).size(), value}, out);
}

BITSPAN_END_NAMESPACE
