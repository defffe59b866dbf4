#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Writes Parquet and ORC files of unusual shapes, for bench_formats."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

rng = np.random.default_rng(0)


def numbers(rows: int, nulls: float = 0.1) -> pa.Array:
    return pa.array(rng.integers(0, 1 << 40, rows), mask=rng.random(rows, np.float32) < nulls)


def strings(rows: int, shortest: int, longest: int) -> pa.Array:
    ends = np.concatenate([[0], np.cumsum(rng.integers(shortest, longest + 1, rows))]).astype(np.int32)
    letters = rng.integers(97, 123, ends[-1], np.uint8)
    return pa.StringArray.from_buffers(rows, pa.py_buffer(ends), pa.py_buffer(letters))


def nested(rows: int, depth: int) -> pa.Array:
    if depth == 0:
        return numbers(rows)
    ends = np.concatenate([[0], np.cumsum(rng.choice([0, 1, 1, 1, 1, 1, 2, 2], rows))]).astype(np.int32)
    return pa.ListArray.from_arrays(ends, nested(int(ends[-1]), depth - 1))


def keys(rows: int) -> pa.Array:
    return pa.array(np.arange(rows) * 7 + 10**17).cast(pa.string())


ONE_PAGE = {"row_group_size": 1 << 26, "max_rows_per_page": 1 << 26, "data_page_size": 1 << 30}
SHAPES: dict[str, tuple[Callable[[], list[pa.Array]], dict[str, Any]]] = {
    "one_page_ints": (lambda: [numbers(14_000_000)], ONE_PAGE),
    "one_page_strings": (lambda: [strings(5_000_000, 0, 32)], ONE_PAGE),
    "small_pages": (lambda: [numbers(12_500_000)], {"max_rows_per_page": 100}),
    "many_columns": (lambda: [numbers(1250) for _ in range(10_000)], {}),
    "mostly_null": (lambda: [numbers(12_500_000, 0.99)], {}),
    "long_strings": (lambda: [strings(100, 1 << 20, 1 << 20)], {}),
    "deep_lists": (lambda: [nested(300_000, 16)], {}),
    "delta_ints": (lambda: [numbers(12_500_000)], {"column_encoding": "DELTA_BINARY_PACKED"}),
    "delta_lengths": (lambda: [strings(5_000_000, 0, 32)], {"column_encoding": "DELTA_LENGTH_BYTE_ARRAY"}),
    "delta_prefixes": (lambda: [keys(5_000_000)], {"column_encoding": "DELTA_BYTE_ARRAY"}),
}


def chosen_paths(description: str, names: list[str]) -> list[Path]:
    """The files that the command line asks for, without their extensions."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(names)} (default: all)")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    return [args.out / name for name in args.names or names]


if __name__ == "__main__":
    for path in chosen_paths(__doc__, list(SHAPES)):
        make, options = SHAPES[path.name]
        table = pa.table({f"c{i}": column for i, column in enumerate(make())})
        pq.write_table(table, f"{path}.parquet", compression="none", use_dictionary=False, **options)
        if "column_encoding" not in options:  # An ORC row group stands for a page.
            orc.write_table(table, f"{path}.orc", row_index_stride=options.get("max_rows_per_page", 10_000))
