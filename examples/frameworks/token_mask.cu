// SPDX-License-Identifier: Apache-2.0
//
// A PyTorch operator for constrained decoding. token_mask.py builds it (lint: skip, as it needs PyTorch's headers).
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <bitspan/bitspan.cuh>
#include <cmath>

namespace {

template <class T>
bitspan::device_span_2d<T> matrix(at::Tensor const& tensor) {
  TORCH_CHECK(tensor.dim() == 2 && tensor.stride(1) == 1, "expected a matrix with contiguous rows");
  int64_t const rows = tensor.size(0);
  int64_t const columns = tensor.size(1);
  int64_t const pitch = rows > 1 ? tensor.stride(0) : columns;
  return {{static_cast<T*>(tensor.data_ptr()), rows == 0 ? 0 : (rows - 1) * pitch + columns}, rows, columns, pitch};
}

/// `logits[r, t] = -inf` wherever bit `t` of row `r` of `allowed` is clear.
void apply_token_mask(at::Tensor& logits, at::Tensor const& allowed) {
  TORCH_CHECK(allowed.scalar_type() == at::kInt && allowed.device() == logits.device(),
              "the mask must be int32 words on the logits' device");
  c10::cuda::CUDAGuard const guard{logits.device()};
  bitspan::device const gpu{c10::cuda::getCurrentCUDAStream()};
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, logits.scalar_type(), "apply_token_mask", [&] {
    fill_where_clear(gpu.async(), matrix<int32_t const>(allowed), matrix<scalar_t>(logits), -INFINITY);
  });
}

}  // namespace

TORCH_LIBRARY(bitspan_example, library) { library.def("apply_token_mask(Tensor(a!) logits, Tensor allowed) -> ()"); }
TORCH_LIBRARY_IMPL(bitspan_example, CUDA, library) { library.impl("apply_token_mask", apply_token_mask); }
