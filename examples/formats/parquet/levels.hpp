// SPDX-License-Identifier: Apache-2.0
//
// How a field's place in the schema shows in the repetition and definition levels of the leaves below it.
#pragma once

#include "common/base.hpp"

namespace formats::parquet {

struct field_levels {
  uint8_t repetition = 0;  // The lists above the field. A level at or below this begins a new entry, ...
  uint8_t entry = 0;       // ... if its definition level reaches this, ...
  uint8_t valid = 0;       // ... and the entry is not null if it reaches this.

  /// For a field that may be null. `max_nesting` keeps these within a byte.
  constexpr field_levels optional() const { return {repetition, entry, static_cast<uint8_t>(valid + 1)}; }

  /// For the elements of a list at this place.
  constexpr field_levels repeated() const {
    auto const element = static_cast<uint8_t>(valid + 1);
    return {static_cast<uint8_t>(repetition + 1), element, element};
  }
};

}  // namespace formats::parquet
