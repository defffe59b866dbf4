// SPDX-License-Identifier: Apache-2.0
//
// What a kernel raised, as a message that names the column and the row group.
#include "orc/read/pass.hpp"

namespace formats::orc::SIDE {
namespace {

char const* describe_fault(fault code) {
  switch (code) {
    case fault::present: return "the PRESENT stream ends early";
    case fault::runs: return "a run of values is damaged or missing";
    case fault::too_few_values: return "a stream is too short for its values";
    case fault::length: return "a length is negative or over the limit";
    case fault::dictionary: return "the dictionary is damaged";
    case fault::index: return "an index is outside the dictionary";
    case fault::range: return "a value is outside the range of its type";
    default: return "a decimal does not fit the column's precision and scale";
  }
}

}  // namespace

void throw_if_raised(error_flag<fault> const& errors, schema const& fields, pass const& loaded) {
  auto const report = errors.raised();
  if (!report) return;
  slice_origin const origin = loaded.slices[report->where % loaded.view.slices];
  fail("column ", fields.path(report->where / loaded.view.slices), ", stripe ", origin.stripe, ", row group ",
       origin.group, ": ", describe_fault(report->code));
}

}  // namespace formats::orc::SIDE
