// SPDX-License-Identifier: Apache-2.0
//
// A PyTorch operator for constrained decoding. token_mask.py builds it (lint: skip, as it needs PyTorch's headers).
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <bitspan/bitspan.cuh>
#include <cmath>
#include <optional>

namespace {

template <class T>
bitspan::span_2d<T> matrix(at::Tensor const& tensor) {
  TORCH_CHECK(tensor.dim() == 2 && tensor.stride(1) == 1, "expected a matrix with contiguous rows");
  int64_t const rows = tensor.size(0);
  int64_t const columns = tensor.size(1);
  int64_t const pitch = rows > 1 ? tensor.stride(0) : columns;
  return {{static_cast<T*>(tensor.data_ptr()), rows == 0 ? 0 : (rows - 1) * pitch + columns}, rows, columns, pitch};
}

template <class On>
void mask_logits(On const& on, at::Tensor& logits, at::Tensor const& allowed, std::optional<at::Tensor> const& rows) {
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, logits.scalar_type(), "apply_token_mask", [&] {
    if (rows) {
      bitspan::span const indices{rows->const_data_ptr<int32_t>(), rows->numel()};
      fill_where_clear(on, matrix<int32_t const>(allowed), matrix<scalar_t>(logits), -INFINITY, indices);
    } else {
      fill_where_clear(on, matrix<int32_t const>(allowed), matrix<scalar_t>(logits), -INFINITY);
    }
  });
}

/// `logits[r, t] = -inf` wherever bit `t` of row `r` of `allowed` is clear, for each `r` of `rows` or for all.
void apply_token_mask(at::Tensor& logits, at::Tensor const& allowed, std::optional<at::Tensor> const& rows) {
  TORCH_CHECK(allowed.scalar_type() == at::kInt && allowed.device() == logits.device(),
              "the mask must be int32 words on the logits' device");
  TORCH_CHECK(!rows || (rows->is_contiguous() && rows->device() == logits.device()),
              "the rows must be contiguous, and on the logits' device");
  if (logits.is_cpu()) return mask_logits(bitspan::host, logits, allowed, rows);
  c10::cuda::CUDAGuard const guard{logits.device()};
  mask_logits(bitspan::device{c10::cuda::getCurrentCUDAStream()}, logits, allowed, rows);
}

}  // namespace

TORCH_LIBRARY(bitspan_example, library) {
  library.def("apply_token_mask(Tensor(a!) logits, Tensor allowed, Tensor? rows) -> ()");
}
TORCH_LIBRARY_IMPL(bitspan_example, CPU, library) { library.impl("apply_token_mask", apply_token_mask); }
TORCH_LIBRARY_IMPL(bitspan_example, CUDA, library) { library.impl("apply_token_mask", apply_token_mask); }
