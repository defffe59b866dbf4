// SPDX-License-Identifier: Apache-2.0
#include "common/threads.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace formats {

void parallel_for(std::int64_t count, std::function<void(std::int64_t)> const& body) {
  if (count == 1) body(0);
  if (count <= 1) return;
  std::atomic<std::int64_t> lowest_failed = count;
  std::exception_ptr failure;
  std::mutex guard;
  tbb::parallel_for(std::int64_t{0}, count, [&](std::int64_t i) {
    try {
      if (i < lowest_failed) body(i);
    } catch (...) {
      std::scoped_lock const lock{guard};
      if (i > lowest_failed) return;
      lowest_failed = i;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

background_loop::background_loop(std::int64_t count, std::function<void(std::int64_t)> body) {
  auto const task =
      std::make_shared<std::packaged_task<void()>>([count, body = std::move(body)] { parallel_for(count, body); });
  done_ = task->get_future();
  tbb::this_task_arena::enqueue([task] { (*task)(); });
}

}  // namespace formats
