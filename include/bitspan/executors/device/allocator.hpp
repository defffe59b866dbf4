// SPDX-License-Identifier: Apache-2.0
//
// Where a `device_mask` gets its memory. Memory resources are known by their members, so none of their headers is
// needed.
#pragma once

#include <memory>

#include "../../views/containers.hpp"
#include "runtime.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

// The members of a resource, as CCCL names them from version 3.1 on, and as it did before.
template <class R>
using allocates_on_stream =
    decltype(declval<R&>().allocate(declval<cudaStream_t>(), declval<size_t>(), declval<size_t>()));
template <class R>
using allocates_sync = decltype(declval<R&>().allocate_sync(declval<size_t>(), declval<size_t>()));
template <class R>
using allocates_async =
    decltype(declval<R&>().allocate_async(declval<size_t>(), declval<size_t>(), declval<cudaStream_t>()));
template <class R>
using allocates_at_once = decltype(declval<R&>().allocate(declval<size_t>(), declval<size_t>()));

template <class R>
inline constexpr bool is_resource =
    has<allocates_on_stream, R> || has<allocates_async, R> || has<allocates_sync, R> || has<allocates_at_once, R>;

/// What cudaMalloc gives, and what RMM's pools expect to be asked for.
inline constexpr size_t resource_alignment = 256;

template <class R>
void* allocate_from(R& resource, size_t bytes, [[maybe_unused]] cudaStream_t stream) {
  if constexpr (has<allocates_on_stream, R>) {
    return resource.allocate(stream, bytes, resource_alignment);
  } else if constexpr (has<allocates_async, R>) {
    return resource.allocate_async(bytes, resource_alignment, stream);
  } else if constexpr (has<allocates_sync, R>) {
    return resource.allocate_sync(bytes, resource_alignment);
  } else {
    return resource.allocate(bytes, resource_alignment);
  }
}

template <class R>
void return_to(R& resource, void* memory, size_t bytes, cudaStream_t stream) {
  if constexpr (has<allocates_on_stream, R>) {
    resource.deallocate(stream, memory, bytes, resource_alignment);
  } else if constexpr (has<allocates_async, R>) {
    resource.deallocate_async(memory, bytes, resource_alignment, stream);
  } else {
    cudaStreamSynchronize(stream);  // This resource knows no streams, and may hand the memory out again at once.
    if constexpr (has<allocates_sync, R>) {
      resource.deallocate_sync(memory, bytes, resource_alignment);
    } else {
      resource.deallocate(memory, bytes, resource_alignment);
    }
  }
}

/// Something that points to the resource: the caller's own, or one copy that all copies of the allocator share.
template <class Resource>
auto hold(Resource&& resource) {
  using R = plain_t<Resource>;
  if constexpr (stl::is_pointer_v<R>) {
    require(resource != nullptr, "bitspan: the memory resource is a null pointer");
    return resource;
  } else if constexpr (stl::is_constructible_v<R, Resource>) {
    return std::make_shared<R>(std::forward<Resource>(resource));
  } else {
    static_assert(stl::is_lvalue_reference_v<Resource>, "bitspan: the memory resource must outlive its masks");
    return &resource;
  }
}

/// Any callable, which the copies of this share. The header of `std::function` would add a tenth to the compile time.
template <class Result, class... Arguments>
class shared_function {
 public:
  template <class F, stl::enable_if_t<!stl::is_same_v<F, shared_function>, int> = 0,
            class = decltype(declval<F&>()(declval<Arguments&>()...))>
  shared_function(F f)
      : held_{new F{std::move(f)}},
        call_{[](void* held, Arguments... in) { return static_cast<Result>((*static_cast<F*>(held))(in...)); }} {}
  /// For a function without state, which needs no allocation.
  explicit shared_function(Result (*call)(void*, Arguments...) = nullptr) : call_{call} {}

  Result operator()(Arguments... in) const { return call_(held_.get(), in...); }

 private:
  std::shared_ptr<void> held_;
  Result (*call_)(void*, Arguments...);
};

}  // namespace detail

/// Two functions, both ordered on the stream. Blocks are aligned to 8 bytes or more. The default is cudaMalloc.
struct device_allocator {
  detail::shared_function<void*, size_t, cudaStream_t> allocate{+[](void*, size_t bytes, cudaStream_t) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes));
    return memory;
  }};
  detail::shared_function<void, void*, size_t, cudaStream_t> deallocate{
      +[](void*, void* memory, size_t, cudaStream_t) { cudaFree(memory); }};
};

namespace detail {

template <class Resource>
device_allocator allocator_of(Resource&& resource) {
  auto const held = detail::hold(std::forward<Resource>(resource));
  return {[held](size_t bytes, cudaStream_t stream) { return detail::allocate_from(*held, bytes, stream); },
          [held](void* memory, size_t bytes, cudaStream_t stream) { detail::return_to(*held, memory, bytes, stream); }};
}

}  // namespace detail
BITSPAN_END_NAMESPACE
