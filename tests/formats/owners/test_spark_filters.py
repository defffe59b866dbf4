# SPDX-License-Identifier: Apache-2.0
"""Spark finds every matching row of a copy, whatever it skips or seeks past."""

import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from edge_values import COMPARISONS, EDGES, GROUP, write_edges
from random_tables import SHARED_LEAVES, random_table
from spark_files import assert_filters_lose_nothing, literals, load, save, shown
from transcoding import transcode

pytestmark = pytest.mark.parametrize("suffix", [".orc", ".parquet"])
NOT_IN_SPARKS_PARQUET = ("float16", "time", "nanos")
TIMES = ("date", "clock", "instant")


@pytest.mark.parametrize(
    ("name", "zone"),
    [(name, "UTC") for name in EDGES] + [(name, zone) for name in TIMES for zone in ("Asia/Tokyo", "America/New_York")],
)
def test_edge_values(spark, tmp_path, name, zone, suffix):
    write_edges(source := tmp_path / "in.parquet", name)
    if name in NOT_IN_SPARKS_PARQUET:
        source = transcode(source, tmp_path / "in.orc")
    if (name, suffix) == ("nanos", ".parquet"):
        pytest.skip("Spark opens no Parquet file with nanoseconds")
    copy = load(spark, transcode(source, tmp_path / f"out{suffix}", "--batch-rows", GROUP))
    if zone == "UTC":  # Java's ORC reader takes a batch of zeros to have one sign.
        values = "c + 0 as c" if name.startswith("float") else "c"
        assert shown(copy.selectExpr(values)) == shown(load(spark, source).selectExpr(values))
    tests = [f"c {sign} {value}" for value in literals(copy, "c") for sign in COMPARISONS]
    assert_filters_lose_nothing(copy, [*tests, "c is null", "c is not null"])


@pytest.mark.parametrize("codec", ["none", "zstd"])
@pytest.mark.parametrize("last", [0, 9_999, 10_000])
def test_seeking_to_row_groups_without_values(spark, tmp_path, suffix, codec, last):
    row = np.arange(30_001)
    picks = pa.array(row % 2, mask=row >= last)
    columns = {name: EDGES[name][-2:].take(picks) for name in EDGES if name not in (*NOT_IN_SPARKS_PARQUET, "binary")}
    columns |= {"unique": pa.array([str(i) if i < last else "" for i in row]), "list": pa.array([[1], [2]]).take(picks)}
    pq.write_table(pa.table({"row": row} | columns), source := tmp_path / "in.parquet")
    copy = transcode(source, tmp_path / f"out{suffix}", "--compression", codec)
    for test in ("row = 10000", "row = 30000", "row in (5, 20000)"):
        assert shown(load(spark, copy).where(test)) == shown(load(spark, source).where(test))


def leaves(kind, path):
    """The fields that a filter can be pushed to."""
    if pa.types.is_struct(kind):
        return [leaf for field in kind for leaf in leaves(field.type, f"{path}.{field.name}")]
    return [] if pa.types.is_nested(kind) else [path]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_TABLES", "6"))))
def test_random_tables(spark, tmp_path, suffix, seed):
    """Spark saves the table in one format, and reads the copy in each."""
    spark.conf.set("spark.sql.codegen.wholeStage", True)  # Without it, the reader of ORC sorts the keys of a map.
    rng = np.random.default_rng([6, seed])
    kinds = [kind for kind in SHARED_LEAVES if not pa.types.is_temporal(kind)]  # Theirs go back before the year 1.
    table = random_table(rng, 21_000, kinds, columns=6).append_column("row", pa.array(range(21_000)))
    pq.write_table(table, tmp_path / "table.parquet")
    frame = load(spark, tmp_path / "table.parquet")
    times = ("timestamp_micros(row * 1000003 * 40000) as t", "date_from_unix_date(int(row % 9000 * 60 - 700000)) as d")
    source = save(frame.selectExpr("*", *times), tmp_path / f"in{suffix}")
    wanted = shown(load(spark, source))
    for out in ("out.orc", "out.parquet"):
        flags = ("--batch-rows", rng.choice([777, 20_001]), "--compression", rng.choice(["none", "snappy", "zstd"]))
        copy = load(spark, transcode(source, tmp_path / out, *flags))
        assert shown(copy) == wanted
        assert shown(copy.where("row >= 20000")) == wanted[20_000:]
        sample, tests = copy.where(f"row in {tuple(rng.integers(0, 21_000, 2).tolist())}"), []
        for leaf in ["t", "d", *(leaf for field in table.schema for leaf in leaves(field.type, field.name))]:
            tests += [
                f"{leaf} is null",
                *(f"{leaf} {rng.choice(list(COMPARISONS))} {x}" for x in literals(sample, leaf)),
            ]
        assert_filters_lose_nothing(copy, tests)
