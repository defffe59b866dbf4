// SPDX-License-Identifier: Apache-2.0
#include <bitspan/bitspan.hpp>

int main() try {
  bitspan::host_mask<> mask{1000};
  pack_if(bitspan::host, mask, [](int64_t i) { return i % 3 == 0; });
  return count(bitspan::host, mask.bits().slice(13, 1000)) == 329 ? 0 : 1;  // 15, 18, ... 999
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
