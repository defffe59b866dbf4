# SPDX-License-Identifier: Apache-2.0
"""Writes small files of every encoding to OUT/parquet and OUT/orc, and adds what the fuzzers have found."""

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "parquet"))

import columns
from damaged_files import DAMAGED
from sound_files import SOUND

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
    noted = pa.table({"c": table["words"].dictionary_encode()}, metadata={"pandas": '{"index_columns": [{}]}'})
    pq.write_table(noted, out / "categories", compression="none")
    old = pa.table({"d": pa.array([-200_000], pa.date32()), "t": pa.array([-(2**54)], pa.timestamp("us", "UTC"))})
    with pq.ParquetWriter(out / "hybrid", old.schema, compression="none", store_schema=False) as writer:
        writer.write_table(old)
        writer.add_key_value_metadata({"org.apache.spark.version": "2.4.8", "org.apache.spark.timeZone": "PST"})
    runs = [row // 3000 if row % 700 else None for row in range(9000)]  # Few bytes, but several tiles in a page.
    table = pa.table({"flat": runs, "nested": [None if run is None else [str(run)] for run in runs]})
    for column in table.column_names:
        write("tiles", column, use_dictionary=True)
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
    table = table.take(np.arange(21_000) // 530)  # A row group long enough to be cut into slices.
    table = table.append_column(
        "nested", pa.array([[{"x": row // 99}] if row % 999 else None for row in range(21_000)])
    )
    for column in ("int64", "instant_us", "words", "coin", "nested"):
        write("long", column, row_index_stride=1 << 30, dictionary_key_size_threshold=1.0)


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
