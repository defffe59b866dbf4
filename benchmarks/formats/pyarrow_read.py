#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Times pyarrow's read of Parquet files from memory, on all cores, in the columns of bench_formats."""

import statistics
import sys
import timeit
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def median_seconds(data: bytes) -> float:
    times = timeit.repeat(lambda: pq.read_table(pa.BufferReader(data)), number=1, repeat=7)
    return statistics.median(times[2:])


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        print(f"{path.stem},pyarrow_read,{1000 * median_seconds(path.read_bytes()):.2f},{path.stat().st_size}")
