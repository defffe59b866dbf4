// SPDX-License-Identifier: Apache-2.0
//
// What the command cannot reach: sliced and untidy columns for the writer, and the chunks of the reader.
#include "orc/tables.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <numeric>
#include <random>

namespace formats::inline SIDE {
namespace {

schema nested_fields() {
  schema fields;
  int32_t const item = fields.add(fields.add(0, "list", {type_id::list}), "element", {type_id::structure});
  fields.add(item, "number", {type_id::int32});
  fields.add(item, "text", {type_id::string});
  fields.add(0, "word", {type_id::string});
  return fields;
}

/// Nulls hide values, elements and characters. No mask starts at bit 0, and no offsets at 0.
table untidy_table(memory& space, schema const& fields, int64_t rows) {
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): the same table on every run
  auto const random_values = [&]<class T>(int64_t count, T first, uint64_t choices) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(first + random() % choices);
    return values;
  };
  table out{{{.size = rows, .validity = mask_view::absent(rows)}}};
  std::vector<int64_t> inner{rows};
  for (int32_t index = 1; index < fields.size(); ++index) {
    int64_t const size = inner[fields[index].parent];
    auto const words = out.keep(space.upload(random_values(size / 32 + 2, uint32_t{0}, uint64_t{1} << 32)));
    column made{fields[index].type, size, unknown_null_count, mask_view{words, index, index + size}};
    auto offsets = random_values(size + 1, int64_t{0}, 4);
    offsets[0] = 3;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    if (made.type.has_offsets()) made.offsets = out.keep(space.upload(offsets));
    made.data = out.keep(space.upload(
        random_values(made.type.is_text() ? offsets.back() : size * made.type.width(), uint8_t{'a'}, index * index)));
    inner.push_back(made.type.has_offsets() ? offsets.back() + 2 : size);
    out.columns.push_back(made);
  }
  return out;
}

TEST_CASE("the file depends on the rows, not on the slices that they came in", "[chunks]") {
  test_memory space;
  schema const fields = nested_fields();
  table const whole = untidy_table(space, fields, 30'000);
  write_options const options{.compression = codec::none, .batch_rows = 12'345, .dictionaries = GENERATE(true, false)};
  std::vector<table> slices;
  for (int64_t begin = 11, size = 0; begin < 30'000; begin += size, size = size * 3 + 1) {
    slices.push_back(slice(fields, whole, begin, smaller(begin + size, 30'000)));
  }
  auto const file = write_orc(space, fields, slices, options);
  CHECK((file == write_orc(space, fields, {slice(fields, whole, 11, 30'000)}, options)));
  CHECK((print_rows(space, fields, read_orc(space, file)) == print_rows(space, fields, slices)));
}

TEST_CASE("chunks keep to the limits and together equal the rows asked for", "[chunks]") {
  test_memory space;
  schema const fields = nested_fields();
  table const whole = untidy_table(space, fields, 65'000);
  auto const file = write_orc(space, fields, {whole}, {GENERATE(codec::none, codec::zstd), 35'000});
  auto const wanted = print_rows(space, fields, {slice(fields, whole, 9'999, 60'000)});

  struct limits {
    int64_t output;
    int64_t input;
    std::size_t chunks;
  };
  for (auto const [output, input, count] :
       {limits{unlimited, unlimited, 1}, {1, unlimited, 7}, {unlimited, 1, 7}, {800'000, unlimited, 3}}) {
    CAPTURE(output, input);
    auto const chunks = read_orc(space, file, {{}, 9'999, 50'001, output, input});
    CHECK(chunks.size() == count);
    for (table const& chunk : chunks) CHECK((chunk.rows() <= 10'000 || size_in_bytes(chunk) <= output));
    CHECK((print_rows(space, fields, chunks) == wanted));
  }
}

TEST_CASE("a caller's mistakes throw", "[chunks]") {
  test_memory space;
  schema const fields = nested_fields();
  table const rows = untidy_table(space, fields, 10);
  vector_sink file;
  auto const to = orc::SIDE::open_writer(space, file, fields, {});
  table short_offsets = rows;
  short_offsets.columns[1].offsets = rows.columns[1].offsets.first(10);
  CHECK_THROWS_AS(to->write(short_offsets), std::invalid_argument);
  CHECK_THROWS_AS(to->close(), std::invalid_argument);
  CHECK_THROWS_AS(write_orc(space, fields, {rows}, {.batch_rows = 0}), std::invalid_argument);
  CHECK_THROWS_AS(read_orc(space, write_orc(space, fields, {rows}), {.first_row = -1}), std::invalid_argument);
}

}  // namespace
}  // namespace formats::inline SIDE
