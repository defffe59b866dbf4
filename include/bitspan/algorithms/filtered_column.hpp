// SPDX-License-Identifier: Apache-2.0
//
// A column of a table and its destination, with their types erased, so that one list can hold any columns.
#pragma once

#include "../engines/segments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

struct column_parts {
  enum class kind : uint8_t { values, bits, strings, lists };
  int64_t rows = 0;
  bit_span<uint8_t const> from;  // The values, the bits or the characters.
  bit_span<uint8_t> to;          // Their destination, or the mask for the child of lists.
  span<uint8_t const> offsets;
  span<uint8_t> new_offsets;
  int64_t width = 1;  // The bytes of a value, or of an offset.
  kind is = kind::values;
  uint8_t word_bytes = 1;  // Of a destination that is a mask.
  memory_space space = memory_space::any;

  BITSPAN_HOST_DEVICE bool has_offsets() const { return is == kind::strings || is == kind::lists; }

  /// Whether one aligned access moves a value.
  BITSPAN_HOST_DEVICE bool has_plain_values() const {
    uint64_t const addresses = (detail::bit_address(from) | detail::bit_address(to)) / 8;
    return is == kind::values && width <= 16 &&
           ((addresses | static_cast<uint64_t>(width)) & static_cast<uint64_t>(width - 1)) == 0;
  }
  /// Whether its rows are moved as ranges of bytes or of a child's rows.
  BITSPAN_HOST_DEVICE bool has_segments() const { return is != kind::bits && !has_plain_values(); }

  /// Calls `f` with the offsets as a `segment_list`, which clamps them.
  template <class F>
  BITSPAN_HOST_DEVICE auto with_segments(F const& f) const {
    int64_t const limit = is == kind::lists ? to.size() : from.size() >> 3;
    return width == 4 ? f(segment_list<stl::int32_t>{retyped<stl::int32_t const>(offsets), limit})
                      : f(segment_list<int64_t>{retyped<int64_t const>(offsets), limit});
  }

  /// The bytes of a row, or its rows of the child.
  BITSPAN_HOST_DEVICE position_range segment(int64_t row) const {
    return with_segments([row](auto segments) { return segments[row]; });
  }

  BITSPAN_HOST_DEVICE int64_t room_for_rows() const {
    return is == kind::bits ? to.size() : has_offsets() ? new_offsets.ssize() / width - 1 : to.size() / 8 / width;
  }
  /// For the bytes or the child's rows of all its segments.
  BITSPAN_HOST_DEVICE int64_t room_for_elements() const {
    return detail::min(is == kind::lists ? to.size() : to.size() / 8,
                       has_offsets() && width == 4 ? largest<stl::int32_t> : no_limit);
  }
};

}  // namespace detail

/// What `compact_each` reads of one column, and where it writes. It holds views. A destination is a span or a
/// container, and may be left out of a column that is only for `compacted_sizes`.
class filtered_column {
  using kind = detail::column_parts::kind;

 public:
  /// Values of any trivially copyable type.
  template <class Values, class Out = span<stl::remove_const_t<detail::element_of<Values>>>>
  static filtered_column values(Values&& values, Out&& out = {}) {
    using T = stl::remove_const_t<detail::element_of<Values>>;
    static_assert(stl::is_trivially_copyable_v<T>, "bitspan: a column's values are copied as bytes");
    static_assert(stl::is_same_v<T, detail::element_of<Out>>,
                  "bitspan: the destination is const, or has another element type than the values");
    return filtered_column{}.of_values<Values, Out>(values, out, sizeof(T));
  }

  /// Values of `width` bytes each, in buffers of bytes.
  template <class Bytes, class Out = span<uint8_t>>
  static filtered_column fixed_width(int64_t width, Bytes&& bytes, Out&& out = {}) {
    static_assert(detail::width<detail::viewed_word<detail::element_of<Bytes>>> == 8 &&
                      detail::width<detail::viewed_word<detail::element_of<Out>>> == 8,
                  "bitspan: expected buffers of bytes");
    return filtered_column{}.of_values<Bytes, Out>(bytes, out, width);
  }

  /// Validity or booleans: a view or an owner, which may be absent.
  template <class Bits, class Out = bit_span<uint8_t>>
  static filtered_column bits(Bits&& bits, Out&& out = {}) {
    filtered_column made;
    made.parts_.is = kind::bits;
    made.parts_.from = detail::as_byte_view(made.mask_of<Bits>(bits));
    made.parts_.rows = made.parts_.from.size();
    made.write_to_mask<Out>(out);
    return made;
  }

  /// Row `i` is `chars[offsets[i]]` up to `chars[offsets[i + 1]]`. The new offsets begin at 0.
  template <class Offsets, class Chars, class NewOffsets = span<stl::remove_const_t<detail::element_of<Offsets>>>,
            class NewChars = span<uint8_t>>
  static filtered_column strings(Offsets&& offsets, Chars&& chars, NewOffsets&& new_offsets = {},
                                 NewChars&& new_chars = {}) {
    filtered_column made =
        fixed_width<Chars, NewChars>(1, static_cast<Chars&&>(chars), static_cast<NewChars&&>(new_chars));
    return made.with_offsets<Offsets, NewOffsets>(kind::strings, offsets, new_offsets);
  }

  /// Row `i` is the rows of a child from `offsets[i]` up to `offsets[i + 1]`. `child_mask` has a bit for each row of
  /// the child, and becomes the mask by which to compact it.
  template <class Offsets, class Mask, class NewOffsets = span<stl::remove_const_t<detail::element_of<Offsets>>>>
  static filtered_column lists(Offsets&& offsets, Mask&& child_mask, NewOffsets&& new_offsets = {}) {
    filtered_column made;
    made.write_to_mask<Mask>(child_mask);
    return made.with_offsets<Offsets, NewOffsets>(kind::lists, offsets, new_offsets);
  }

  /// The number of rows.
  BITSPAN_HOST_DEVICE int64_t size() const { return parts_.rows; }
  BITSPAN_HOST_DEVICE memory_space memory() const { return parts_.space; }
  BITSPAN_HOST_DEVICE friend detail::column_parts const& parts_of(filtered_column const& one) { return one.parts_; }

 private:
  void lies_in(memory_space where) {
    detail::require(detail::compatible(parts_.space, where), "bitspan: a column has both host and device memory");
    if (where != memory_space::any) parts_.space = where;
  }

  template <class Container>
  auto bytes_of(Container& elements) {
    static_assert(detail::is_borrowed<Container>, "bitspan: the buffer is a temporary, which its column would outlive");
    lies_in(detail::space_of<Container>());
    return detail::as_byte_view(span{detail::words_at(detail::data_of(elements)), detail::size_of(elements)});
  }

  template <class Mask>
  auto mask_of(Mask& mask) {
    static_assert(detail::outlives_its_view<Mask>, "bitspan: the mask is a temporary, which its column would outlive");
    static_assert(!detail::is_counted<Mask>, "bitspan: compact_each gives the counts of all columns in one array");
    auto const view = detail::view_of(mask);
    lies_in(view.memory());
    return view;
  }

  template <class Mask>
  void write_to_mask(Mask& mask) {
    auto const view = mask_of<Mask>(mask);
    static_assert(!stl::is_const_v<stl::remove_pointer_t<decltype(view.words())>>,
                  "bitspan: the destination is a view of const words");
    detail::require(!view.is_absent() || view.empty(), "bitspan: the destination is an absent mask");
    parts_.to = detail::as_byte_view(view);
    parts_.word_bytes = sizeof *view.words();
  }

  template <class Values, class Out>
  filtered_column of_values(Values& values, Out& out, int64_t width) {
    parts_.from = bytes_of<Values>(values);
    parts_.to = bytes_of<Out>(out);
    int64_t const bytes = parts_.from.size() / 8;
    detail::require(width > 0 && bytes % width == 0, "bitspan: %lld bytes do not make values of %lld", bytes, width);
    parts_.rows = bytes / width;
    parts_.width = width;
    return *this;
  }

  template <class Offsets, class NewOffsets>
  filtered_column with_offsets(kind is, Offsets& offsets, NewOffsets& new_offsets) {
    using Offset = stl::remove_const_t<detail::element_of<Offsets>>;
    static_assert(stl::is_same_v<Offset, stl::int32_t> || stl::is_same_v<Offset, int64_t>,
                  "bitspan: a column's offsets are int32_t or int64_t");
    static_assert(stl::is_same_v<Offset, detail::element_of<NewOffsets>>,
                  "bitspan: the new offsets are const, or have another type than the old ones");
    parts_.offsets = detail::bytes_under(bytes_of<Offsets>(offsets));
    parts_.new_offsets = detail::bytes_under(bytes_of<NewOffsets>(new_offsets));
    parts_.rows = detail::max<int64_t>(static_cast<int64_t>(detail::size_of(offsets)) - 1, 0);
    parts_.width = sizeof(Offset);
    parts_.is = is;
    return *this;
  }

  detail::column_parts parts_;
};

BITSPAN_END_NAMESPACE
