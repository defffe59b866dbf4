// SPDX-License-Identifier: Apache-2.0
//
// Views of the masks in an Arrow C Data Interface array. The functions are templates over `ArrowArray`,
// `ArrowDeviceArray` and `ArrowSchema`, so they take whichever declarations of those a program has.
#pragma once

#include <string_view>

#include "../engines/arguments.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class Array>
using arrow_device_type = decltype(declval<Array&>().device_type);

template <class Array>
bit_span<uint8_t const> arrow_buffer(Array const& array, int index, memory_space where) {
  require(array.release != nullptr, "bitspan: the Arrow array has been released");
  require(array.offset >= 0 && array.length >= 0 && array.length <= no_limit - array.offset,
          "bitspan: an Arrow array of length %lld at offset %lld", array.length, array.offset);
  require(array.n_buffers > index, "bitspan: the Arrow array has only %lld buffers", array.n_buffers);
  auto const* const bytes = static_cast<uint8_t const*>(array.buffers[index]);
  require(bytes != nullptr || array.length == 0 || (index == 0 && array.null_count <= 0),
          "bitspan: buffer %lld of the Arrow array is missing", index);
  return {bytes, array.offset, array.offset + array.length, bytes == nullptr ? memory_space::any : where};
}

inline memory_space arrow_space(int64_t device_type) {
  enum { cpu = 1, cuda = 2, cuda_host = 3, cuda_managed = 13 };
  require(device_type == cpu || device_type == cuda || device_type == cuda_host || device_type == cuda_managed,
          "bitspan: Arrow device type %lld is neither the CPU nor CUDA", device_type);
  return device_type == cpu ? memory_space::host : device_type == cuda ? memory_space::device : memory_space::any;
}

template <class On, class Array>
bit_span<uint8_t const> arrow_bits(On const& on, Array const& array, int index) {
  if constexpr (has<arrow_device_type, Array const>) {
    auto const bits = detail::input(on, detail::arrow_buffer(array.array, index, arrow_space(array.device_type)));
    if constexpr (On::space == memory_space::device) {
      require(bits.memory() != memory_space::device || array.device_id == on.ordinal(),
              "bitspan: the Arrow array is on GPU %lld, but the executor on GPU %lld", array.device_id, on.ordinal());
      if (array.sync_event != nullptr) on.wait_for(array.sync_event);
    } else {
      require(array.sync_event == nullptr, "bitspan: the host executor cannot wait for the Arrow array's sync_event");
    }
    return bits;
  } else {
    return detail::input(on, detail::arrow_buffer(array, index, memory_space::host));
  }
}

template <class Schema>
std::string_view arrow_format(Schema const& schema) {
  require(schema.release != nullptr && schema.format != nullptr, "bitspan: the Arrow schema has been released");
  return schema.format;
}

}  // namespace detail

/// The array's own validity, for use on `on`: absent if it has no such buffer. `device` first waits, on its stream,
/// for the array's `sync_event`. Null, union and run-end arrays keep their nulls elsewhere, and are refused.
template <class On, class Array, class Schema, detail::if_executor<On> = 0>
bit_span<uint8_t const> arrow_validity(On const& on, Array const& array, Schema const& schema) {
  auto const format = detail::arrow_format(schema);
  detail::require(format != "n" && format != "+r" && format.substr(0, 2) != "+u",
                  "bitspan: Arrow's null, union and run-end arrays have no validity buffer");
  return detail::arrow_bits(on, array, 0);
}

/// The values of a boolean array. Those under a null may be anything.
template <class On, class Array, class Schema, detail::if_executor<On> = 0>
bit_span<uint8_t const> arrow_booleans(On const& on, Array const& array, Schema const& schema) {
  detail::require(detail::arrow_format(schema) == "b", "bitspan: the Arrow array is not of booleans");
  return detail::arrow_bits(on, array, 1);
}

BITSPAN_END_NAMESPACE
