// SPDX-License-Identifier: Apache-2.0
//
// One program of two builds of this file, with and without AVX2. Their calls differ only in the destination's word,
// so the linker could give one of them the other's internals, which work on chunks of another width.
#include <array>
#include <bitspan/bitspan.hpp>

template <class Word>
bool is_right() {
  using bitspan::host;
  constexpr int64_t size = 10'007;
  bitspan::host_mask<> all{size + 3};
  pack_if(host, all, [](int64_t i) { return i % 3 == 0; });
  auto const in = all.bits().slice(3, size + 3);
  bitspan::host_mask<Word> out{size};
  auto const holds_input = [&](int64_t ones) {
    bool same = ones == (size + 2) / 3;
    for (int64_t i = 0; i < size; ++i) same = same && out.bits()[i] == (i % 3 == 0);
    fill(host, out, false);
    return same;
  };
  std::vector<uint8_t> bytes((size + 7) / 8);
  std::vector<uint8_t> bools(size);
  to_msb_first(host, in, bytes);
  unpack(host, in, bools);
  return holds_input(copy(host, in, counted(out))) && holds_input(from_msb_first(host, bytes, counted(out))) &&
         holds_input(pack(host, bools, counted(out))) &&
         holds_input(transform(host, counted(out), bitspan::bit_and{}, in, in)) &&
         holds_input(transform(host, counted(out), bitspan::bit_and{}, std::array{in, in}));
}

bool is_right_with_avx2();

#ifdef __AVX2__
bool is_right_with_avx2() { return is_right<uint32_t>(); }
#else
int main() try { return is_right<uint64_t>() && is_right_with_avx2() ? 0 : 1; } catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
#endif
