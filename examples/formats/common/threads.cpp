#include "common/threads.hpp"

#include <atomic>
#include <exception>

namespace formats {

void parallel_for(std::int64_t count, std::function<void(std::int64_t)> const& body) {
  std::exception_ptr failure;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic, 1 + count / 1024) if (count > 1)
  for (std::int64_t i = 0; i < count; ++i) {
    try {
      if (!failed) body(i);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace formats
