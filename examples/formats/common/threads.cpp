// SPDX-License-Identifier: Apache-2.0
#include "common/threads.hpp"

#include <tbb/parallel_for.h>

namespace formats {

void parallel_for(std::int64_t count, std::function<void(std::int64_t)> const& body) {
  if (count == 1) return body(0);
  if (count > 1) tbb::parallel_for(std::int64_t{0}, count, body);
}

}  // namespace formats
