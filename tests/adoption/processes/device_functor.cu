// SPDX-License-Identifier: Apache-2.0
//
// Gives `host` a functor that exists only on the GPU. mistakes.sh requires that it stops with a message.
// Clang refuses to compile it, as it should (lint: skip).
#include <bitspan/bitspan.hpp>

struct only_on_gpu {
  __device__ bool operator()(int64_t i) const { return i > 0; }
};

int main() {
  bitspan::host_mask<> out{100};
  pack_if(bitspan::host, out, only_on_gpu{});
}
