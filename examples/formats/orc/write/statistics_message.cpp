// SPDX-License-Identifier: Apache-2.0
#include "orc/write/statistics_message.hpp"

#include "orc/format.hpp"
#include "orc/timestamp.hpp"

#include <absl/numeric/int128.h>
#include <absl/strings/str_cat.h>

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

/// The longest prefix within the limit that ends with a whole UTF-8 character.
std::string whole_characters(std::string text) {
  auto size = static_cast<std::size_t>(statistics::longest_text);
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  text.resize(size);
  return text;
}

/// A long minimum or maximum becomes a bound.
void describe_strings(proto::Statistics::Strings& out, statistics const& values) {
  out.set_sum(static_cast<int64_t>(values.sum));
  if (values.valid == 0) return;
  if (std::ssize(values.text_min) <= statistics::longest_text &&
      std::ssize(values.text_max) <= statistics::longest_text) {
    out.set_min(values.text_min);
    out.set_max(values.text_max);
    return;
  }
  // Readers that know nothing of bounds take a minimum to mean that there is a maximum, so neither is given.
  std::string above = values.text_max;
  if (std::ssize(above) > statistics::longest_text) {
    above = whole_characters(above);
    while (!above.empty() && static_cast<uint8_t>(above.back()) >= 0x7F) above.pop_back();
    if (above.empty()) return;
    ++above.back();
  }
  bool const min_is_cut = std::ssize(values.text_min) > statistics::longest_text;
  out.set_lower_bound(min_is_cut ? whole_characters(values.text_min) : values.text_min);
  out.set_upper_bound(above);
}

void describe_timestamps(proto::Statistics::Timestamps& out, statistics const& values, data_type type) {
  if (values.valid == 0) return;
  int64_t const nanos_per_unit = type.id == type_id::timestamp ? nanos_per_second / units_per_second(type.unit) : 1;
  int128_t const min = values.min * nanos_per_unit;
  int128_t const max = values.max * nanos_per_unit;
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

void describe(proto::Statistics& out, data_type type, statistics const& values, int64_t stored) {
  out.set_valid(values.valid);
  out.set_has_null(values.valid < stored);
  switch (kind_of(type)) {
    case type_kind::structure: return;
    case type_kind::boolean: return out.mutable_booleans()->add_trues(static_cast<uint64_t>(values.sum));
    case type_kind::float32:
    case type_kind::float64: return describe_reals(*out.mutable_reals(), values);
    case type_kind::decimal: return describe_decimals(*out.mutable_decimals(), values, type.scale);
    case type_kind::date: return describe_integers(*out.mutable_dates(), values, false);
    case type_kind::string: return describe_strings(*out.mutable_strings(), values);
    case type_kind::binary: return out.mutable_binaries()->set_sum(static_cast<int64_t>(values.sum));
    case type_kind::timestamp:
    case type_kind::instant: return describe_timestamps(*out.mutable_timestamps(), values, type);
    case type_kind::list:
    case type_kind::map: return describe_lengths(*out.mutable_lengths(), values);
    default: return describe_integers(*out.mutable_integers(), values, true);
  }
}

}  // namespace formats::orc
