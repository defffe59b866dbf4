// SPDX-License-Identifier: Apache-2.0
//
// Columns in Arrow's layout, with 64-bit offsets.
#pragma once

#include "common/memory.hpp"
#include "common/schema.hpp"

namespace formats {

inline constexpr int64_t unknown_null_count = -1;

/// A view of one field's rows, which kernels take as it is. As in Arrow, what lies under a null is unspecified: a
/// null struct's children may be valid, and a null list or string may span elements.
struct column {
  data_type type;
  int64_t size = 0;
  int64_t null_count = 0;       // Or unknown_null_count.
  mask_view validity;           // `size` bits; mask_view::absent(size) without nulls; all clear for the null type.
  mask_view booleans;           // `size` bits, for booleans only.
  bytes_view data;              // `size` fixed-width values, or the characters that `offsets` index.
  span<int64_t const> offsets;  // `size + 1` positions in `data` or in the children; the first need not be 0.

  template <class T>
  BITSPAN_HOST_DEVICE span<T const> values() const {
    return view_as<T const>(data);
  }

  /// The bytes of a string, a binary or a fixed_binary.
  BITSPAN_HOST_DEVICE bytes_view text(int64_t row) const {
    if (type.id == type_id::fixed_binary) return data.subspan(row * type.length, type.length);
    return data.subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }

  /// Rows [begin, end). A struct's children must be sliced with it; a list's or a map's stay whole.
  BITSPAN_HOST_DEVICE column slice(int64_t begin, int64_t end) const {
    column out = *this;
    out.size = end - begin;
    if (null_count != 0 && out.size != size) out.null_count = unknown_null_count;
    out.validity = validity.slice(begin, end);
    if (type.id == type_id::boolean) out.booleans = booleans.slice(begin, end);
    if (type.has_offsets()) out.offsets = offsets.subspan(begin, out.size + 1);
    if (type.width() > 0) out.data = data.subspan(begin * type.width(), out.size * type.width());
    return out;
  }
};

/// One column for each field of a schema, root included. Copies and slices share the buffers.
struct table {
  std::vector<column> columns;
  std::vector<std::shared_ptr<void>> owners;

  int64_t rows() const { return columns.front().size; }

  /// Keeps a buffer alive as long as the table, and returns its view.
  template <class T>
  span<T> keep(buffer<T> const& owned) {
    owners.push_back(owned.owner());
    return owned.view();
  }

  /// A new mask of `size` clear bits that lives as long as the table.
  mutable_mask keep_mask(memory& space, int64_t size) {
    return {keep(space.zeros<uint32_t>(bitspan::num_bitmask_words(size))), 0, size};
  }
};

/// Rows [begin, end), without touching the buffers.
table slice(schema const& fields, table const& whole, int64_t begin, int64_t end);

/// The bytes that a table's views cover: what an output limit bounds.
int64_t size_in_bytes(table const& rows);

/// Throws std::invalid_argument unless the types and the sizes of the views agree with the schema and each other.
void check_shape(schema const& fields, table const& rows);

}  // namespace formats
