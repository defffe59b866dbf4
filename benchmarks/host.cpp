// SPDX-License-Identifier: Apache-2.0
//
// Times the `host` executor beside Arrow C++'s bitmap functions, on one thread.
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_generate.h>
#include <arrow/util/bitmap_ops.h>
#include <arrow/util/bitmap_visit.h>

#include <bitspan/bitspan.hpp>
#include <cmath>
#include <cstdio>
#include <random>

#include "median.hpp"

namespace {

using namespace bitspan;
namespace theirs = arrow::internal;
using bytes = std::vector<uint8_t>;

class comparison {
 public:
  /// Each call writes to `out` or returns a count, and the two must agree.
  template <class Ours, class Theirs>
  void run(char const* name, int64_t bits, int64_t offset, bytes& out, Ours const& ours, Theirs const& other) {
    auto const outcome = [&](auto const& f) {
      std::fill(out.begin(), out.end(), uint8_t{0});
      int64_t const count = f();
      return std::pair{count, out};
    };
    if (outcome(ours) != outcome(other)) throw std::runtime_error{std::string{name} + " differs from Arrow's"};
    int64_t const repeats = std::max<int64_t>(20'000'000 / (bits + 1000), 1);
    auto const time = [&](auto const& f) {
      auto const repeated = [&] {
        for (int64_t i = 0; i < repeats; ++i) asm volatile("" ::"r"(f()) : "memory");
      };
      return bench::median_microseconds(5, repeated) / static_cast<double>(repeats);
    };
    double our_time = HUGE_VAL;
    double their_time = HUGE_VAL;
    for (int round = 0; round < (repeats == 1 ? 3 : 20); ++round) {  // In turns, so that both see the same noise.
      our_time = std::min(our_time, time(ours));
      their_time = std::min(their_time, time(other));
    }
    std::printf("%-8s%12ld%8ld%14.3f%14.3f%8.2f\n", name, bits, offset, our_time, their_time, their_time / our_time);
    ratios_.push_back(their_time / our_time);
  }

  void summarise() const {
    double logs = 0;
    for (double const ratio : ratios_) logs += std::log(ratio);
    std::printf("Geometric mean %.2fx, least %.2fx\n\n", std::exp(logs / static_cast<double>(ratios_.size())),
                *std::min_element(ratios_.begin(), ratios_.end()));
  }

 private:
  std::vector<double> ratios_;
};

bytes random_bytes(int64_t n, uint8_t mask) {
  static std::minstd_rand engine;  // NOLINT(bugprone-random-generator-seed)
  bytes values(n);
  for (uint8_t& value : values) value = static_cast<uint8_t>(engine() >> 8) & mask;
  return values;
}

// These two of Arrow's are templates. They are thirty times slower unless the compiler inlines and vectorises them.
[[gnu::flatten]] void arrow_pack(uint8_t const* bools, uint8_t* bits, int64_t offset, int64_t n) {
  theirs::GenerateBitsUnrolled(bits, offset, n, [&bools] { return *bools++ != 0; });
}

[[gnu::flatten]] void arrow_unpack(uint8_t const* bits, int64_t offset, int64_t n, uint8_t* bools) {
  auto const store = [&bools](bool bit) { *bools++ = bit; };
  theirs::VisitBitsUnrolled(bits, offset, n, store);
}

void compare(int64_t n) {
  auto const left = random_bytes(n / 8 + 8, 0xFF);
  auto const right = random_bytes(n / 8 + 8, 0xFF);
  auto const bools = random_bytes(n, 1);
  bytes packed(n / 8);
  bytes unpacked(n);
  bit_span const out{packed};
  comparison all;
  for (int64_t const at : {0, 13}) {
    bit_span const a{left, at, at + n};
    bit_span const b{right, 2 * at, 2 * at + n};
    all.run(
        "count", n, at, packed, [&] { return count(host, a); },
        [&] { return theirs::CountSetBits(left.data(), at, n); });
    all.run(
        "copy", n, at, packed, [&] { return copy(host, a, out), 0; },
        [&] { return theirs::CopyBitmap(left.data(), at, n, packed.data(), 0), 0; });
    all.run(
        "and", n, at, packed, [&] { return transform(host, out, bit_and{}, a, b), 0; },
        [&] { return theirs::BitmapAnd(left.data(), at, right.data(), 2 * at, n, 0, packed.data()), 0; });
    all.run(
        "pack", n, at, packed, [&] { return pack(host, span{bools}.subspan(at), out.slice(at, n)), 0; },
        [&] { return arrow_pack(&bools[at], packed.data(), at, n - at), 0; });
    all.run(
        "unpack", n, at, unpacked, [&] { return unpack(host, a, unpacked), 0; },
        [&] { return arrow_unpack(left.data(), at, n, unpacked.data()), 0; });
  }
  all.summarise();
}

}  // namespace

int main() try {
  std::printf("%-8s%12s%8s%14s%14s%8s\n", "case", "bits", "offset", "bitspan us", "Arrow us", "ratio");
  for (int64_t const bits : {1'000, 100'000, 800'000'000}) compare(bits);
} catch (std::exception const& error) {
  std::fprintf(stderr, "bench_host: %s\n", error.what());
  return 1;
}
