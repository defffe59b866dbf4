# SPDX-License-Identifier: Apache-2.0
"""Spark shows the same values from a copy as from the file that it saved, and in one format the same types."""

import numpy as np
import pytest
from spark_files import assert_filters_lose_nothing, in_zone, literals, load, save, shown
from transcoding import transcode

ZONES = ["UTC", "America/Los_Angeles", "Asia/Shanghai", "Europe/Amsterdam", "America/Juneau", "PST", "GMT+05:30"]
LEGACY = {f"spark.sql.parquet.{kind}RebaseModeInWrite": "LEGACY" for kind in ("datetime", "int96")}
WRITERS = {
    "orc": (".orc", {}),
    "int96": (".parquet", {}),
    "legacy_int96": (".parquet", LEGACY),
    "legacy_micros": (".parquet", LEGACY | {"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS"}),
    "legacy_millis": (".parquet", LEGACY | {"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MILLIS"}),
}


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("writer", WRITERS)
def test_times_and_dates(spark, tmp_path, writer):
    suffix, settings = WRITERS[writer]
    for key, value in settings.items():
        spark.conf.set(key, value)
    rng, edges = np.random.default_rng(7), ["0001-01-02", "1582-10-03T23:59", "1582-10-16", "1900-01-01", "9999-12-30"]
    spans = np.array(
        [["0001-01-02", "1582-10-01"], ["1582-10-16", "1850"], ["1850", "1910"], ["1910", "2100"]], "M8[us]"
    )
    micros = np.concatenate(
        [*(rng.integers(*span, 100) for span in spans.astype(np.int64)), np.array(edges, "M8[us]").astype(np.int64)]
    )
    texts = ", ".join(f"'{each}'" for each in micros.astype("M8[us]"))
    columns = ("cast(col as timestamp) t", "cast(col as date) d", "array(named_struct('t', cast(col as timestamp))) n")
    source = save(spark.sql(f"select explode(array({texts}))").selectExpr(*columns), tmp_path / f"in{suffix}")
    for out in ("out.parquet", "out.orc"):
        if (suffix, out) == (".parquet", "out.orc"):  # Elsewhere Spark moves ORC's instants before 1900 by minutes.
            spark = in_zone(spark, "UTC")
        assert shown(load(spark, transcode(source, tmp_path / out))) == shown(load(spark, source)), out


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
@pytest.mark.parametrize(
    ("value", "crosses"),
    [
        ("timestamp_ntz'1200-06-01 12:00:00.000001'", True),
        ("timestamp'+290000-12-30 23:00:00'", True),
        ("map('k', array(1.5, null))", True),
        ("interval 14 months", False),
        ("interval 90 seconds", False),
        ("'a' collate utf8_lcase", True),
    ],
)
def test_types(spark, tmp_path, value, crosses, suffix):
    source = save(spark.sql(f"select {value} c"), tmp_path / f"in{suffix}")
    own, copy = load(spark, source), load(spark, transcode(source, tmp_path / f"out{suffix}"))
    assert (copy.schema, shown(copy)) == (own.schema, shown(own))
    if crosses:
        other = ".orc" if suffix == ".parquet" else ".parquet"
        assert shown(load(spark, transcode(source, tmp_path / f"out{other}"))) == shown(own)


def test_a_variant(spark, tmp_path):
    source = save(spark.sql("""select parse_json('{"a": [1, "b"]}') v"""), tmp_path / "in.parquet")
    copy = load(spark, transcode(source, tmp_path / "out.parquet"))
    assert (copy.dtypes, shown(copy)) == ([("v", "variant")], shown(load(spark, source)))


def test_a_selection_has_the_selected_columns(spark, tmp_path):
    source = save(spark.sql("select 1 a, 'x' b, timestamp'2020-06-01 12:00:00' c"), tmp_path / "in.parquet")
    copy = load(spark, transcode(source, tmp_path / "out.parquet", "--columns", "c,a"))
    own = load(spark, source).select("c", "a")
    assert (copy.schema, shown(copy)) == (own.schema, shown(own))


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
def test_filters_on_the_hybrid_calendar(spark, tmp_path, suffix):
    days = "date_add(date'1582-01-01', cast(id * id * id - 20000 as int))"
    frame = spark.range(-40, 40, 4).selectExpr("id as row", f"{days} d", f"cast({days} as timestamp) t")
    copy = load(spark, transcode(save(frame, tmp_path / "in.orc"), tmp_path / f"out{suffix}", "--batch-rows", 1))
    assert_filters_lose_nothing(copy, [f"{name} = {value}" for name in "dt" for value in literals(copy, name)])
