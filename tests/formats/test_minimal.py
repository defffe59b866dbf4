# SPDX-License-Identifier: Apache-2.0
"""The two programs of examples/minimal, between pyarrow's Parquet writer and Apache ORC's reader."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from orc.orc_bytes import DATA, FLOAT, PRESENT, column, orc_file
from pyarrow.orc import read_table
from random_tables import nulls

SIZES = [1, 31, 32, 33, 512, 1025, 20_000]


def run(program, *arguments):
    hidden = {"CUDA_VISIBLE_DEVICES": ""} if os.environ["TRANSCODE_ON"] == "host" else {}
    words = [Path(os.environ["TRANSCODE"]).with_name(program), *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | hidden, check=False)


@pytest.mark.parametrize("rows", SIZES)
def test_parquet_page(tmp_path, rows):
    for seed in range(8):
        rng = np.random.default_rng([rows, seed])
        values = pa.array(rng.integers(-(2**31), 2**31, rows, np.int32), mask=nulls(rng, rows))
        pq.write_table(pa.table({"n": values}), tmp_path / "in", compression="none", use_dictionary=False)
        done = run("parquet_page", tmp_path / "in")
        assert done.stdout.split() == ["null" if n is None else str(n) for n in values.to_pylist()], done.stderr


def test_parquet_page_refuses_what_it_cannot_read(tmp_path):
    table = pa.table({"n": pa.array([1, None] * 500, pa.int32())})
    plain = {"compression": "none", "use_dictionary": False}
    for options in ({"use_dictionary": True}, {"compression": "snappy"}, {"data_page_version": "2.0"}):
        pq.write_table(table, tmp_path / "in", **plain | options)
        assert run("parquet_page", tmp_path / "in").returncode == 1
    for other in (
        table.cast(pa.schema({"n": pa.int64()})),
        pa.table({"n": pa.array([[1], [2, 3]], pa.list_(pa.int32()))}),
    ):
        pq.write_table(other, tmp_path / "in", **plain)
        assert run("parquet_page", tmp_path / "in").returncode == 1
    pq.write_table(table, tmp_path / "in", **plain)
    whole = (tmp_path / "in").read_bytes()
    for size in (0, 9, 60, 2000):
        (tmp_path / "in").write_bytes(whole[:size])
        assert run("parquet_page", tmp_path / "in").returncode == 1


@pytest.mark.parametrize("rows", SIZES)
def test_orc_streams(tmp_path, rows):
    for seed in range(8):
        rng = np.random.default_rng([rows, seed])
        begin = int(rng.integers(100)) if seed else -rows % 32  # The first slice ends with its last word.
        values, absent = rng.random(begin + rows, np.float32), nulls(rng, begin + rows)
        validity = np.packbits(~absent, bitorder="little").tobytes()
        (tmp_path / "validity").write_bytes(validity + b"\xff" * (-len(validity) % 4))
        values.tofile(tmp_path / "values")
        done = run("orc_streams", tmp_path / "validity", tmp_path / "values", begin, begin + rows)
        present, data = (line.split(":")[1] for line in done.stdout.splitlines())
        (tmp_path / "out").write_bytes(orc_file(rows, column(FLOAT, {PRESENT: present, DATA: data})))
        assert read_table(tmp_path / "out")[0].chunk(0).equals(pa.array(values, mask=absent)[begin:])
    assert run("orc_streams", tmp_path / "validity", tmp_path / "values", 0, begin + rows + 1).returncode == 1
