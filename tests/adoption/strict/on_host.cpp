// SPDX-License-Identifier: Apache-2.0
#include "every_call.hpp"

template <class In, class Out>
void on_host(strict::arguments<In, Out> const& arguments) {
  strict::every_scalar(bitspan::host, arguments);
  strict::every_sweep(bitspan::host, arguments);
  strict::every_selection(bitspan::host, arguments);
  strict::every_collective(bitspan::host, arguments);
  bitspan::host_mask<In> mask{arguments.numbers.size()};
  copy(bitspan::host, arguments.in, mask);
}

template void on_host(strict::arguments<uint8_t, uint32_t> const&);
template void on_host(strict::arguments<uint32_t, uint64_t> const&);
template void on_host(strict::arguments<uint64_t, uint8_t> const&);

void whole_jobs(strict::arguments<uint64_t, uint8_t> const& arguments) {
  strict::every_job(bitspan::host, arguments);
  strict::every_column(bitspan::host, arguments);
}

int main() {}
