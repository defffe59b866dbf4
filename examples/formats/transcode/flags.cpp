// SPDX-License-Identifier: Apache-2.0
#include "transcode/flags.hpp"

#include <CLI/CLI.hpp>

namespace formats {
namespace {

/// The parser would take a number with a zero in front as octal.
std::string without_leading_zeros(std::string number) {
  auto const digit = number.find_first_not_of(" +0");
  if (digit == std::string::npos || std::isdigit(static_cast<unsigned char>(number[digit])) == 0) return number;
  return number.erase(0, digit);
}

void declare(CLI::App& app, settings& chosen) {
  static std::map<std::string, codec> const codecs{
      {"none", codec::none}, {"snappy", codec::snappy}, {"zlib", codec::deflate}, {"zstd", codec::zstd}};
  auto const bytes = [&](std::string const& name, int64_t& value, std::string const& help) {
    app.add_option(name, value, help)
        ->check(CLI::Range(int64_t{1}, unlimited))
        ->transform(CLI::AsSizeValue(false))
        ->transform(without_leading_zeros)
        ->option_text("BYTES");
  };
  auto const rows = [&](std::string const& name, int64_t& value, int64_t least, std::string const& help) {
    app.add_option(name, value, help)
        ->check(CLI::Range(least, unlimited))
        ->transform(without_leading_zeros)
        ->option_text("N");
  };
  auto const columns = [&](std::string const& name, bool is_list, std::string const& help) {
    auto const add = [&chosen, is_list](std::string const& text) { chosen.columns.push_back({text, is_list}); };
    app.add_option_function<std::string>(name, add, help)->trigger_on_parse()->option_text(is_list ? "A,B" : "NAME");
  };
  app.add_option("IN", chosen.input, "A Parquet or an ORC file")->required();
  app.add_option("OUT", chosen.output, "The file to write, named .orc, .parquet, .parq or .pq")->required();
  app.add_option("--on", chosen.on, "Where to run (default: the GPU if there is one)")
      ->check(CLI::IsMember({"host", "device"}));
  app.add_option_function<std::string>(
         "--compression", [&](std::string const& name) { chosen.writing.compression = codecs.at(name); },
         "Of the output; zlib is for ORC (default: zstd)")
      ->check(CLI::IsMember(codecs));
  bytes("--output-limit", chosen.reading.output_limit, "Decoded bytes in a chunk (default: 256MiB)");
  bytes("--input-limit", chosen.reading.input_limit, "Encoded bytes held at once (default: 256MiB)");
  columns("--columns", true, "Top-level columns to keep, in this order (default: all)");
  columns("--column", false, "One more of them, whatever its name holds");
  rows("--first-row", chosen.reading.first_row, 0, "Rows to skip");
  rows("--rows", chosen.reading.row_count, 0, "Rows to keep (default: all)");
  app.add_option("--delete", chosen.deleted, "A portable Roaring bitmap of the file's rows to leave out")
      ->option_text("FILE");
  rows("--batch-rows", chosen.writing.batch_rows, 1, "Most rows in a stripe or a row group (default: 1000000)");
  bytes("--batch-bytes", chosen.writing.batch_bytes, "Most decoded bytes in one (default: 128MiB)");
  app.add_flag("--no-pool", chosen.no_pool, "Allocate each buffer by itself, for a memory checker");
}

}  // namespace

std::optional<file_format> format_named(std::string const& path) {
  std::string const extension = CLI::ignore_case(std::filesystem::path{path}.extension());
  if (extension == ".orc") return file_format::orc;
  if (extension == ".parquet" || extension == ".parq" || extension == ".pq") return file_format::parquet;
  return std::nullopt;
}

std::variant<settings, int> parse_flags(int argc, char** argv) {
  CLI::App app{"Converts between Parquet and ORC, on the GPU or the CPU.", "transcode"};
  settings chosen;
  declare(app, chosen);
  try {
    app.parse(argc, argv);
    if (chosen.writing.compression == codec::deflate && format_named(chosen.output) == file_format::parquet) {
      throw CLI::ValidationError{"--compression", "zlib is for ORC only"};
    }
  } catch (CLI::ParseError const& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return chosen;
}

}  // namespace formats
