"""Builds a validity mask in a CuPy RawKernel, and checks it against NumPy."""

from pathlib import Path

import bitspan
import cupy as cp
import numpy as np

kernel = cp.RawKernel(
    Path(__file__).with_suffix(".cu").read_text(),
    "mark_numbers",
    options=("-std=c++17", f"-I{bitspan.get_include()}"),
)

rows, columns = 300, 1001
matrix = np.random.default_rng(1).random((rows, columns), dtype=np.float32)
matrix[matrix < 0.25] = np.nan

words = cp.zeros((rows * columns + 31) // 32, dtype=cp.uint32)
counts = cp.empty(rows, dtype=cp.int64)
kernel((rows,), (256,), (cp.asarray(matrix), np.int64(columns), words, counts))

bits = np.unpackbits(words.get().view(np.uint8), count=matrix.size, bitorder="little")
np.testing.assert_array_equal(bits.reshape(matrix.shape), ~np.isnan(matrix))
np.testing.assert_array_equal(counts.get(), np.sum(~np.isnan(matrix), axis=1))
print(f"{counts.get().sum()} of {matrix.size} values are numbers")
