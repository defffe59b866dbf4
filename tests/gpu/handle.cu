// SPDX-License-Identifier: Apache-2.0
//
// `device` as an engine uses it: made for each call, shared by threads, and captured in graphs.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <optional>

#include "../support/workload.cuh"

namespace test {

using namespace bitspan;

TEST_CASE("graphs from one handle run at once on other streams, beside direct calls", "[handle]") {
  auto const jobs = workloads(3);
  std::shared_ptr<CUstream_st> const streams[] = {make_free_stream(), make_free_stream(), make_free_stream()};
  device const gpu{streams[2].get()};
  auto const first = capture(gpu.stream(), [&] { jobs[0].enqueue(gpu); });
  auto const second = capture(gpu.stream(), [&] { jobs[1].enqueue(gpu); });
  for (int64_t turn = 0; turn < turns(300); ++turn) {
    check_cuda(cudaGraphLaunch(first.get(), streams[0].get()));
    check_cuda(cudaGraphLaunch(second.get(), streams[1].get()));
    jobs[2].enqueue(gpu);
    for (int i = 0; i < 3; ++i) REQUIRE(jobs[i].is_right(streams[i].get()));
  }
}

TEST_CASE("the branches of a graph run at once, with handles made during its capture", "[handle]") {
  auto const jobs = workloads(4);
  auto const stream = make_free_stream();
  auto const graph = capture(stream.get(), [&] {
    for (workload const& job : jobs) {  // Each branch starts from nothing, though all are on one stream.
#if CUDART_VERSION >= 13000
      check_cuda(
          cudaStreamUpdateCaptureDependencies(stream.get(), nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
#else
      check_cuda(cudaStreamUpdateCaptureDependencies(stream.get(), nullptr, 0, cudaStreamSetCaptureDependencies));
#endif
      job.enqueue(device{stream.get()});
    }
  });
  for (int64_t turn = 0; turn < turns(300); ++turn) {
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
    for (workload const& job : jobs) REQUIRE(job.is_right(stream.get()));
  }
}

TEST_CASE("a graph that is destroyed while it runs keeps its scratch", "[handle]") {
  auto const jobs = workloads(2);
  std::shared_ptr<CUstream_st> const streams[] = {make_free_stream(), make_free_stream()};
  for (int64_t turn = 0; turn < turns(100); ++turn) {
    for (int i = 0; i < 2; ++i) {
      auto const graph = capture(streams[i].get(), [&] { jobs[i].enqueue(device{streams[i].get()}); });
      for (int k = 0; k < 20; ++k) check_cuda(cudaGraphLaunch(graph.get(), streams[i].get()));
    }
    for (int i = 0; i < 2; ++i) REQUIRE(jobs[i].is_right(streams[i].get()));
  }
}

TEST_CASE("threads share a stream, through one handle or many", "[handle]") {
  auto const jobs = workloads(8);
  auto const stream = make_free_stream();
  for (cudaStream_t const named : {stream.get(), cudaStreamPerThread, cudaStream_t{}}) {
    device const shared{named};
    int64_t const wrong = sum_over_threads(8, [&](int i) {
      int64_t mine = 0;
      for (int64_t turn = 0; turn < turns(300); ++turn) {
        jobs[i].enqueue(i % 2 == 0 ? shared : device{named});
        mine += (count(shared, jobs[i].mask()) != jobs[i].expected_count()) + !jobs[i].is_right(named);
      }
      return mine;
    });
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("a handle to the per-thread stream passes from thread to thread", "[handle]") {
  auto const jobs = workloads(4);
  device const gpu{cudaStreamPerThread};
  for (int64_t turn = 0; turn < turns(50); ++turn) {
    for (workload const& job : jobs) REQUIRE(sum_over_threads(1, [&](int) { return job.enqueue(gpu), 0; }) == 0);
    check_cuda(cudaDeviceSynchronize());
    for (workload const& job : jobs) REQUIRE(job.is_right(nullptr));
  }
}

TEST_CASE("one thread's calls leave another's capture whole", "[handle]") {
  auto const jobs = workloads(2);
  auto const captured = make_free_stream();
  auto const direct = make_free_stream();
  int64_t counted_meanwhile = 0;
  run_as_graph(captured.get(), [&] {
    counted_meanwhile = sum_over_threads(1, [&](int) {
      jobs[1].enqueue(device{direct.get()});
      return count(device{direct.get()}, jobs[1].mask());
    });
    CHECK_THROWS_WITH(count(device{captured.get()}, jobs[0].mask()), Catch::Matchers::ContainsSubstring("use async()"));
    jobs[0].enqueue(device{captured.get()});
  });
  REQUIRE(counted_meanwhile == jobs[1].expected_count());
  REQUIRE(jobs[0].is_right(captured.get()));
  REQUIRE(jobs[1].is_right(direct.get()));
}

// [unsanitized] marks what compute-sanitizer would spoil, as it makes launches wait and takes memory itself.
TEST_CASE("handles and asynchronous calls wait for no stream", "[handle][unsanitized]") {
  auto const jobs = workloads(3);
  auto const held = make_free_stream();
  auto const other = make_free_stream();
  jobs[0].enqueue(device{other.get()});  // CUDA may wait when it loads a kernel.
  REQUIRE(jobs[0].is_right(other.get()));
  blockade stop{held.get()};
  jobs[1].enqueue(device{held.get()});
  for (int turn = 0; turn < 20; ++turn) REQUIRE(count(device{other.get()}, jobs[0].mask()) == jobs[0].expected_count());
  run_as_graph(other.get(), [&] { jobs[2].enqueue(device{other.get()}); });
  REQUIRE(stop.release());
  REQUIRE(jobs[1].is_right(held.get()));
  REQUIRE(jobs[2].is_right(other.get()));
  REQUIRE(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("a handle outlives its stream, its copies and a move", "[handle]") {
  workload const job{1};
  auto stream = make_free_stream();
  device first{stream.get()};
  std::optional<device> second{std::move(first)};
  auto const async = second->async();
  second.reset();
  auto const moved_from = first.async();  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  device_mask mask{device{moved_from.stream(), moved_from.allocator()}, 100, true};
  fill(async, mask.bits().slice(0, 10), false);
  REQUIRE(count(first, mask) == 90);
  mask = {};
  stream.reset();
  first = device{};
  REQUIRE(count(first, job.mask()) == job.expected_count());
}

TEST_CASE("scratch stays small over thousands of streams and graphs", "[handle][unsanitized]") {
  auto const free_bytes = [] {
    size_t free = 0;
    size_t total = 0;
    check_cuda(cudaDeviceSynchronize());
    check_cuda(cudaMemGetInfo(&free, &total));
    return static_cast<int64_t>(free);
  };
  workload const job{1};
  constexpr int64_t streams = 4'000;
  device_mask const large{device{}, 1'500'000'000, true};  // Its scan takes longer than making a stream does.
  gpu_array const found{std::vector<maybe_index>(streams)};
  select(device{}, large, 0).value();
  job.enqueue(device{});
  int64_t const before = free_bytes();
  for (int64_t i = 0; i < streams; ++i) {
    auto const stream = make_free_stream();
    select(device{stream.get()}.async(&found.view()[i]), large, i);
  }
  for (int i = 0; i < 1'000; ++i) {
    auto const stream = make_free_stream();
    run_as_graph(stream.get(), [&] { select(device{stream.get()}.async(found.view().data()), large, 0); });
  }
  REQUIRE(before - free_bytes() < int64_t{64} << 20);
  REQUIRE(found.fetch(nullptr) == tabulate<maybe_index>(streams, [](int64_t i) { return i; }));
}

}  // namespace test
