# SPDX-License-Identifier: Apache-2.0
"""Units, calendars and zones. The right values are those that Spark shows, which owners/ checks against Spark itself."""

import resource
import struct
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from orc import orc_bytes as o
from orc.apache_orc import probe
from parquet import hand_made as h
from pyarrow import orc
from transcoding import left_out, read, refusal, transcode

VERSION, ZONE = "org.apache.spark.version", "org.apache.spark.timeZone"
OLD_DATES, OLD_INT96 = "org.apache.spark.legacyDateTime", "org.apache.spark.legacyINT96"
WRITER, CALENDAR, HYBRID, PROLEPTIC = 9, 11, 1, 2
# What a day number reads as on the proleptic calendar, and on the hybrid one.
HYBRID_DAYS = {
    "-0001-02-27": "-0001-03-01",
    "0000-12-30": "0001-01-01",
    "0250-06-01": "0250-06-01",
    "1200-01-08": "1200-01-01",
    "1500-03-09": "1500-02-28",
    "1500-03-10": "1500-03-01",  # 29 February.
    "1500-03-11": "1500-03-01",
    "1582-10-14": "1582-10-04",
    "1582-10-15": "1582-10-15",
}


def ticks(texts, unit):
    return np.array(list(texts), f"datetime64[{unit}]").astype(np.int64).tolist()


def numbers(path):
    """The first column, in days or microseconds. pyarrow would wrap ORC's old timestamps, so they go through Parquet."""
    if path.suffix == ".orc":
        path = transcode(path, path.with_name("back.parquet"))
    column = pq.read_table(path, coerce_int96_timestamp_unit="us")[0]
    return column.cast("int32" if column.type == pa.date32() else "int64").to_pylist()


def stored_as(path):
    column = pq.read_metadata(path).schema.column(0)
    return "INT96" if column.physical_type == "INT96" else read(path)[0].type.unit


def orc_of(tmp_path, kind, values, nanos=0, **options):
    """One column of days, or of seconds since 1970 for a writer in UTC."""
    streams = {o.DATA: o.literals(values)}
    if kind != o.DATE:
        since_2015 = [value - 1_420_070_400 for value in values]
        streams = {o.DATA: o.literals(since_2015), o.SECONDARY: o.literals([nanos * 8] * len(values), signed=False)}
    (tmp_path / "in.orc").write_bytes(o.orc_file(len(values), o.column(kind, streams, o.DIRECT), **options))
    return tmp_path / "in.orc"


def parquet_of(tmp_path, values, metadata, int96=False):
    pq.write_table(
        pa.table({"c": values}, metadata=metadata), tmp_path / "in.parquet", flavor="spark" if int96 else None
    )
    return tmp_path / "in.parquet"


@pytest.mark.parametrize("unit", ["ms", "us", "ns", "INT96"])
def test_a_parquet_file_keeps_its_unit(tmp_path, unit):
    source = parquet_of(tmp_path, pa.array([0, 10**9], pa.timestamp(unit.replace("INT96", "us"))), {}, unit == "INT96")
    out = transcode(source, tmp_path / "out.parquet")
    assert (stored_as(out), read(out)) == (unit, read(source))


@pytest.mark.parametrize(("last", "unit"), [(2000, "us"), (2001, "ns")])
@pytest.mark.parametrize("flags", [(), ("--batch-rows", 2)])
def test_the_unit_for_orc_suits_its_last_row(tmp_path, last, unit, flags):
    times = pa.array([-1000, None, 1000, 0, last], pa.timestamp("ns"))
    table = pa.table({"t": times, "nested": pa.ListArray.from_arrays(range(6), times[::-1])})
    orc.write_table(table, tmp_path / "in.orc")
    got = read(transcode(tmp_path / "in.orc", tmp_path / "out.parquet", *flags))
    assert got.schema.types == [pa.timestamp(unit), pa.list_(pa.timestamp(unit))]
    assert got.cast(table.schema) == table


def test_nanoseconds_past_2262_need_int96(tmp_path):
    (late,), out = ticks(["9999-12-31"], "s"), tmp_path / "out.parquet"
    assert stored_as(transcode(orc_of(tmp_path, o.TIMESTAMP, [late], 1000), out)) == "us"
    source = orc_of(tmp_path, o.TIMESTAMP, [late], 1001, footer={5: {1: VERSION.encode(), 2: b"4.0.0"}})
    assert left_out(source, out, "--compression", "none") == {VERSION}
    assert stored_as(out) == "INT96"
    assert struct.pack("<qi", 1001, 5_373_484) in out.read_bytes()
    assert "'c1': no Parquet timestamp" in refusal(orc_of(tmp_path, o.INSTANT, [late], 1001), out)


@pytest.mark.parametrize(("keys", "zone"), [({}, None), ({VERSION: "4.0.0"}, "UTC")])
def test_int96_is_an_instant_only_with_sparks_keys(tmp_path, keys, zone):
    source = parquet_of(tmp_path, pa.array([5], pa.timestamp("us")), keys, int96=True)
    out = transcode(source, tmp_path / "out.orc")
    assert read(out)[0] == pa.chunked_array([[5000]], pa.timestamp("ns", zone))
    assert (b"spark.sql.catalyst.type" in (read(out).schema[0].metadata or {})) == bool(zone)


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
def test_int96_that_wrapped_in_spark(tmp_path, suffix):
    micros = [*ticks(["290000-12-30T23:00", "-290000-01-01"], "us"), 2**63 - 1, -(2**63)]
    wrapped = [(each + 2_440_588 * 86_400 * 10**6 + 2**63) % 2**64 - 2**63 for each in micros]
    parts = [divmod(-each, 86_400 * 10**6) for each in wrapped]
    page = h.page(4, b"".join(struct.pack("<qi", -rest * 1000, -day) for day, rest in parts))
    (tmp_path / "in.parquet").write_bytes(h.file([h.leaf("c", h.INT96)], 4, [page]))
    out = transcode(tmp_path / "in.parquet", tmp_path / f"out{suffix}")
    assert numbers(out if suffix == ".orc" else transcode(out, tmp_path / "out.orc")) == micros


@pytest.mark.parametrize(
    ("footer", "is_hybrid"),
    [({}, True), ({CALENDAR: PROLEPTIC}, False), ({WRITER: 1}, False), ({WRITER: 1, CALENDAR: HYBRID}, True)],
)
@pytest.mark.parametrize(("kind", "unit"), [(o.DATE, "D"), (o.TIMESTAMP, "s"), (o.INSTANT, "s")])
def test_orcs_calendar_is_kept_in_orc_and_rebased_for_parquet(tmp_path, footer, is_hybrid, kind, unit):
    source = orc_of(tmp_path, kind, ticks(HYBRID_DAYS, unit), footer=footer)
    copy = transcode(source, tmp_path / "out.orc", "--compression", "none")
    assert o.footer_of(copy)[CALENDAR] == [HYBRID if is_hybrid else PROLEPTIC]
    assert probe("rows", copy) == probe("rows", source)
    assert numbers(copy) == ticks(HYBRID_DAYS.values() if is_hybrid else HYBRID_DAYS, unit.replace("s", "us"))


@pytest.mark.parametrize(
    ("keys", "untrue"),
    [({VERSION: "4.0.0", OLD_DATES: ""}, {OLD_DATES}), ({VERSION: "2.4.8"}, {VERSION}), ({VERSION: "10.0.0"}, set())],
)
def test_sparks_calendar_is_kept_in_parquet_and_rebased_for_orc(tmp_path, keys, untrue):
    stored = [*ticks(HYBRID_DAYS, "D"), None]
    source = parquet_of(tmp_path, pa.array(stored, pa.date32()), keys)
    assert read(transcode(source, tmp_path / "out.parquet")).equals(read(source), check_metadata=True)
    assert left_out(source, tmp_path / "out.orc") == untrue
    assert numbers(tmp_path / "out.orc") == ([*ticks(HYBRID_DAYS.values(), "D"), None] if untrue else stored)


@pytest.mark.parametrize(("key", "int96"), [(OLD_DATES, False), (OLD_INT96, True)])
def test_sparks_old_instants_keep_their_wall_clock(tmp_path, key, int96):
    """Until 1883 Los Angeles was 7:52:58 behind Greenwich, where Java's TimeZone says 8 hours."""
    stored = ticks(["1200-01-08T08:00", "1850-01-01T08:00", "1890-01-01T08:00", "2020-06-01T07:00"], "us")
    meant = ticks(["1200-01-01T07:52:58", "1850-01-01T07:52:58", "1890-01-01T08:00", "2020-06-01T07:00"], "us")
    keys = {VERSION: "4.0.0", ZONE: "America/Los_Angeles", key: ""}
    for zone in ["UTC"] if int96 else ["UTC", None]:
        source = parquet_of(tmp_path, pa.array(stored, pa.timestamp("us", zone)), keys, int96)
        assert numbers(transcode(source, tmp_path / "out.orc")) == (meant if zone else stored)


@pytest.mark.parametrize(
    ("writer", "zone", "clocks"),
    [
        (0, "Asia/Shanghai", ["1899-12-31T00:00", "1900-06-01T00:05:43", "2020-06-01T00:00"]),
        (1, "Asia/Shanghai", ["1899-12-31T00:05:43", "1900-06-01T00:05:43", "2020-06-01T00:00"]),
        (0, "Europe/Amsterdam", ["1899-12-31T00:00", "1900-05-31T23:00", "2020-06-01T01:00"]),
        (0, "PST", ["1899-12-31T00:00", "1900-06-01T00:00", "2020-06-01T01:00"]),
        (0, "GMT+05:30", ["1899-12-31T00:00", "1900-06-01T00:00", "2020-06-01T00:00"]),
    ],
)
def test_zones_are_those_of_the_writer(tmp_path, writer, zone, clocks):
    stored = ticks(["1899-12-31", "1900-06-01", "2020-06-01"], "s")
    source = orc_of(tmp_path, o.TIMESTAMP, stored, zone=zone.encode(), footer={WRITER: writer})
    assert numbers(source) == ticks(clocks, "us")


@pytest.mark.parametrize(
    ("attribute", "kind"),
    [
        ({1: b"spark.sql.catalyst.type", 2: b"timestamp_ntz"}, "timestamp[us]"),
        ({1: b"iceberg.long-type", 2: b"TIME"}, "time64[us]"),
    ],
)
def test_an_attribute_makes_times_of_integers(tmp_path, attribute, kind):
    column = o.column(o.LONG, {o.DATA: o.literals([7])}, o.DIRECT, described={7: attribute})
    (tmp_path / "in.orc").write_bytes(o.orc_file(1, column))
    assert left_out(tmp_path / "in.orc", tmp_path / "out.parquet") == set()
    assert read(tmp_path / "out.parquet")[0] == pa.chunked_array([[7]], kind)
    assert read(transcode(tmp_path / "in.orc", tmp_path / "out.orc")).equals(read(tmp_path / "in.orc"), True)


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
@pytest.mark.parametrize("names", [["t", "t"], [f"t{i}" for i in range(4000)]], ids=["twins", "wide"])
def test_many_columns_of_times_in_two_row_groups(tmp_path, names, suffix):
    columns = [pa.array([1000, 2000 + i % 2], pa.timestamp("ns")) for i in range(len(names))]
    table, source = pa.table(columns, names), tmp_path / f"in{suffix}"
    orc.write_table(table, source) if suffix == ".orc" else pq.write_table(table, source, flavor="spark")
    limit_time = partial(resource.setrlimit, resource.RLIMIT_CPU, (60, 60))
    out = transcode(source, tmp_path / "out.parquet", "--batch-rows", 1, preexec_fn=limit_time)
    assert [column.combine_chunks().cast(columns[0].type) for column in read(out).columns] == columns
