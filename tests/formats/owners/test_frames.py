# SPDX-License-Identifier: Apache-2.0
"""pandas, GeoPandas, Polars and pyorc read the same from a copy as from the file that they saved."""

import geopandas
import pandas as pd
import polars as pl
import pyorc
import pytest
from edge_values import COMPARISONS, EDGES, GROUP, write_edges
from transcoding import transcode

GRADES = ["low", "unused", "high"]


def test_pandas(tmp_path):
    columns = {
        "zone": pd.to_datetime(["2020-01-01 00:30", None, None]).tz_localize("Asia/Tokyo"),
        "duration": pd.to_timedelta(["90s", None, "1ns"]),
        "nullable": pd.array([2**53 + 1, None, 0], "Int64"),
        "grade": pd.Categorical(["high", "low", None], GRADES, ordered=True),
        "period": pd.period_range("2020-01", periods=3, freq="M"),
    }
    pd.DataFrame(columns, pd.Index(list("abc"), name="key")).to_parquet(source := tmp_path / "in.parquet")
    own = pd.read_parquet(source)
    pd.testing.assert_frame_equal(pd.read_parquet(transcode(source, tmp_path / "out.parquet", "--batch-rows", 2)), own)
    pd.testing.assert_frame_equal(
        pd.read_parquet(transcode(source, tmp_path / "out.parquet", "--first-row", 1)), own[1:]
    )


def test_geopandas(tmp_path):
    shapes = geopandas.GeoSeries.from_wkt(["POINT (1 2)", "LINESTRING (0 0, 3 4)"], crs="EPSG:3857")
    own = geopandas.GeoDataFrame({"name": ["a", "b"]}, geometry=shapes)
    own.to_parquet(source := tmp_path / "in.parquet")
    for start in (source, transcode(source, tmp_path / "between.orc")):
        for names in (["name", "geometry"], ["geometry"]):
            copy = geopandas.read_parquet(transcode(start, tmp_path / "out.parquet", "--columns", ",".join(names)))
            assert (copy.crs, copy.to_wkt().to_dict()) == (own.crs, own[names].to_wkt().to_dict())


@pytest.mark.parametrize(
    "column",
    [
        pl.Series(["high", "low", None], dtype=pl.Enum(GRADES)),
        pl.Series([None] * 3, dtype=pl.Enum(GRADES)),
        pl.Series([["high"], [], None], dtype=pl.List(pl.Enum(GRADES))),
        pl.Series([f"{i:020}" for i in range(100_000)], dtype=pl.Categorical),
        pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int8, 2)),
        pl.Series([1, -5, 2**100], dtype=pl.Int128),
        pl.Series([1, None, 3], dtype=pl.Duration("ms")),
        pl.Series([None] * 3),
    ],
    ids=lambda column: str(column.dtype),
)
def test_polars(tmp_path, column):
    pl.DataFrame({"c": column}).write_parquet(source := tmp_path / "in.parquet")
    copy = pl.read_parquet(transcode(source, tmp_path / "out.parquet", "--batch-rows", len(column) - 1))
    assert copy["c"].equals(column, check_dtypes=True)


# Polars filters times in microseconds wrongly in any file, with bounds or without.
@pytest.mark.parametrize("name", [name for name in EDGES if name != "time"])
def test_polars_filters(tmp_path, name):
    write_edges(source := tmp_path / "in.parquet", name)
    whole = pl.read_parquet(source)
    copy = pl.scan_parquet(transcode(source, tmp_path / "out.parquet", "--batch-rows", GROUP))
    for value in whole["c"].drop_nulls().unique():
        for compare in COMPARISONS.values():
            test = compare(pl.col("c"), pl.lit(value, whole["c"].dtype))
            assert copy.filter(test).collect()["row"].equals(whole.filter(test)["row"]), test


def test_pyorc(tmp_path):
    def seen(path):
        with path.open("rb") as file:
            reader = pyorc.Reader(file)
            return str(reader.schema), reader.schema["v"].attributes, reader.user_metadata, reader.read()

    text = pyorc.VarChar(5)
    text.set_attributes({"iceberg.id": "1", "mask": "redact"})
    kind = pyorc.Struct(v=text, c=pyorc.Array(pyorc.Char(3)))
    with (source := tmp_path / "in.orc").open("wb") as file, pyorc.Writer(file, kind) as writer:
        writer.set_user_metadata(owner=b"\xff")
        writer.write(("a", ["b"]))
    assert seen(transcode(source, tmp_path / "out.orc")) == seen(source)
