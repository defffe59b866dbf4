// SPDX-License-Identifier: Apache-2.0
//
// Streams, memory resources and words of the types that an engine holds.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>

#if __has_include(<cuda/stream>)
#include <cuda/stream>
#else
#include <cuda/stream_ref>
#endif

#include "../support/workload.cuh"

namespace test {

using namespace bitspan;

/// What `rmm::cuda_stream_view` offers.
struct stream_view {
  cudaStream_t stream;
  stream_view(cudaStream_t handle) : stream{handle} {}
  operator cudaStream_t() const { return stream; }
  operator cuda::stream_ref() const { return stream; }
};

TEST_CASE_METHOD(gpu_side, "a stream in any wrapper", "[users_types]") {
  REQUIRE(device{cuda::stream_ref{stream.get()}}.stream() == stream.get());
  REQUIRE(device{stream_view{stream.get()}}.stream() == stream.get());
  REQUIRE(device{0}.stream() == cudaStreamLegacy);  // NOLINT(modernize-use-nullptr)
  REQUIRE(device{nullptr}.stream() == cudaStreamLegacy);
}

/// Knows its live blocks, which are aligned to 8 bytes and no more.
struct ledger {
  std::map<void*, size_t> live;
  cudaStream_t last_stream = nullptr;

  void* take(size_t bytes, cudaStream_t stream = nullptr) {
    last_stream = stream;
    return live.emplace(static_cast<char*>(device_allocator{}.allocate(bytes + 8, stream)) + 8, bytes).first->first;
  }
  void give(void* memory, size_t bytes) {
    if (live[memory] == bytes) live.erase(memory);
    cudaFree(static_cast<char*>(memory) - 8);
  }
};

struct stream_ordered_resource {  // CCCL from 3.1 on
  ledger* books;
  void* allocate(cuda::stream_ref stream, size_t bytes, size_t) { return books->take(bytes, stream.get()); }
  void deallocate(cuda::stream_ref, void* memory, size_t bytes, size_t) { books->give(memory, bytes); }
};

struct async_resource {  // CCCL before 3.1, and RMM, whose resources cannot be copied
  ledger* books;
  std::unique_ptr<int> state{};
  void* allocate(size_t bytes, stream_view stream) { return books->take(bytes, stream); }
  void* allocate_async(size_t bytes, size_t, cuda::stream_ref stream) { return books->take(bytes, stream.get()); }
  void deallocate_async(void* memory, size_t bytes, size_t, cuda::stream_ref) { books->give(memory, bytes); }
};

struct sync_resource {
  ledger* books;
  void* allocate_sync(size_t bytes, size_t) { return books->take(bytes); }
  void deallocate_sync(void* memory, size_t bytes, size_t) { books->give(memory, bytes); }
};

struct plain_resource {
  ledger* books;
  void* allocate(size_t bytes, size_t) { return books->take(bytes); }
  void deallocate(void* memory, size_t bytes, size_t) { books->give(memory, bytes); }
};

void require_masks_from(ledger const& books, device const& gpu) {
  constexpr int64_t size = 1'000'003;
  {
    device_mask<uint64_t> const mask{gpu, size, true};
    device_mask<uint64_t> out{gpu, size};
    REQUIRE(books.live.size() == 2);
    REQUIRE(compact(gpu, mask, mask, out) == size);
    REQUIRE(count(gpu, out) == size);
  }
  REQUIRE(books.live.empty());
}

TEMPLATE_TEST_CASE("a memory resource is the allocator", "[users_types]", stream_ordered_resource, async_resource,
                   sync_resource, plain_resource) {
  auto const stream = make_stream();
  ledger books;
  TestType resource{&books};
  require_masks_from(books, device{stream.get(), resource});
  require_masks_from(books, device{stream.get(), &resource});
  require_masks_from(books, device{stream.get(), TestType{&books}});
  bool const knows_streams =
      std::is_same_v<TestType, stream_ordered_resource> || std::is_same_v<TestType, async_resource>;
  REQUIRE(books.last_stream == (knows_streams ? stream.get() : nullptr));
}

TEST_CASE("two functions are the allocator", "[users_types]") {
  auto const stream = make_stream();
  ledger books;
  device const gpu{stream.get(),
                   {[&](size_t bytes, cudaStream_t on) { return books.take(bytes, on); },
                    [&](void* memory, size_t bytes, cudaStream_t) { books.give(memory, bytes); }}};
  require_masks_from(books, gpu);
  REQUIRE(books.last_stream == stream.get());
}

TEST_CASE_METHOD(gpu_side, "signed words and std::byte on the GPU", "[users_types]") {
  gpu_array const tokens{std::vector<int32_t>{-2, 1}};
  gpu_array const bytes{std::vector<std::byte>(5)};
  REQUIRE(copy(gpu, bit_span{tokens.view(), 0, 40}, counted(bit_span{bytes.view()})) == 32);
  REQUIRE(bytes.fetch(gpu.stream()).front() == std::byte{0xFE});
  gpu_array const logits{std::vector<float>(4, 1)};
  fill_where_clear(gpu, span_2d{tokens.view(), 2, 1}, span_2d{logits.view(), 2, 2}, 0);
  REQUIRE(logits.fetch(gpu.stream()) == std::vector<float>{0, 1, 1, 0});
}

struct ignore {
  __host__ __device__ void operator()(int64_t) const {}
};

template <class Group>
void require_refused_in_host_code(Group group) {
  auto const refusal = Catch::Matchers::ContainsSubstring("work only inside a kernel");
  REQUIRE_THROWS_WITH(group.for_each(1, ignore{}), refusal);
  REQUIRE_THROWS_WITH(group.rank(), refusal);
  REQUIRE_THROWS_WITH(group.broadcast(1), refusal);
  REQUIRE_THROWS_WITH(group.inclusive_scan(1), refusal);
  REQUIRE_THROWS_WITH(count(group, bit_span<uint32_t>{}), refusal);
}

TEST_CASE("the executors of kernels throw in host code", "[wrong_side]") {
  require_refused_in_host_code(thread);
  require_refused_in_host_code(warp);
  require_refused_in_host_code(block);
}

}  // namespace test
