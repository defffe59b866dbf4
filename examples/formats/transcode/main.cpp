// SPDX-License-Identifier: Apache-2.0
//
// transcode IN OUT: a chunked reader feeding a chunked writer.
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "transcode/flags.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <utility>

namespace {

using namespace formats;

/// A line on the terminal, once a run has taken a second.
class progress {
 public:
  progress() = default;
  progress(progress const&) = delete;
  progress& operator=(progress const&) = delete;
  ~progress() { clear(); }

  double seconds() const { return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count(); }

  void show(int64_t done, int64_t total) {
    if (seconds() < next_ || ::isatty(STDERR_FILENO) == 0) return;
    std::cerr << "\r" << done << " of " << total << " rows (" << percent(done, total) << "%)";
    next_ = seconds() + 0.2;
    is_shown_ = true;
  }

  void clear() {
    if (std::exchange(is_shown_, false)) std::fputs("\r\033[K", stderr);
  }

 private:
  static int percent(int64_t done, int64_t total) { return static_cast<int>(int128_t{done} * 100 / total); }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_ = 1;
  bool is_shown_ = false;
};

/// Of `rows` rows from `first` on, those that a Roaring bitmap does not name. A 32-bit one begins with a cookie, and a
/// 64-bit one with a small count.
bitspan::host_mask<> live_rows(std::string const& path, int64_t first, int64_t rows) try {
  file_source const file{path};
  auto const bytes = file.read({0, file.size()});
  bitspan::host_mask<> mask{rows};
  if (bytes.size() >= 2 && (bytes[0] | 1) == 0x3B && bytes[1] == 0x30) {
    from_roaring(bitspan::host, bytes, mask, first);
  } else {
    from_roaring64(bitspan::host, bytes, mask, first);
  }
  copy(bitspan::host, ~mask, mask);
  return mask;
} catch (bitspan::damaged_roaring const& damage) {
  fail("--delete: ", describe(damage.error));
}

void transcode(settings chosen) {
  progress status;
  auto const output_format = format_named(chosen.output);
  if (!output_format) fail("the output's name must end in .orc or .parquet (or .parq or .pq)");
  file_source const input{chosen.input};
  file_format const format = format_of(input);
  if (!chosen.columns.empty()) {
    auto const names = format == file_format::orc ? orc::column_names(input) : parquet::column_names(input);
    chosen.reading.columns = names_in(chosen.columns, names);
  }
  side const where{chosen.on.empty() ? side::gpu_is_available() : chosen.on == "device", !chosen.no_pool};
  bitspan::host_mask<> live;
  if (chosen.deleted) {
    live =
        live_rows(*chosen.deleted, chosen.reading.first_row, where.open_reader(format, input, chosen.reading)->rows());
    chosen.reading.row_mask = live.bits();
  }
  auto const from = where.open_reader(format, input, chosen.reading);
  write_options writing = chosen.writing;
  writing.read_ahead = [&](std::vector<std::string> const& columns) {
    read_options some = chosen.reading;
    if (!columns.empty()) some.columns = columns;
    return where.open_reader(format, input, some);
  };
  output_file output{chosen.output};
  auto const to = where.open_writer(*output_format, output, from->fields(), writing);
  int64_t rows = 0;
  while (from->has_next()) {
    table const chunk = from->read_chunk();
    to->write(chunk);
    rows += chunk.rows();
    status.show(rows, from->rows());
  }
  to->close();
  output.commit();
  status.clear();
  for (auto const& [key, reason] : to->left_out()) {
    std::cerr << "transcode: left out the key " << quote(key) << ": " << reason << "\n";
  }
  std::cout << std::fixed << std::setprecision(2) << "wrote " << rows << " rows of "
            << from->fields()[0].children.size() << " columns (" << output.size() << " bytes) on the "
            << (where.space().on_device() ? "GPU" : "CPU") << " in " << status.seconds() << " s, with "
            << divide_up(where.space().peak_bytes(), 1 << 20) << " MiB of buffers\n";
}

}  // namespace

int main(int argc, char** argv) try {
  auto const flags = parse_flags(argc, argv);
  if (int const* const status = std::get_if<int>(&flags)) return *status;
  transcode(std::get<settings>(flags));
  return 0;
} catch (std::bad_alloc const&) {
  std::cerr << "transcode: out of memory\n";
  return 1;
} catch (std::exception const& error) {
  std::cerr << "transcode: " << error.what() << "\n";
  return 1;
}
