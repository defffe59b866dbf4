"""Times NumPy on the matrices of bench_host_jobs, from the same inputs to the same outputs."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np


def jobs(rows: int, columns: int) -> dict[str, Callable[[], object]]:
    bools = np.random.default_rng(1).random((rows, columns)) < 0.1
    bits = np.packbits(bools, axis=1, bitorder="little")
    logits = np.zeros((rows, columns), np.float32)

    def unpacked() -> np.ndarray:
        return np.unpackbits(bits, axis=1, count=columns, bitorder="little").view(bool)

    def counts() -> np.ndarray:
        return np.bitwise_count(bits).sum(axis=1, dtype=np.int32)

    return {
        "unpack": unpacked,
        "pack": lambda: np.packbits(bools, axis=1, bitorder="little"),
        "count": counts,
        "transpose": lambda: np.packbits(unpacked().T, axis=1, bitorder="little"),
        "csr": lambda: (counts().cumsum(), np.flatnonzero(unpacked()) % columns),
        "tokens": lambda: np.putmask(logits, ~unpacked(), -1),
    }


for columns in (20, 1_001, 151_665):
    for name, job in jobs(10_000_000 // columns, columns).items():
        print(f"{f'{name}_{columns}':18}{1e6 * statistics.median(timeit.repeat(job, number=1, repeat=9)):12.1f} us")
