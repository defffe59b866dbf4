// SPDX-License-Identifier: Apache-2.0
//
// The PRESENT encoder on masks that end, or start, flush against an unmapped page. An over-read whose bits go unused
// changes no file, so only a fault can show it.
#include "orc/tables.hpp"
#include "orc/write/byte_rle.hpp"

#include <catch2/generators/catch_generators.hpp>

#ifdef FORMATS_ON_DEVICE
#include <bitspan/testing/guarded_buffer.cuh>
#else
#include <bitspan/testing/guarded_buffer.hpp>
#endif

#include <numeric>

namespace formats::inline SIDE {
namespace {

using bitspan::testing::guard;
#ifdef FORMATS_ON_DEVICE
using guarded_words = bitspan::testing::guarded_device_buffer<uint32_t>;
#else
using guarded_words = bitspan::testing::guarded_host_buffer<uint32_t>;
#endif

schema int32_columns(int columns) {
  schema fields;
  for (int i = 0; i < columns; ++i) fields.add(0, "c" + std::to_string(i), {type_id::int32});
  return fields;
}

/// Row i holds i, and is valid if i is even.
table even_rows(memory& space, int columns, int64_t rows, guard where) {
  auto const words = std::make_shared<guarded_words>(rows / 32, where);
  span<uint32_t> const mask = words->view();
  std::vector<uint32_t> const pattern(mask.size(), 0x55555555U);
  space.copy(view_as<uint8_t const>(view_of(pattern)), view_as<uint8_t>(mask));
  std::vector<int32_t> values(rows);
  std::iota(values.begin(), values.end(), 0);

  table out{{{.size = rows, .validity = mask_view::absent(rows)}}, {words}};
  auto const data = view_as<uint8_t const>(out.keep(space.upload(values)));
  out.columns.resize(1 + columns, {{type_id::int32}, rows, rows / 2, mask_view{mask, 0, rows}, {}, data});
  return out;
}

TEST_CASE("two tables of 512 columns with exact masks go through one writer", "[exact_masks]") {
  test_memory space;
  guard const where = GENERATE(guard::after, guard::before);
  // In stripes of 4,096 rows the encoder reads the caller's masks, and in one stripe a joined copy.
  write_options const options{.compression = codec::none, .batch_rows = where == guard::after ? 4096 : 1'000'000};
  schema const fields = int32_columns(512);
  auto const file =
      write_orc(space, fields, {even_rows(space, 512, 4096, where), even_rows(space, 512, 8192, where)}, options);

  auto const chunks = read_orc(space, file);
  REQUIRE(chunks.size() == 1);
  REQUIRE(chunks[0].rows() == 12'288);
  for (int32_t field = 1; field <= 512; ++field) {
    column const& got = chunks[0].columns[field];
    auto const valid = download_bits(space, got.validity);
    auto const values = space.download(got.values<int32_t>());
    int wrong = 0;
    for (int row = 0; row < 12'288; ++row) {
      wrong += valid[row] != (row % 2 == 0) || (valid[row] && values[row] != (row < 4096 ? row : row - 4096)) ? 1 : 0;
    }
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("a slice may start and end at any bit of an exact mask", "[exact_masks]") {
  test_memory space;
  schema const fields = int32_columns(1);
  table const whole = even_rows(space, 1, 8192, GENERATE(guard::after, guard::before));
  std::vector<std::pair<int, int>> ranges{{8160, 8192}, {512, 512}, {8192, 8192}, {480, 512}};
  for (int bits = 1; bits < 70; ++bits) ranges.insert(ranges.end(), {{8192 - bits, 8192}, {0, bits}});
  for (auto const& [begin, end] : ranges) {
    CAPTURE(begin, end);
    std::vector<std::string> wanted;
    for (int row = begin; row < end; ++row) wanted.push_back(row % 2 == 0 ? "(" + std::to_string(row) + ")" : "(null)");
    auto const file = write_orc(space, fields, {slice(fields, whole, begin, end)});
    REQUIRE(print_rows(space, fields, read_orc(space, file)) == wanted);
  }
}

TEST_CASE("the last byte of a PRESENT stream has zeros after the column's end", "[exact_masks]") {
  require_side();
  std::array<uint32_t, 2> const ones{~0U, ~0U};
  CHECK(orc::stream_byte(mask_view{ones, 5, 16}, 0) == 0xFF);
  CHECK(orc::stream_byte(mask_view{ones, 5, 16}, 1) == 0xE0);
}

}  // namespace
}  // namespace formats::inline SIDE
