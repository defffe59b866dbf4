// SPDX-License-Identifier: Apache-2.0
//
// A tour of the library. One body runs on the GPU if there is one, and otherwise on the CPU.
#include <thrust/device_vector.h>

#include <bitspan/bitspan.cuh>
#include <cstdio>
#include <vector>

using bitspan::bit_span;
using bitspan::counted;

struct is_warm {
  bitspan::span<int const> celsius;
  __host__ __device__ bool operator()(std::int64_t day) const { return celsius[day] >= 20; }
};

template <template <class...> class Vector, class On>
void tour(On const& on) {
  // Twelve days of readings. Their validity is bits [3, 15) of a buffer, as in a sliced Arrow column.
  Vector<int> const celsius{18, 21, 0, 25, 19, 0, 22, 30, 17, 20, 0, 24};
  Vector<std::uint8_t> const validity{0b1101'1111, 0b1101'1110};
  bit_span const valid{validity, 3, 15};
  std::printf("  count       %ld of %ld days have a reading\n", bitspan::count(on, valid), valid.size());
  std::printf("  find_first  day %ld is the first without one\n", bitspan::find_first(on, valid, false).value());

  Vector<std::uint32_t> words(1);
  bit_span const chosen{words, 0, 12};
  std::printf("  pack_if     %ld days are warm\n", bitspan::pack_if(on, counted(chosen), is_warm{celsius}));
  auto const cool = bitspan::transform(on, counted(chosen), bitspan::bit_and_not{}, valid, chosen);
  std::printf("  transform   %ld have a reading and are not\n", cool);

  Vector<int> kept(cool);
  bitspan::compact(on, chosen, celsius, kept);
  std::printf("  compact     their readings are");
  for (int const reading : kept) std::printf(" %d", reading);

  Vector<int> const weeks{0, 7, 12};
  Vector<int> counts(2);
  bitspan::segmented_count(on, valid, weeks, counts);
  std::printf("\n  segments    the two weeks have %d and %d readings\n", int{counts[0]}, int{counts[1]});

  try {
    bit_span const too_long{validity, 3, 17};
  } catch (std::invalid_argument const& error) {
    std::printf("  a mistake   %s\n", error.what());
  }
}

int main() try {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) {
    std::puts("A tour of bitspan, on the GPU");
    tour<thrust::device_vector>(bitspan::device{});
  } else {
    std::puts("A tour of bitspan, on the CPU, as there is no GPU");
    tour<std::vector>(bitspan::host);
  }
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
