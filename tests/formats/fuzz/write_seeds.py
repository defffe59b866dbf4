# SPDX-License-Identifier: Apache-2.0
"""Writes small files of every encoding to OUT/parquet and OUT/orc, and adds what the fuzzers have found."""

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "parquet"))

import columns  # noqa: E402
from damaged_files import DAMAGED  # noqa: E402
from sound_files import SOUND  # noqa: E402

ROWS = 40


def parquet_seeds(out, table):
    def write(name, column, **options):
        lean = {"compression": "none", "store_schema": False, "write_statistics": False, "use_dictionary": False}
        pq.write_table(table.select([column]), out / f"{name}_{column}", **lean | options)

    for column in ("int8", "uint64", "float16", "fixed", "d38", "words", "coin", "lists", "structs", "map", "nothing"):
        write("plain", column, max_rows_per_page=15)
        write("dictionary", column, use_dictionary=True, data_page_version="2.0", row_group_size=25)
    for encoding, names in {
        "DELTA_BINARY_PACKED": ("runs", "instant_us", "steps_required"),
        "DELTA_LENGTH_BYTE_ARRAY": ("words",),
        "DELTA_BYTE_ARRAY": ("sorted", "d18"),
        "BYTE_STREAM_SPLIT": ("float32", "fixed"),
    }.items():
        for column in names:
            write(encoding, column, column_encoding=encoding)
    for codec in ("snappy", "gzip", "brotli", "lz4", "zstd"):
        write(codec, "words", compression=codec, write_page_checksum=codec == "gzip")
    write("int96", "timestamp_ms", use_deprecated_int96_timestamps=True)
    for name, (data, _) in (SOUND | DAMAGED).items():
        if len(data) < 2000:
            (out / name).write_bytes(data)


def orc_seeds(out, table):
    def write(name, column, **options):
        orc.write_table(table.select([column]), out / f"{name}_{column}", **options)

    outliers = np.where(np.arange(ROWS) == 7, 1 << 40, np.arange(ROWS) * 37 % 101)  # For a patched base.
    table = table.append_column("outliers", pa.array(outliers))
    numbers = ("int8", "int64", "runs", "steps_required", "outliers", "float32", "d4", "d38", "date", "instant_us")
    for column in (*numbers, "timestamp_ms", "words", "coin", "lists", "structs", "map"):
        write("indexed", column, row_index_stride=16)
        write("old", column, file_version="0.11", stripe_size=1, batch_size=25, dictionary_key_size_threshold=1.0)
    write("dictionary", "words", dictionary_key_size_threshold=1.0, row_index_stride=16)
    for codec in ("snappy", "zlib", "lz4", "zstd"):
        write(codec, "words", compression=codec, row_index_stride=16)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    folder = parser.parse_args().out
    rows = columns.table_of((*columns.FLAT, columns.nested_columns), ROWS)
    for kind, write_seeds in (("parquet", parquet_seeds), ("orc", orc_seeds)):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        write_seeds(folder / kind, rows)
        for finding in HERE.glob(f"findings/*.{kind}"):
            shutil.copy(finding, folder / kind)
