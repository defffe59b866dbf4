// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <exception>

#include "scratch.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// The launches of one call, and the scratch that they share. No other thread gets that scratch while this lives, and
/// afterwards only later work of the same stream, until these launches have ended. In a capture the graph keeps it.
class submission {
 public:
  submission(int gpu, cudaStream_t stream) : scope_{gpu}, stream_{stream} {}

  ~submission() {
    // A call that failed between two launches may have left its counters half way.
    bool const failed = std::uncaught_exceptions() > exceptions_;
    for (scratch* const piece : borrowed_) {
      if (piece == nullptr || pool_ == nullptr) break;
      piece->needs_zeros |= failed;
      bool const is_pending = graph_ == nullptr && !has_waited_ && piece->last_use != nullptr;
      if (is_pending && cudaEventRecord(piece->last_use, stream_) != cudaSuccess) continue;  // Its end is unknown.
      piece->pending_on = is_pending ? stream_id_ : no_stream;
      pool_->put_back(piece, graph_ != nullptr);
    }
    if (oversize_ != nullptr) cudaFreeAsync(oversize_, stream_);
  }

  bool is_captured() {
    if (pool_ == nullptr) {
      auto status = cudaStreamCaptureStatusNone;
      check_cuda(cudaStreamGetCaptureInfo(stream_, &status, nullptr, &graph_));
      if (status == cudaStreamCaptureStatusInvalidated) throw cuda_error{cudaErrorStreamCaptureInvalidated};
      // Asking a capturing stream for its number would end the capture.
      if (status == cudaStreamCaptureStatusNone) {
        graph_ = nullptr;
        check_cuda(cudaStreamGetId(stream_, &stream_id_));
      }
      pool_ = &scratch_pool::current();
    }
    return graph_ != nullptr;
  }

  /// Zeros at first, and then as the last borrower for that use left it. A submission borrows twice at most.
  /// An upload is pinned host memory, or null if there is none to spare.
  template <class T>
  T* borrow(scratch_use use, size_t bytes = sizeof(T)) {
    if (use == scratch_use::upload && bytes > largest_kept) return nullptr;
    if (!is_captured() && bytes > largest_kept) {
      check_cuda(cudaMallocAsync(&oversize_, bytes, stream_));
      return static_cast<T*>(oversize_);
    }
    scratch* const piece = pool_->take(use, bytes, stream_id_);
    if (piece == nullptr) return nullptr;
    if (graph_ != nullptr) give_to_graph(*piece);
    if (piece->pending_on != no_stream && piece->pending_on != stream_id_)
      check_cuda(cudaStreamWaitEvent(stream_, piece->last_use));
    borrowed_[borrowed_[0] != nullptr] = piece;
    if (piece->last_use == nullptr) check_cuda(cudaEventCreateWithFlags(&piece->last_use, cudaEventDisableTiming));
    if (piece->memory == nullptr) piece->memory = allocate(*piece);
    if (piece->needs_zeros && use < scratch_use::list) clear(*piece);
    return static_cast<T*>(piece->memory);
  }

  /// Always inlined, since the linker could take a shared body from another library, whose runtime lacks the kernel.
  template <class... Parameters>
  __attribute__((always_inline)) void launch(void (*kernel)(Parameters...), int64_t blocks, int threads,
                                             plain_t<Parameters> const&... arguments) const {
    void* pointers[] = {const_cast<void*>(static_cast<void const*>(&arguments))...};
    check_cuda(cudaLaunchKernel(reinterpret_cast<void const*>(kernel), static_cast<unsigned>(blocks),
                                static_cast<unsigned>(threads), pointers, 0, stream_));
  }

  /// Launch nothing afterwards.
  void wait() {
    check_cuda(cudaStreamSynchronize(stream_));
    has_waited_ = true;
  }

 private:
  /// Only a very long list needs more, and that much is not worth keeping.
  static constexpr size_t largest_kept = size_t{4} << 20;

  /// A result goes to host memory that kernels can write, so that it needs no copy.
  static void* allocate(scratch const& piece) {
    void* memory = nullptr;
    check_cuda(piece.use >= scratch_use::upload ? cudaHostAlloc(&memory, piece.bytes, cudaHostAllocMapped)
                                                : cudaMalloc(&memory, piece.bytes));
    return memory;
  }

  /// CUDA calls the C library when the graph is gone, because our own code may have been unloaded by then.
  void give_to_graph(scratch& piece) const {
    cudaUserObject_t owner = nullptr;
    auto const post = reinterpret_cast<cudaHostFn_t>(reinterpret_cast<void (*)()>(&sem_post));
    check_cuda(cudaUserObjectCreate(&owner, &piece.graph_ended, post, 1, cudaUserObjectNoDestructorSync));
    check_cuda(cudaGraphRetainUserObject(graph_, owner, 1, cudaGraphUserObjectMove));
  }

  void clear(scratch& piece) const {
    if (graph_ == nullptr) {
      check_cuda(cudaMemsetAsync(piece.memory, 0, piece.bytes, stream_));
    } else {  // Now and on a stream of its own, or each launch of the graph would pay. A copy waits for no kernel.
      std::vector<uint8_t> const zeros(piece.bytes);
      cudaStream_t aside = nullptr;
      check_cuda(cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking));
      cudaError_t status = cudaMemcpyAsync(piece.memory, zeros.data(), piece.bytes, cudaMemcpyHostToDevice, aside);
      if (status == cudaSuccess) status = cudaStreamSynchronize(aside);
      cudaStreamDestroy(aside);
      check_cuda(status);
    }
    piece.needs_zeros = false;
  }

  gpu_scope scope_;
  cudaStream_t stream_;
  int exceptions_ = std::uncaught_exceptions();
  scratch_pool* pool_ = nullptr;
  cudaGraph_t graph_ = nullptr;
  stream_id stream_id_ = no_stream;
  scratch* borrowed_[2]{};
  void* oversize_ = nullptr;
  bool has_waited_ = false;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
