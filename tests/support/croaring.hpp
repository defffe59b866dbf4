// SPDX-License-Identifier: Apache-2.0
//
// CRoaring as the oracle for any bytes. The tests and the fuzzer share it.
#pragma once

#include <roaring/roaring.h>

#include <bitspan/bitspan.hpp>
#include <memory>
#include <optional>

#include "model.hpp"

namespace test {

/// A window of the set, unless CRoaring refuses the bytes or leaves some unread.
inline std::optional<model> window_by_croaring(model const& bytes, bool is_64, int64_t first, int64_t size) {
  auto const* const text = reinterpret_cast<char const*>(bytes.data());
  char const* reason = nullptr;
  if (bytes.empty()) return {};
  if (is_64) {
    std::shared_ptr<roaring64_bitmap_t> const set{roaring64_bitmap_portable_deserialize_safe(text, bytes.size()),
                                                  roaring64_bitmap_free};
    if (!set || roaring64_bitmap_portable_deserialize_size(text, bytes.size()) != bytes.size() ||
        !roaring64_bitmap_internal_validate(set.get(), &reason))
      return {};
    return tabulate(size, [&](int64_t i) { return roaring64_bitmap_contains(set.get(), first + i); });
  }
  std::shared_ptr<roaring_bitmap_t> const set{roaring_bitmap_portable_deserialize_safe(text, bytes.size()),
                                              roaring_bitmap_free};
  if (!set || roaring_bitmap_portable_deserialize_size(text, bytes.size()) != bytes.size() ||
      !roaring_bitmap_internal_validate(set.get(), &reason))
    return {};
  return tabulate(size, [&](int64_t i) {
    return first + i <= UINT32_MAX && roaring_bitmap_contains(set.get(), static_cast<uint32_t>(first + i));
  });
}

/// Throws `damaged_roaring`.
template <class On>
model window_by_bitspan(On const& on, model const& bytes, bool is_64, int64_t first, int64_t size) {
  std::vector<uint8_t> words((size + 10) / 8, 0xA5);
  bitspan::bit_span const out{words.data(), 3, 3 + size};
  if (is_64) {
    from_roaring64(on, bitspan::span{bytes.data(), bytes.size()}, out, first);
  } else {
    from_roaring(on, bitspan::span{bytes.data(), bytes.size()}, out, first);
  }
  return part(bits_of(words), 3, 3 + size);
}

}  // namespace test
