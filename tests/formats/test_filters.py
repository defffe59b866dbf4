# SPDX-License-Identifier: Apache-2.0
"""No bound makes a reader skip a row that matches. owners/ asks the same of Spark and Polars."""

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from edge_values import COMPARISONS, DAY, EDGES, GROUP, write_edges
from orc import orc_bytes as o
from orc.apache_orc import probe
from transcoding import transcode

STRINGS, TIMESTAMPS = 4, 9  # Members of ORC's ColumnStatistics.


def in_groups(tmp_path, name, suffix):
    table = write_edges(tmp_path / "in.parquet", name)
    return table, transcode(tmp_path / "in.parquet", tmp_path / f"out{suffix}", "--batch-rows", GROUP)


@pytest.mark.parametrize("name", EDGES)
def test_parquet_in_duckdb_and_pyarrow(tmp_path, name):
    table, out = in_groups(tmp_path, name, ".parquet")
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    db.execute(f"create table whole as from '{tmp_path / 'in.parquet'}'")
    for kind, text in db.sql("select distinct typeof(c), c::text from whole where c is not null").fetchall():
        for sign in COMPARISONS:
            test = f"c {sign} '{text}'::{kind}"
            wanted = [(row,) for row, matches in db.sql(f"select row, {test} from whole").fetchall() if matches]
            assert db.sql(f"select row from '{out}' where {test} order by row").fetchall() == wanted, test
    for value in [] if name == "float16" else EDGES[name]:  # pyarrow compares no halves.
        for test in (compare(pc.field("c"), value) for compare in COMPARISONS.values()):
            assert pq.read_table(out, filters=test)["row"] == table.filter(test)["row"], test


def probe_values(array):
    """The probe's name for a type, and Python values in the same order as the column's."""
    if pa.types.is_timestamp(array.type):
        nanos = {"ms": 10**6, "us": 1000, "ns": 1}[array.type.unit]
        return "nanos", [tick and tick * nanos for tick in array.cast("int64").to_pylist()]
    if pa.types.is_date(array.type):
        return "date", array.cast("int32").to_pylist()
    if pa.types.is_decimal(array.type):
        return "cents", [each if each is None else int(f"{each:f}".replace(".", "")) for each in array.to_pylist()]
    if pa.types.is_floating(array.type):
        return "real", array.cast("float64").to_pylist()
    if pa.types.is_string(array.type):
        return "string", array.to_pylist()
    return "boolean" if array.type == pa.bool_() else "integer", array.cast("int64").to_pylist()


@pytest.mark.parametrize("name", [name for name in EDGES if name not in ("binary", "fixed", "uint64")])
def test_orc_in_the_cpp_reader(tmp_path, name):
    table, out = in_groups(tmp_path, name, ".orc")
    (kind, edges), (_, values) = probe_values(EDGES[name]), probe_values(table["c"])
    lines = iter(probe("compare", out, "c", kind, *edges))
    skipped = 0
    for edge in edges:
        for sign, compare in COMPARISONS.items():
            kept = {int(row) // GROUP for row in next(lines).split()}
            wanted = {row // GROUP for row, value in enumerate(values) if value is not None and compare(value, edge)}
            assert wanted <= kept, f"{sign} {edge!r:.30}"
            skipped += len(values) // GROUP - len(kept)
    assert skipped > 0


def orc_statistics(tmp_path, values):
    """Of the only row group, as a parsed message."""
    pq.write_table(pa.table({"c": values}), tmp_path / "in.parquet")
    out = transcode(tmp_path / "in.parquet", tmp_path / "out.orc", "--compression", "none")
    return o.parse(o.parse(o.parse(o.first_stripe(out)[1, o.ROW_INDEX])[1][0])[2][0])


@pytest.mark.parametrize("bound", [b"z" * 1025, b"A" * 1025, "\ue000".encode(), "😀".encode(), b"\xc3"], ids=len)
def test_orc_has_no_string_bounds_that_java_would_misread(tmp_path, bound):
    assert STRINGS not in orc_statistics(tmp_path, pa.array([b"a", bound]).view(pa.string()))
    assert o.parse(orc_statistics(tmp_path, ["a", "é" * 512])[STRINGS][0]).keys() == {1, 2, 3}


def test_orc_counts_a_null_struct_as_a_null_of_its_fields(tmp_path):
    pq.write_table(pa.table({"s": [{"a": 1}, None]}), tmp_path / "in.parquet")
    assert probe("filter", transcode(tmp_path / "in.parquet", tmp_path / "out.orc"), "a", "null", "") == ["0"]


def test_an_orc_minimum_is_before_the_millisecond_that_spark_cuts_its_filter_to(tmp_path):
    bounds = o.parse(orc_statistics(tmp_path, pa.array([5001], pa.timestamp("us")))[TIMESTAMPS][0])
    assert bounds == {3: [2 * 4], 5: [1], 4: [2 * 5], 6: [1001]}  # Milliseconds in zigzag, and nanoseconds plus one.


def test_orc_has_no_time_bounds_that_java_would_misread(tmp_path):
    assert TIMESTAMPS in orc_statistics(tmp_path, pa.array([-141_425 * DAY], pa.timestamp("us")))
    assert TIMESTAMPS not in orc_statistics(tmp_path, pa.array([-141_438 * DAY], pa.timestamp("us")))
    assert TIMESTAMPS not in orc_statistics(tmp_path, pa.array([0], pa.timestamp("us", "UTC")))
