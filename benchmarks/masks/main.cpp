// SPDX-License-Identifier: Apache-2.0
#include <CLI/CLI.hpp>
#include <cstdio>

#include "harness.hpp"

int main(int argc, char** argv) try {
  bench::options options;
  std::vector<std::int64_t> sizes{1'000'000, 100'000'000, 2'000'000'000};
  CLI::App app{"Times bitspan's GPU calls beside a memcpy or memset and a CUB, Thrust or hand-written baseline."};
  app.add_option("cases", options.prefixes, "Run only the cases whose names start so");
  app.add_option("--bits", sizes, "Mask sizes. Cases with 32-bit indices are left out from 2^31 bits on")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(std::int64_t{100'000}, std::int64_t{1} << 36))
      ->capture_default_str();
  app.add_option("--calls", options.calls, "Timed calls of each case")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_flag("--alone", options.alone, "Leave out the ceilings and baselines");
  app.add_flag("--csv", options.csv, "Print case,bits,microseconds");
  CLI11_PARSE(app, argc, argv);

  bench::harness const timer{options};
  for (std::int64_t const bits : sizes) {
    bench::sweeps(timer, bits);
    if (bits > INT32_MAX) continue;
    bench::batches(timer, bits);
    bench::selections(timer, bits);
    if (timer.wants("expr")) bench::expressions(timer, bits);
    bench::groups(timer, bits);
  }
  if (timer.wants("graph")) bench::graphs(timer);
  if (timer.wants("shape")) bench::shapes(timer);
  if (timer.wants("table")) bench::tables(timer);
  if (timer.wants("matrix")) bench::matrices(timer);
  if (timer.wants("graph_token")) bench::tokens(timer);
  if (timer.wants("packed")) bench::fields(timer);
  if (timer.wants("roaring")) bench::roaring(timer);
} catch (std::exception const& error) {
  std::fprintf(stderr, "bench_masks: %s\n", error.what());
  return 1;
}
