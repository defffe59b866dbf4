// SPDX-License-Identifier: Apache-2.0
//
// The chunked reader under its limits, on the files of write_fixtures.py.
#include "parquet/parquet.hpp"
#include "test_side.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <cstdlib>

namespace formats::inline SIDE {
namespace {

file_source fixture(std::string const& name) {
  char const* const folder = std::getenv("PARQUET_FIXTURES");
  if (folder == nullptr) throw std::runtime_error{"PARQUET_FIXTURES must name the output of write_fixtures.py"};
  return file_source{std::filesystem::path{folder} / (name + ".parquet")};
}

/// A column's buffers on the host.
struct fetched {
  fetched(memory& space, column const& from)
      : data{space.download(from.data)}, offsets{space.download(from.offsets)}, view{from} {
    view.data = view_of(data);
    view.offsets = view_of(offsets);
    if (from.validity.is_absent()) return;
    words = space.download(span{from.validity.words(), bitspan::num_bitmask_words(from.validity.end_bit())});
    view.validity = {words, from.validity.begin_bit(), from.validity.end_bit()};
  }

  bool repeats_letter(int64_t row, int64_t letter, int64_t times) const {
    bytes_view const text = view.text(row);
    return text.ssize() == times && std::count(text.begin(), text.end(), 'a' + letter % 26) == times;
  }

  std::vector<uint8_t> data;
  std::vector<int64_t> offsets;
  std::vector<uint32_t> words;
  column view;
};

int64_t wrong_string_page_rows(memory& space, table const& chunk, int64_t first, bool has_nulls) {
  fetched const numbers{space, chunk.columns[1]};
  fetched const strings{space, chunk.columns[2]};
  return bitspan::host.sum(chunk.rows(), [&](int64_t i) {
    int64_t const row = first + i;
    bool const valid = !has_nulls || row % 4 != 3;
    if (numbers.view.validity[i] != valid || strings.view.validity[i] != valid) return true;
    return valid &&
           (numbers.view.values<int32_t>()[i] != row || !strings.repeats_letter(i, row, 1 << row / 20'000 * 2));
  });
}

TEST_CASE("bug B: strings are sized right after the previous chunk is freed", "[chunks]") {
  test_memory space;
  bool const has_nulls = GENERATE(false, true);
  int64_t const limit = GENERATE(unlimited, 1, 500'000, 1'000'000, int64_t{1} << 41);
  CAPTURE(has_nulls, limit);
  auto const file = fixture(has_nulls ? "string_pages_nulls" : "string_pages");
  int64_t rows = 0;
  int64_t chunks = 0;
  for (auto const from = parquet::SIDE::open_reader(space, file, {.output_limit = limit}); from->has_next(); ++chunks) {
    table const chunk = from->read_chunk();
    REQUIRE(chunk.rows() > 0);
    CHECK(wrong_string_page_rows(space, chunk, rows, has_nulls) == 0);
    CHECK((size_in_bytes(chunk) <= limit || chunk.rows() <= 20'000));
    rows += chunk.rows();
  }
  CHECK(rows == 60'000);
  CHECK(chunks == (limit <= 500'000 ? 3 : limit == 1'000'000 ? 2 : 1));
  CHECK(space.bytes_in_use() == 0);
}

TEST_CASE("each chunk counts its own nulls, and outlives the reader", "[chunks]") {
  test_memory space;
  auto const file = fixture("string_pages_nulls");
  std::vector<table> chunks;
  for (auto const from = parquet::SIDE::open_reader(space, file, {.output_limit = 1}); from->has_next();) {
    chunks.push_back(from->read_chunk());
  }
  REQUIRE(chunks.size() == 3);
  for (int64_t i = 0; i < 3; ++i) {
    CHECK(chunks[i].columns[1].null_count == 5'000);
    CHECK(chunks[i].columns[2].null_count == 5'000);
    CHECK(wrong_string_page_rows(space, chunks[i], i * 20'000, true) == 0);
  }
}

/// Follows the chunks of a passes file.
struct passes_model {
  int64_t wrong_rows(memory& space, table const& chunk) {
    fetched const lists{space, chunk.columns[1]};
    fetched const items{space, chunk.columns[2]};
    fetched const strings{space, chunk.columns[3]};
    fetched const reals{space, chunk.columns[4]};
    int64_t wrong = 0;
    for (int64_t i = 0; i < chunk.rows(); ++i, ++row) {
      int64_t const length = !is_skewed ? 4 : row % (rows / 10) < rows / 100 ? 31 : 1;
      wrong += lists.offsets[i + 1] - lists.offsets[i] != length || !strings.repeats_letter(i, row, 3) ||
               reals.view.values<double>()[i] * 2 != static_cast<double>(row);
    }
    for (int32_t const value : items.view.values<int32_t>()) wrong += value != item++;
    return wrong;
  }

  int64_t rows;
  bool is_skewed;
  int64_t row = 0;
  int64_t item = 0;
};

TEST_CASE("bug C: passes over lists keep to their limits", "[chunks]") {
  test_memory space;
  std::string const name = GENERATE("none", "zstd", "snappy", "dictionary", "skewed");
  auto const [output_mib, input_mib] = GENERATE(std::pair{0, 256}, std::pair{0, 128}, std::pair{32, 64});
  CAPTURE(name, output_mib, input_mib);
  auto const file = fixture("passes_" + name);
  passes_model model{parquet::SIDE::open_reader(space, file)->rows(), name == "skewed"};
  auto const scaled = [&](int64_t mib) { return mib == 0 ? unlimited : (mib << 20) * model.rows / 10'000'000; };
  read_options const options{.output_limit = scaled(output_mib), .input_limit = scaled(input_mib)};
  int64_t chunks = 0;
  int64_t largest_chunk = 0;
  for (auto const from = parquet::SIDE::open_reader(space, file, options); from->has_next(); ++chunks) {
    table const chunk = from->read_chunk();
    REQUIRE(chunk.rows() > 0);
    REQUIRE(model.wrong_rows(space, chunk) == 0);
    largest_chunk = larger(largest_chunk, size_in_bytes(chunk));
  }
  CHECK(model.row == model.rows);
  CHECK(chunks > 1);
  CHECK(largest_chunk <= options.output_limit);
  CHECK(space.peak_bytes() <= options.input_limit + largest_chunk);
}

TEST_CASE("a column holds more than 2 GiB of strings", "[large]") {
  test_memory space;
  auto const file = fixture("many_characters");
  table const chunk = parquet::SIDE::open_reader(space, file)->read_chunk();
  column const strings = chunk.columns[1];
  REQUIRE(strings.size == 40'960);
  auto const offsets = space.download(strings.offsets);
  for (int64_t const row : {0, 32'767, 32'768, 40'959}) {
    REQUIRE(offsets[row + 1] == (row + 1) << 16);
    auto const text = space.download(strings.data.slice(offsets[row], offsets[row + 1]));
    CHECK(std::count(text.begin(), text.end(), 'a' + row % 26) == 1 << 16);
  }
}

TEST_CASE("nanoseconds from ORC stay so if the writer cannot read ahead", "[chunks]") {
  test_memory space;
  schema fields;
  fields.notes().origin = origin_format::orc;
  data_type const nanos{type_id::timestamp, time_unit::nano};
  fields.add(0, "t", nanos);
  vector_sink out;
  auto const to = parquet::SIDE::open_writer(space, out, fields, {.batch_rows = 1});
  for (int64_t const time : {1000, 1001}) {
    table row{{{{}, 1, 0, mask_view::absent(1)}, {nanos, 1, 0, mask_view::absent(1)}}};
    row.columns[1].data = view_as<uint8_t const>(row.keep(space.upload(std::vector{time})));
    to->write(row);
  }
  to->close();
  memory_source const file{view_of(out.bytes)};
  auto const from = parquet::SIDE::open_reader(space, file);
  CHECK(from->fields() == fields);
  table const rows = from->read_chunk();
  CHECK(space.download(rows.columns[1].values<int64_t>()) == std::vector<int64_t>{1000, 1001});
}

TEST_CASE("a caller's mistakes throw", "[chunks]") {
  test_memory space;
  auto const file = fixture("string_pages");
  CHECK_THROWS_AS(parquet::SIDE::open_reader(space, file, {.first_row = -1}), std::invalid_argument);
  CHECK_THROWS_AS(parquet::SIDE::open_reader(space, file, {.input_limit = 0}), std::invalid_argument);
  CHECK_THROWS_AS(parquet::SIDE::open_reader(space, file, {.row_count = 0})->read_chunk(), std::invalid_argument);
}

}  // namespace
}  // namespace formats::inline SIDE
