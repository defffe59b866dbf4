// SPDX-License-Identifier: Apache-2.0
//
// What the fuzzers, the mutation test and the replay do with one input.
#pragma once

#include "common/error.hpp"
#include "common/side.hpp"
#include "orc/orc.hpp"
#include "parquet/parquet.hpp"

namespace formats::inline SIDE {

/// A few bytes can hold millions of rows in earnest. Running out of memory on those is no fault, and keeps runs short.
class capped_memory : public side_memory {
 protected:
  void* acquire(std::size_t bytes) override {
    if (bytes > static_cast<std::size_t>((16 << 20) - bytes_in_use())) throw std::bad_alloc{};
    return side_memory::acquire(bytes);
  }
};

enum class outcome : uint8_t { read, refused, too_large };

/// Reads the first chunks of a file and writes them again. Any other exception, such as a failed bounds check, is a
/// fault and gets out. The file's size picks the options, so a fuzzer reaches them all.
inline outcome exercise(bool is_orc, bytes_view bytes) {
  auto const picks = [&](int bit) { return (bytes.size() >> bit & 1) != 0; };
  capped_memory space;
  memory_source const file{bytes};
  vector_sink out;
  try {
    int64_t const limit = picks(0) ? 1 : 1 << 20;
    read_options const options{.first_row = picks(1) ? 3 : 0, .output_limit = limit, .input_limit = limit};
    auto const from = (is_orc ? orc::SIDE::open_reader : parquet::SIDE::open_reader)(space, file, options);
    std::vector<table> chunks;
    while (from->has_next() && chunks.size() < 16) check_shape(from->fields(), chunks.emplace_back(from->read_chunk()));
    if (picks(2) || space.bytes_in_use() > 1 << 18) return outcome::read;
    auto const to =
        (picks(3) ? orc::SIDE::open_writer : parquet::SIDE::open_writer)(space, out, from->fields(), {codec::none});
    for (table const& chunk : chunks) to->write(slice(from->fields(), chunk, 0, smaller(chunk.rows(), 10'000)));
    to->close();
    return outcome::read;
  } catch (format_error const&) {
    return outcome::refused;
  } catch (std::bad_alloc const&) {
    return outcome::too_large;
  }
}

}  // namespace formats::inline SIDE
