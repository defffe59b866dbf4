// SPDX-License-Identifier: Apache-2.0
#include "orc/write/statistics_message.hpp"

#include "common/calendar.hpp"
#include "orc/format.hpp"
#include "orc/timestamp.hpp"

#include <absl/numeric/int128.h>
#include <absl/strings/str_cat.h>
#include <utf8_validity.h>

#include <algorithm>

namespace formats::orc {
namespace {

std::string decimal_text(int128_t unscaled, std::size_t scale) {
  std::string digits = absl::StrCat(absl::int128{unscaled < 0 ? -unscaled : unscaled});
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  if (scale > 0) digits.insert(digits.size() - scale, 1, '.');
  return absl::StrCat(unscaled < 0 ? "-" : "", digits);
}

void describe_integers(proto::Statistics::Integers& out, statistics const& values, bool with_sum) {
  if (values.valid > 0) {
    out.set_min(static_cast<int64_t>(values.min));
    out.set_max(static_cast<int64_t>(values.max));
  }
  if (with_sum && values.sum == static_cast<int64_t>(values.sum)) out.set_sum(static_cast<int64_t>(values.sum));
}

/// A sum that is not a number tells readers that the bounds leave some values out.
void describe_reals(proto::Statistics::Reals& out, statistics const& values) {
  if (values.valid > 0) {
    double const nan = std::numeric_limits<double>::quiet_NaN();
    out.set_min(values.valid == values.nans ? nan : values.real_min == 0 ? -0.0 : values.real_min);
    out.set_max(values.valid == values.nans ? nan : values.real_max == 0 ? 0.0 : values.real_max);
  }
  out.set_sum(values.real_sum);
}

void describe_decimals(proto::Statistics::Decimals& out, statistics const& values, int32_t scale) {
  if (values.valid == 0) return;
  out.set_min(decimal_text(values.min, scale));
  out.set_max(decimal_text(values.max, scale));
  bool const sum_is_exact = larger(-values.min, values.max) < power_of_ten(38) / values.valid;
  if (sum_is_exact) out.set_sum(decimal_text(values.sum, scale));
}

/// Java compares text as UTF-16, where the characters from U+E000 to U+FFFF come after all the others. Any text
/// compares the same in both orders with one that has no character from U+E000 on.
bool is_portable_bound(std::string const& text) {
  return std::ssize(text) <= statistics::longest_text && utf8_range::IsStructurallyValid(text) &&
         std::ranges::none_of(text, [](char byte) { return static_cast<uint8_t>(byte) >= 0xEE; });
}

/// Java takes this message without bounds to mean that there are no values, so it is whole or missing. It also trims
/// the padding from a char's values but not from their bounds.
void describe_strings(proto::Statistics& out, statistics const& values, field const& column) {
  bool const is_padded = column.notes.orc.text_kind == static_cast<uint32_t>(type_kind::fixed_char);
  if (is_padded || !is_portable_bound(values.text_min) || !is_portable_bound(values.text_max)) return;
  out.mutable_strings()->set_sum(static_cast<int64_t>(values.sum));
  if (values.valid == 0) return;
  out.mutable_strings()->set_min(values.text_min);
  out.mutable_strings()->set_max(values.text_max);
}

/// A lower bound in nanoseconds that no filter takes to be above the smallest value.
int128_t safe_minimum(int128_t min, extent of) {
  // Spark cuts the time in its filter to whole milliseconds, so "less than" could miss all of the first one.
  if (of == extent::part) min = (divide_down(min, nanos_per_milli) - 1) * nanos_per_milli;
  // Before 1970 the C++ reader takes a bound to be in the next second, unless it is a whole one.
  return min < 0 ? divide_down(min, nanos_per_second) * nanos_per_second : min;
}

void describe_timestamps(proto::Statistics& message, statistics const& values, data_type type, extent of) {
  int64_t const nanos_per_unit = type.id == type_id::timestamp ? nanos_per_second / units_per_second(type.unit) : 1;
  int128_t const min = safe_minimum(values.min * nanos_per_unit, of);
  int128_t const max = values.max * nanos_per_unit;
  // Java moves an instant's bounds by the reader's zone, and puts old bounds on another calendar than its filter.
  bool const is_old = min < int128_t{first_gregorian_day + 1} * seconds_per_day * nanos_per_second;
  if ((of == extent::part && (type.utc || is_old)) || min < -int128_t{unlimited} * nanos_per_milli) return;
  auto& out = *message.mutable_timestamps();
  if (values.valid == 0) return;
  out.set_min(static_cast<int64_t>(divide_down(min, nanos_per_milli)));
  out.set_max(static_cast<int64_t>(divide_down(max, nanos_per_milli)));
  out.set_min_nanos(static_cast<int32_t>(min - int128_t{out.min()} * nanos_per_milli + 1));
  out.set_max_nanos(static_cast<int32_t>(max - int128_t{out.max()} * nanos_per_milli + 1));
}

void describe_lengths(proto::Statistics::Lengths& out, statistics const& values) {
  out.set_min(static_cast<uint64_t>(values.min));
  out.set_max(static_cast<uint64_t>(values.max));
  out.set_sum(static_cast<uint64_t>(values.sum));
}

}  // namespace

void describe(proto::Statistics& out, field const& column, statistics const& values, extent of) {
  data_type const type = column.type;
  out.set_valid(values.valid);
  out.set_has_null(values.valid < values.rows);  // To a filter, the field of a null struct is null too.
  switch (kind_of(type)) {
    case type_kind::structure: return;
    case type_kind::boolean: return out.mutable_booleans()->add_trues(static_cast<uint64_t>(values.sum));
    case type_kind::float32:
    case type_kind::float64: return describe_reals(*out.mutable_reals(), values);
    case type_kind::decimal: return describe_decimals(*out.mutable_decimals(), values, type.scale);
    case type_kind::date: return describe_integers(*out.mutable_dates(), values, false);
    case type_kind::string: return describe_strings(out, values, column);
    case type_kind::binary: return out.mutable_binaries()->set_sum(static_cast<int64_t>(values.sum));
    case type_kind::timestamp:
    case type_kind::instant: return describe_timestamps(out, values, type, of);
    case type_kind::list:
    case type_kind::map: return describe_lengths(*out.mutable_lengths(), values);
    default: return describe_integers(*out.mutable_integers(), values, true);
  }
}

}  // namespace formats::orc
