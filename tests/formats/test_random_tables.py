# SPDX-License-Identifier: Apache-2.0
"""Random nested tables through each reader and each writer, with pyarrow at both ends."""

import os

import numpy as np
import pyarrow.parquet as pq
import pytest
from pyarrow import orc
from random_tables import PARQUET_LEAVES, SHARED_LEAVES, random_table
from transcoding import assert_same, read, transcode

SEEDS = range(int(os.environ.get("RANDOM_TABLES", "16")))


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def write_parquet(rng, table, path):
    pq.write_table(
        table,
        path,
        compression=pick(rng, "none", "snappy", "zstd", "gzip", "lz4", "brotli"),
        use_dictionary=pick(rng, True, False),
        data_page_version=pick(rng, "1.0", "2.0"),
        data_page_size=pick(rng, 500, 1 << 20),
        row_group_size=pick(rng, 1500, 1 << 20),
        write_page_index=pick(rng, True, False),
    )


def write_orc(rng, table, path):
    orc.write_table(
        table,
        path,
        compression=pick(rng, "uncompressed", "zlib", "snappy", "zstd", "lz4"),
        compression_strategy=pick(rng, "speed", "compression"),
        file_version=pick(rng, "0.11", "0.12", "0.12"),
        dictionary_key_size_threshold=pick(rng, 0.0, 1.0),
        row_index_stride=pick(rng, 1 << 30, 203, 1000, 10_000),
        stripe_size=pick(rng, 20_000, 64 << 20),
    )


def check_both_writers(rng, table, source):
    for suffix in (".orc", ".parquet"):
        first = pick(rng, 0, 0, int(rng.integers(table.num_rows)))
        rows = pick(rng, table.num_rows, int(rng.integers(table.num_rows)))
        out = transcode(
            *(source, source.with_name("out" + suffix), "--first-row", first, "--rows", rows),
            *("--compression", pick(rng, "none", "snappy", "zstd", "zlib" if suffix == ".orc" else "none")),
            *("--output-limit", pick(rng, 1, "100KB", "1GB"), "--input-limit", pick(rng, 1, "300KB", "1GB")),
            *("--batch-rows", pick(rng, 777, 10_001, 1_000_000)),
        )
        assert_same(read(out), table.slice(first, rows))


@pytest.mark.parametrize("seed", SEEDS)
def test_from_parquet(tmp_path, seed):
    rng = np.random.default_rng([1, seed])
    table = random_table(rng, pick(rng, 1, 33, 3000, 3000, 21_000), SHARED_LEAVES + PARQUET_LEAVES)
    write_parquet(rng, table, tmp_path / "in.parquet")
    check_both_writers(rng, table, tmp_path / "in.parquet")


@pytest.mark.parametrize("seed", SEEDS)
def test_from_orc(tmp_path, seed):
    rng = np.random.default_rng([2, seed])
    table = random_table(rng, pick(rng, 1, 33, 3000, 3000, 21_000), SHARED_LEAVES)
    write_orc(rng, table, tmp_path / "in.orc")
    check_both_writers(rng, table, tmp_path / "in.orc")
