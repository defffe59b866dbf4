// SPDX-License-Identifier: Apache-2.0
//
// The kernels here copy the few buffers that Arrow lays out differently.
#include "common/arrow_export.hpp"

#include "common/arrow_structs.hpp"
#include "common/calendar.hpp"
#include "common/context.hpp"
#include "common/error.hpp"
#include "common/values.hpp"

namespace formats::inline SIDE {
namespace {

/// Arrow has one offset for all the buffers of an array and of its fields, so this export uses none.
mask_view at_start_of_byte(context& ctx, table& rows, mask_view bits) {
  if (bits.is_absent() || bits.begin_bit() % 8 == 0) return bits;
  mutable_mask const moved = rows.keep_mask(ctx.space, bits.size());
  bitspan::copy(ctx.on, bits, moved);
  return moved;
}

bytes_view offsets_in_32_bits(context& ctx, table& rows, span<int64_t const> offsets) {
  auto const out = rows.keep(ctx.space.allocate<int32_t>(offsets.ssize()));
  ctx.on.for_each(out.ssize(), [=] KERNEL(int64_t i) { out[i] = static_cast<int32_t>(offsets[i]); });
  return view_as<uint8_t const>(out);
}

/// Returns how many of the times are not whole units, or are too many of them for 64 bits.
int64_t narrow_times(context& ctx, column const& wide, time_unit unit, span<int64_t> out) {
  int64_t const nanos = nanos_per_second / units_per_second(unit);
  return ctx.on.sum(wide.size, [=] KERNEL(int64_t row) {
    int128_t const time = wide.validity[row] ? integer_at(wide, row) : 0;
    out[row] = static_cast<int64_t>(time / nanos);
    return int128_t{out[row]} * nanos == time ? 0 : 1;
  });
}

}  // namespace

void export_to_arrow(memory& space, schema const& fields, table rows, ArrowSchema* out_schema, ArrowDeviceArray* out,
                     time_unit wide_unit) {
  context ctx{space};
  check_shape(fields, rows);
  rebase(ctx, fields, rows);
  for (int32_t index = 1; index < fields.size(); ++index) {
    column& values = rows.columns[index];
    auto const refuse = [&](char const* cause) { fail("Arrow cannot take column ", fields.path(index), ": ", cause); };
    if (fields[index].name.find('\0') != std::string::npos) refuse("its name holds a zero byte");
    values.validity = at_start_of_byte(ctx, rows, values.validity);
    values.booleans = at_start_of_byte(ctx, rows, values.booleans);
    if (values.type.id == type_id::map) {
      column const& keys = rows.columns[index + 1];
      if (keys.size > INT32_MAX) refuse("a chunk of it has over 2^31 - 1 entries");
      if (keys.null_count != 0 && !bitspan::all(ctx.on, keys.validity)) refuse("a key is null");
      values.data = offsets_in_32_bits(ctx, rows, values.offsets);
    } else if (values.type.id == type_id::wide_timestamp) {
      auto const times = rows.keep(space.allocate<int64_t>(values.size));
      if (narrow_times(ctx, values, wide_unit, times) > 0) refuse("a time does not fit in 64 bits of the chosen unit");
      values.type = {.id = type_id::timestamp, .unit = wide_unit, .utc = values.type.utc};
      values.data = view_as<uint8_t const>(times);
    }
  }
#ifdef FORMATS_ON_DEVICE
  ctx.on.synchronize();
  *out = {.device_id = ctx.on.ordinal(), .device_type = 2};
#else
  *out = {.device_id = -1, .device_type = 1};
#endif
  describe_to_arrow(fields, std::make_shared<table>(std::move(rows)), *out_schema, out->array);
}

}  // namespace formats::inline SIDE
