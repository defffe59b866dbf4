// SPDX-License-Identifier: Apache-2.0
//
// What a reader loads for a row mask. test_delete.py checks the values of nested columns.
#include "orc/orc.hpp"
#include "parquet/parquet.hpp"
#include "test_side.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <numeric>

namespace formats::inline SIDE {
namespace {

struct counting_source : memory_source {
  using memory_source::memory_source;
  mutable int64_t loaded = 0;

  loaded_ranges load(memory& space, std::vector<byte_range> const& ranges) const override {
    for (byte_range const range : ranges) loaded += range.size;
    return memory_source::load(space, ranges);
  }
};

TEST_CASE("pages and row groups with no wanted row are not loaded", "[row_masks]") {
  constexpr int64_t rows = 400'000;
  bool const is_orc = GENERATE(false, true);
  test_memory space;
  schema fields;
  fields.add(0, "row", {type_id::float64});
  std::vector<double> numbers(rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  table all{{{.size = rows, .validity = mask_view::absent(rows)}}};
  all.columns.push_back(
      {fields[1].type, rows, 0, mask_view::absent(rows), {}, view_as<uint8_t const>(all.keep(space.upload(numbers)))});
  vector_sink bytes;
  auto const to = (is_orc ? orc::SIDE::open_writer : parquet::SIDE::open_writer)(
      space, bytes, fields, {.compression = codec::none, .batch_rows = 100'000, .dictionaries = false});
  to->write(all);
  to->close();

  // In two neighbouring units, in a later one of the same stripe or row group, and two of those further on.
  std::vector<double> const wanted{19'999, 20'000, 20'002, 75'000, 399'999};
  bitspan::host_mask<> mask{rows - 5};
  for (double const row : wanted) mask.bits().set(static_cast<int64_t>(row) - 5, true);
  counting_source const file{view_of(bytes.bytes)};
  auto const open = is_orc ? orc::SIDE::open_reader : parquet::SIDE::open_reader;
  auto const from =
      open(space, file, {.first_row = 5, .input_limit = GENERATE(int64_t{1}, unlimited), .row_mask = mask.bits()});
  REQUIRE(from->rows() == 5);
  std::vector<double> found;
  while (from->has_next()) {
    for (double const row : space.download(from->read_chunk().columns[1].values<double>())) found.push_back(row);
  }
  REQUIRE(found == wanted);
  int64_t const unit_bytes = 8 * (is_orc ? 10'000 : 20'000);
  REQUIRE(file.loaded / unit_bytes == 4);
  REQUIRE_THROWS_AS(open(space, file, {.row_mask = mask.bits()}), std::invalid_argument);
}

}  // namespace
}  // namespace formats::inline SIDE
