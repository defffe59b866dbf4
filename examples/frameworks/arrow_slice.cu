// SPDX-License-Identifier: Apache-2.0
//
// Counts the rows of an Arrow boolean array that are true and not null. arrow_slice.py builds and calls it
// (lint: skip, as it needs pyarrow's headers).
#include <arrow/c/abi.h>
#include <thrust/device_vector.h>

#include <bitspan/bitspan.cuh>
#include <cstdio>

namespace {

/// The views carry the array's offset, and an array without a validity buffer needs no case of its own.
template <class On, class Array, class Mask>
int64_t count_true(On const& on, Array const& array, ArrowSchema const& schema, Mask&& result) {
  return transform(on, counted(result), bitspan::bit_and{}, bitspan::arrow_validity(on, array, schema),
                   bitspan::arrow_booleans(on, array, schema));
}

/// pyarrow's wheels have no CUDA, so this makes the ArrowDeviceArray that a GPU library would hand over.
int64_t count_true_on_gpu(ArrowArray const& array, ArrowSchema const& schema) {
  thrust::device_vector<uint8_t> copies[2];
  void const* buffers[2] = {};
  for (int i = 0; i < 2 && i < array.n_buffers; ++i) {
    if (auto const* const bytes = static_cast<uint8_t const*>(array.buffers[i])) {
      copies[i].assign(bytes, bytes + bitspan::num_bitmask_words<uint8_t>(array.offset + array.length));
      buffers[i] = copies[i].data().get();
    }
  }
  ArrowDeviceArray on_gpu{array, 0, ARROW_DEVICE_CUDA, nullptr, {}};
  on_gpu.array.buffers = buffers;

  bitspan::device const gpu;
  return count_true(gpu, on_gpu, schema, bitspan::device_mask<>{gpu, array.length});
}

}  // namespace

extern "C" bool has_gpu() {
  int gpus = 0;
  return cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0;
}

/// Returns -1 after an error, since no exception may cross into Python.
extern "C" int64_t count_true_rows(ArrowSchema const* schema, ArrowArray const* array, bool use_gpu) try {
  if (use_gpu) return count_true_on_gpu(*array, *schema);
  return count_true(bitspan::host, *array, *schema, bitspan::host_mask<>{array->length});
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return -1;
}
