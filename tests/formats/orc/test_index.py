# SPDX-License-Identifier: Apache-2.0
"""Our row index and statistics, as Apache ORC's own reader seeks and filters by them."""

import re
from decimal import Decimal

import numpy as np
import orc_bytes as o
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_orc import probe
from pyarrow import orc
from random_tables import SHARED_LEAVES, random_table
from transcoding import TINY_LIMITS, read, transcode

ROWS = 45_000


def written(folder, table, *flags):
    pq.write_table(table, folder / "in.parquet")
    return transcode(folder / "in.parquet", folder / "out.orc", *flags)


@pytest.mark.parametrize(("seed", "codec"), list(enumerate(["none", "zlib", "snappy", "zstd"])))
def test_seeking_finds_the_rows(tmp_path, seed, codec):
    table = random_table(np.random.default_rng([3, seed]), ROWS, SHARED_LEAVES, columns=8)
    ours = written(tmp_path, table, "--compression", codec, "--batch-rows", 33_333)
    rows = [43_333, 10_000, 30_000, 19_999, 0, 20_001, 33_332, ROWS - 3]
    in_order = probe("rows", ours)
    assert probe("seek", ours, *rows) == [in_order[row + i] for row in rows for i in range(3)]


def test_no_position_is_the_end_of_its_stream(tmp_path):
    """Java cannot seek there."""
    row = np.arange(20_001)
    kinds = {"integer": row, "boolean": row % 3 == 0, "dictionary": (row % 2).astype(str), "real": row / 2}
    table = pa.table({name: pa.array(values, mask=row >= 10_000) for name, values in kinds.items()})
    ours = written(tmp_path, table, "--compression", "none")
    streams = o.first_stripe(ours)
    for column in range(1, 5):
        for entry in o.parse(streams[column, o.ROW_INDEX])[1]:
            positions, at = o.parse(entry)[1][0], 0
            for _ in range(4):  # Three for PRESENT.
                position, at = o.read_varint(positions, at)
            assert position < len(streams[column, o.DATA])
    assert probe("seek", ours, 9_999, 20_000) == probe("rows", ours)[9_999:10_002] + probe("rows", ours)[20_000:]
    assert read(transcode(ours, tmp_path / "back.parquet", "--first-row", 9_999, *TINY_LIMITS)) == table.slice(9_999)


@pytest.fixture(scope="module")
def rising():
    row = np.arange(ROWS)
    gaps = row % 7 == 3
    return pa.table(
        {
            "integer": pa.array(row - 20_000, mask=gaps),
            "real": pa.array(row / 4 + 1, mask=gaps),
            "string": pa.array([f"{i:05}" + "x" * 200 for i in row], mask=gaps),
            "repeats": pa.array([f"{i // 1000:02}" for i in row], mask=gaps),
            "boolean": pa.array(row // 10_000 == 2, mask=gaps),
            "date": pa.array(row.astype(np.int32), pa.date32(), mask=gaps),
            "cents": pa.array([Decimal(int(i) - 20_000).scaleb(-2) for i in row], pa.decimal128(18, 2), mask=gaps),
            "nanos": pa.array(row * 7_000_001 + 10**18, pa.timestamp("ns"), mask=gaps),
            "null": pa.array(row, mask=row == 25_000),
            "bytes": pa.array([b"ab"[: i % 3] for i in row], mask=gaps),
            "lists": pa.array([[1] * (i % 5) for i in row], mask=gaps),
        }
    )


@pytest.fixture(scope="module")
def rising_file(tmp_path_factory, rising):
    return written(tmp_path_factory.mktemp("rising"), rising)


@pytest.mark.parametrize(
    ("column", "kind", "value"),
    [
        ("integer", "integer", 0),
        ("real", "real", 29_999 / 4 + 1),
        ("string", "string", "25000" + "x" * 200),
        ("repeats", "string", "29"),
        ("boolean", "boolean", 1),
        ("date", "date", 29_999),
        ("cents", "cents", 0),
        ("nanos", "nanos", 10**18 + 7_000_001 * 20_000),
        ("null", "null", ""),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_filter_keeps_only_the_third_row_group(rising_file, column, kind, value):
    assert probe("filter", rising_file, column, kind, value) == ["20000"]


def test_statistics_equal_those_of_apache_orcs_writer(tmp_path, rising, rising_file):
    orc.write_table(rising, tmp_path / "theirs.orc", batch_size=1000, row_index_stride=10_000)
    ours, theirs = (
        # The smallest time of a stripe or a row group is written a little early.
        [
            line.removesuffix(".00")
            for line in probe("statistics", path)
            if not re.match(r"(Minimum|LowerBound): 2001", line)
        ]
        for path in (rising_file, tmp_path / "theirs.orc")
    )
    assert ours.count("Group 4") == 13
    assert ours == theirs


def test_a_filter_skips_stripes(tmp_path, rising):
    ours = written(tmp_path, rising.select(["integer"]), "--batch-rows", 15_000)
    assert probe("filter", ours, "integer", "integer", 6000) == ["25000"]
    assert probe("filter", ours, "integer", "integer", ROWS) == []


def test_nans_and_long_strings_hide_no_row(tmp_path):
    long = "é" * 1000
    table = pa.table({"real": [float("nan"), 1.0, -0.0], "string": [long + "a", long + "b", long + "c"]})
    ours = written(tmp_path, table)
    for column, value in [("real", 1), ("real", 0), ("string", long + "a"), ("string", long + "c")]:
        assert probe("filter", ours, column, column, value) == ["0"]
