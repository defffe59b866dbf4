# SPDX-License-Identifier: Apache-2.0
"""Writes the files that chunks_test.cpp reads. Their values are functions of the row, which that file repeats."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def string_pages(out):
    row = np.arange(60_000, dtype=np.int32)
    text = [chr(97 + i % 26) * 4 ** (i // 20_000) for i in range(len(row))]
    for name, nulls in (("string_pages", None), ("string_pages_nulls", row % 4 == 3)):
        table = pa.table({"n": pa.array(row, mask=nulls), "s": pa.array(text, mask=nulls)})
        pq.write_table(table, out / f"{name}.parquet", use_dictionary=False, max_rows_per_page=20_000)


def lists_of(lengths):
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pa.ListArray.from_arrays(ends, np.arange(ends[-1], dtype=np.int32))


def passes(out, rows):
    row = np.arange(rows)
    letters = pa.array([chr(97 + i) * 3 for i in range(26)]).take(row % 26)
    layout = {"row_group_size": rows // 10, "max_rows_per_page": rows // 500}
    table = pa.table({"l": lists_of(np.full(rows, 4)), "s": letters, "x": row / 2})
    for codec in ("none", "zstd", "snappy"):
        pq.write_table(table, out / f"passes_{codec}.parquet", compression=codec, use_dictionary=False, **layout)
    pq.write_table(table, out / "passes_dictionary.parquet", dictionary_pagesize_limit=rows // 10, **layout)
    # Most elements are at the start of each row group, so rows guessed from a page's levels are far off.
    skewed = table.set_column(0, "l", lists_of(np.where(row % (rows // 10) < rows // 100, 31, 1)))
    pq.write_table(skewed, out / "passes_skewed.parquet", compression="none", use_dictionary=False, **layout)


def many_characters(out):
    """2.5 GiB of strings in a small file."""
    entries = pa.array([chr(97 + i) * (1 << 16) for i in range(26)])
    column = pa.DictionaryArray.from_arrays(np.arange(40_960, dtype=np.int32) % 26, entries)
    pq.write_table(pa.table({"s": column}), out / "many_characters.parquet", dictionary_pagesize_limit=1 << 22)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rows", type=int, default=200_000, help="of the passes files; full size is 10,000,000")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    string_pages(args.out)
    passes(args.out, args.rows)
    many_characters(args.out)
