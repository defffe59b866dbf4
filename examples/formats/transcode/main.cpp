// SPDX-License-Identifier: Apache-2.0
//
// transcode IN OUT: a chunked reader feeding a chunked writer.
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "transcode/sides.hpp"

#include <unistd.h>
#include <CLI/CLI.hpp>

#include <chrono>
#include <cstdio>

namespace {

using namespace formats;

struct settings {
  std::string input;
  std::string output;
  std::string on;
  bool no_pool = false;
  read_options reading{.output_limit = 256 << 20, .input_limit = 256 << 20};
  write_options writing;
};

void declare(CLI::App& app, settings& chosen) {
  static std::map<std::string, codec> const codecs{
      {"none", codec::none}, {"snappy", codec::snappy}, {"zlib", codec::deflate}, {"zstd", codec::zstd}};
  auto const bytes = [&](std::string const& name, int64_t& value, std::string const& help) {
    app.add_option(name, value, help)
        ->check(CLI::Range(int64_t{1}, unlimited))
        ->transform(CLI::AsSizeValue(false))
        ->option_text("BYTES");
  };
  auto const rows = [&](std::string const& name, int64_t& value, int64_t least, std::string const& help) {
    app.add_option(name, value, help)->check(CLI::Range(least, unlimited))->option_text("N");
  };
  app.add_option("IN", chosen.input, "A Parquet or an ORC file")->required();
  app.add_option("OUT", chosen.output, "The file to write, named .orc or .parquet")->required();
  app.add_option("--on", chosen.on, "Where to run (default: the GPU if there is one)")
      ->check(CLI::IsMember({"host", "device"}));
  app.add_option_function<std::string>(
         "--compression", [&](std::string const& name) { chosen.writing.compression = codecs.at(name); },
         "Of the output; zlib is for ORC (default: zstd)")
      ->check(CLI::IsMember(codecs));
  bytes("--output-limit", chosen.reading.output_limit, "Decoded bytes in a chunk (default: 256MiB)");
  bytes("--input-limit", chosen.reading.input_limit, "Encoded bytes held at once (default: 256MiB)");
  app.add_option("--columns", chosen.reading.columns, "Top-level columns to keep, in this order (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("A,B");
  rows("--first-row", chosen.reading.first_row, 0, "Rows to skip");
  rows("--rows", chosen.reading.row_count, 0, "Rows to keep (default: all)");
  rows("--batch-rows", chosen.writing.batch_rows, 1, "Most rows in a stripe or a row group (default: 1000000)");
  bytes("--batch-bytes", chosen.writing.batch_bytes, "Most decoded bytes in one (default: 128MiB)");
  app.add_flag("--no-pool", chosen.no_pool, "Allocate each buffer by itself, for a memory checker");
}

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

void transcode(settings const& chosen) {
  progress status;
  auto const extension = std::filesystem::path{chosen.output}.extension();
  require(extension == ".orc" || extension == ".parquet", "the output's name must end in .orc or .parquet");
  file_source const input{chosen.input};
  file_format const format = format_of(input);
  side const where{chosen.on.empty() ? side::gpu_is_available() : chosen.on == "device", !chosen.no_pool};
  auto const from = where.open_reader(format, input, chosen.reading);
  write_options writing = chosen.writing;
  writing.read_ahead = [&](std::vector<std::string> const& columns) {
    read_options some = chosen.reading;
    some.columns = columns;
    return where.open_reader(format, input, some);
  };
  output_file output{chosen.output};
  auto const to =
      where.open_writer(extension == ".orc" ? file_format::orc : file_format::parquet, output, from->fields(), writing);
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
  std::cout << std::fixed << std::setprecision(2) << "wrote " << rows << " rows of "
            << from->fields()[0].children.size() << " columns (" << output.size() << " bytes) on the "
            << (where.space().on_device() ? "GPU" : "CPU") << " in " << status.seconds() << " s, with "
            << divide_up(where.space().peak_bytes(), 1 << 20) << " MiB of buffers\n";
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app{"Converts between Parquet and ORC, on the GPU or the CPU.", "transcode"};
  settings chosen;
  declare(app, chosen);
  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  transcode(chosen);
  return 0;
} catch (std::bad_alloc const&) {
  std::cerr << "transcode: out of memory\n";
  return 1;
} catch (std::exception const& error) {
  std::cerr << "transcode: " << error.what() << "\n";
  return 1;
}
