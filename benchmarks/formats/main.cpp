// SPDX-License-Identifier: Apache-2.0
//
// bench_formats FILE...: the time to decode each file, and to encode its columns in both formats.
#include "workload.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace {

using namespace formats;

std::vector<std::string> const all_directions{"parquet_read",      "parquet_read_pinned", "orc_write",
                                              "orc_read",          "parquet_write",       "parquet_read_range",
                                              "parquet_read_mask", "orc_read_range",      "orc_read_mask"};

struct settings {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> directions = all_directions;
  std::string on;
  int repeats = 7;
};

/// A workload's name says how it is written: `ints_plain`, `ints_dict`, `mixed_snappy`, `mixed_zstd`.
write_options options_for(std::string const& name, file_format format) {
  write_options options;
  options.compression = name.ends_with("_snappy") ? codec::snappy : name.ends_with("_zstd") ? codec::zstd : codec::none;
  options.dictionaries = format == file_format::orc || options.compression != codec::none || name.ends_with("_dict");
  return options;
}

void run(workload const& file, std::string const& name, bool on_gpu, std::vector<std::string> const& directions) {
  for (std::string const& direction : directions) {
    auto const format = direction.starts_with("orc") ? file_format::orc : file_format::parquet;
    bool const writes = direction.ends_with("write");
    bool const pins = direction.ends_with("pinned");
    if (file.format() != (writes ? file_format::parquet : format) || (pins && !on_gpu)) continue;
    timing const taken = writes                        ? file.write(format, options_for(name, format))
                         : pins                        ? file.read_pinned()
                         : direction.ends_with("read") ? file.read()
                                                       : file.read_stretch(direction.ends_with("mask"));
    std::printf("%s,%s,%.2f,%ld\n", name.c_str(), direction.c_str(), taken.milliseconds, taken.file_bytes);
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app{
      "Times the readers and writers, and checks what they give. Writes start from the columns of a Parquet file.\n"
      "A Parquet and an ORC file of one name must hold the same columns.",
      "bench_formats"};
  settings chosen;
  app.add_option("FILE", chosen.files, "Parquet and ORC files")->required();
  app.add_option("--directions", chosen.directions, "What to time (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(all_directions));
  app.add_option("--on", chosen.on, "Where to run (default: the GPU if there is one)")
      ->check(CLI::IsMember({"host", "device"}));
  app.add_option("--repeats", chosen.repeats, "Timed runs, after two warm-ups (default: 7)")
      ->check(CLI::Range(1, 1000));
  CLI11_PARSE(app, argc, argv);

  side const where{chosen.on.empty() ? side::gpu_is_available() : chosen.on == "device", true};
  std::map<std::string, std::vector<uint64_t>> seen;
  std::puts("workload,direction,milliseconds,file_bytes");
  for (auto const& path : chosen.files) {
    workload const file{where, path, chosen.repeats};
    std::string const name = path.stem();
    if (seen.emplace(name, file.expected()).first->second != file.expected()) {
      throw std::runtime_error{"the files named " + name + " decode to different columns"};
    }
    run(file, name, where.space().on_device(), chosen.directions);
  }
} catch (std::exception const& error) {
  std::cerr << "bench_formats: " << error.what() << "\n";
  return 1;
}
