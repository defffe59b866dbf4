# SPDX-License-Identifier: Apache-2.0
"""The ORC reader on streams built by hand, on other writers' time zones, and on damaged files."""

import resource
import zlib
from decimal import Decimal
from functools import partial

import numpy as np
import orc_bytes as o
import pyarrow as pa
import pytest
from apache_orc import probe
from orc_bytes import DATA, DICTIONARY_DATA, LENGTH, PRESENT, SECONDARY, column, orc_file
from pyarrow import orc
from random_tables import SHARED_LEAVES, leaf, random_table
from transcoding import TINY_LIMITS, assert_same, read, refusal, transcode

PATCHED = "8e132b2107d01e00147028323c46505a646e78828c96a0aab4befce8"


def saved(tmp_path, data):
    (tmp_path / "in.orc").write_bytes(data)
    return tmp_path / "in.orc"


def decoded(tmp_path, data):
    """Our reading of the only column, which must also be that of Apache ORC's reader."""
    source = saved(tmp_path, data)
    table = read(transcode(source, tmp_path / "out.parquet"))
    assert_same(table, read(source))
    return table[0].to_pylist()


@pytest.mark.parametrize(
    ("encoding", "text", "values"),
    [
        (o.DIRECT, "610007", [7] * 100),
        (o.DIRECT, "61ff64", list(range(100, 0, -1))),
        (o.DIRECT, "fb020306070b", [2, 3, 6, 7, 11]),
        (o.DIRECT_V2, "0a2710", [10_000] * 5),
        (o.DIRECT_V2, "5e035ca1ab1edeadbeef", [23713, 43806, 57005, 48879]),
        (o.DIRECT_V2, PATCHED, [2030, 2000, 2020, 1_000_000, *range(2040, 2200, 10)]),
        (o.DIRECT_V2, "c609020222424246", [2, 3, 5, 7, 11, 13, 17, 19, 23, 29]),
    ],
)
def test_the_runs_of_the_specification(tmp_path, encoding, text, values):
    strings = column(o.STRING, {LENGTH: text, DATA: "61" * sum(values)}, encoding)
    assert list(map(len, decoded(tmp_path, orc_file(len(values), strings)))) == values


def test_a_child_is_expanded_under_its_parents_nulls(tmp_path):
    parent = column(o.STRUCT, {PRESENT: "ffb0"}, children=[2])
    child = column(o.INT, {PRESENT: "ffa0", DATA: "fe0e12"}, o.DIRECT)
    assert decoded(tmp_path, orc_file(4, parent, child)) == [{"c2": 7}, None, {"c2": None}, {"c2": 9}]


def test_each_decimal_has_its_own_scale(tmp_path):
    decimals = column(o.DECIMAL, {DATA: "0a0ac801", SECONDARY: "fd000406"}, o.DIRECT, scale=2)
    assert decoded(tmp_path, orc_file(3, decimals)) == [Decimal("5.00"), Decimal("0.05"), Decimal("0.10")]


def test_a_decimal_of_version_11_has_ten_places_and_loses_none(tmp_path):
    def stored(places):
        streams = {DATA: o.varint(2 * 123_456_786_547_456).hex(), SECONDARY: o.literals([places])}
        return saved(tmp_path, orc_file(1, column(o.DECIMAL, streams, o.DIRECT), postscript={4: bytes([0, 11])}))

    got = read(transcode(stored(7), tmp_path / "out.parquet"))[0]
    assert (got.type, got.to_pylist()) == (pa.decimal128(38, 10), [Decimal("12345678.6547456")])
    assert "a decimal does not fit" in refusal(stored(11), tmp_path / "out.parquet")


@pytest.mark.parametrize("encoding", [2**64 - 1, o.DICTIONARY])
def test_the_encoding_of_a_type_without_runs_is_ignored(tmp_path, encoding):
    parent, child = column(o.STRUCT, children=[2]), column(o.BYTE, {DATA: "ff07"})
    parent[1][1] = child[1][1] = encoding
    source = saved(tmp_path, orc_file(1, parent, child))
    assert read(transcode(source, tmp_path / "out.parquet"))[0].to_pylist() == [{"c2": 7}]


def test_brotli(tmp_path):
    def block(plain):
        packed = pa.compress(plain, "brotli", asbytes=True)
        return (len(packed) * 2).to_bytes(3, "little") + packed

    text = column(o.STRING, {LENGTH: o.literals([200_000], signed=False), DATA: "61" * 200_000}, o.DIRECT)
    source = saved(tmp_path, orc_file(1, text, postscript={2: 6}, pack=block))
    assert read(transcode(source, tmp_path / "out.parquet"))[0].to_pylist() == ["a" * 200_000]


@pytest.mark.parametrize("zone", ["US/Pacific", "Asia/Kolkata", "Australia/Lord_Howe", "Europe/Dublin", "Etc/GMT+5"])
def test_timestamps_are_read_on_the_writers_clock(tmp_path, zone):
    hours_of_2021 = range(1_615_600_000, 1_636_400_000, 3 * 3600)
    others = np.random.default_rng(0).integers(-2_000_000_000, 9_000_000_000, 500)
    probe("write", tmp_path / "in.orc", zone, *hours_of_2021, *others)
    decoded(tmp_path, (tmp_path / "in.orc").read_bytes())


def test_a_zone_that_the_system_lacks_comes_from_the_builds_packages(tmp_path, monkeypatch):
    probe("write", tmp_path / "in.orc", "US/Pacific", 1_615_600_000, 1_625_600_000)
    wanted = read(tmp_path / "in.orc")
    monkeypatch.setenv("TZDIR", str(tmp_path))
    assert_same(read(transcode(tmp_path / "in.orc", tmp_path / "out.parquet")), wanted)


@pytest.mark.parametrize("stride", [1000, 10_000, 1 << 30])
@pytest.mark.parametrize("limits", [(), TINY_LIMITS])
def test_runs_that_cross_row_groups(tmp_path, stride, limits):
    row = np.arange(23_938)
    table = pa.table(
        {
            "one_null": pa.array(row % 3 == 0, mask=row == 77),
            "flips": row // 130 % 2 == 0,
            "late": pa.array(row, mask=row < 23_838),
            "bytes": (row // 131).astype(np.int8),
            "constant": np.full(len(row), 5),
        }
    )
    orc.write_table(table, tmp_path / "in.orc", row_index_stride=stride, compression="zlib")
    assert_same(read(transcode(tmp_path / "in.orc", tmp_path / "out.parquet", *limits)), table)


@pytest.mark.parametrize(
    ("stride", "version", "codec", "limits"),
    [
        (1 << 30, "0.12", "uncompressed", ()),
        (1 << 30, "0.11", "zlib", TINY_LIMITS),
        (20_003, "0.12", "zstd", TINY_LIMITS),
    ],
)
def test_long_row_groups_are_read_in_slices(tmp_path, stride, version, codec, limits):
    rng, rows = np.random.default_rng([4, stride]), 43_210
    table = random_table(rng, rows, SHARED_LEAVES, columns=4)
    for kind in SHARED_LEAVES:
        values = leaf(rng, kind, rows)
        table = table.append_column(str(kind), values.take(pa.array(np.arange(rows), mask=rng.random(rows) < 0.1)))
    options = {"file_version": version, "compression": codec, "dictionary_key_size_threshold": 0.5}
    orc.write_table(table, tmp_path / "in.orc", row_index_stride=stride, **options)
    out = transcode(tmp_path / "in.orc", tmp_path / "out.orc", "--first-row", 11_111, "--rows", 31_000, *limits)
    assert_same(read(out), table.slice(11_111, 31_000))


def test_a_damaged_row_index_is_passed_over(tmp_path):
    table = pa.table({"n": np.random.default_rng(0).integers(0, 1000, 5000)})
    orc.write_table(table, tmp_path / "in.orc", row_index_stride=1000)
    index = o.first_stripe(tmp_path / "in.orc")[1, o.ROW_INDEX]
    source = saved(tmp_path, (tmp_path / "in.orc").read_bytes().replace(index, b"\xff" * len(index)))
    assert_same(read(transcode(source, tmp_path / "out.orc", "--first-row", 3500)), table.slice(3500))


def test_many_small_stripes(tmp_path):
    table = random_table(np.random.default_rng(5), 3000, SHARED_LEAVES)
    orc.write_table(table, tmp_path / "in.orc", stripe_size=1, batch_size=10)
    assert orc.ORCFile(tmp_path / "in.orc").nstripes > 250
    for limit in ("5KB", "1GB"):
        out = transcode(tmp_path / "in.orc", tmp_path / "out.orc", "--first-row", 15, "--input-limit", limit)
        assert_same(read(out), table.slice(15))


def nested(depth):
    return orc_file(0, *(column(o.LIST, children=[i + 2]) for i in range(depth)), column(o.INT))


def deflated_footer(pair, size):
    block = zlib.compress(bytes.fromhex(pair) * (1 << 21), wbits=-15)
    footer = ((len(block) * 2).to_bytes(3, "little") + block) * (size >> 22)
    last = o.message({1: len(footer), 2: 1, 3: 1 << 22, 8000: b"ORC"})
    return b"ORC" + footer + last + bytes([len(last)])


SEVEN = column(o.INT, {DATA: "000e"})
HUGE = 2**31 - 1
ONE_HUGE_LENGTH = "ff" + o.varint(HUGE).hex()
ONES = "c1ff0100" * 59  # 30,208 of them, which with some bytes behind them make three slices.
DAMAGED = {
    "row group 0: a stream is too short": orc_file(30_000, column(o.STRING, {LENGTH: ONES, DATA: "61" * 29_999})),
    "0: a stream is too short": orc_file(30_000, column(o.FLOAT, {DATA: "00" * 119_999})),
    "0: a run of values": orc_file(
        30_000, column(o.DECIMAL, {DATA: "80" + "00" * 29_999 + "80", SECONDARY: "c1ff0400" * 59}, scale=2)
    ),
    "does not end with an ORC postscript": orc_file(3, SEVEN)[:-9],
    "LZO": orc_file(3, SEVEN, postscript={2: 3}),
    "compression 9": orc_file(3, SEVEN, postscript={2: 9}),
    "a block size": orc_file(3, SEVEN, postscript={2: 1, 3: 1 << 40}),
    "versions 0.11 and 0.12": orc_file(3, SEVEN, postscript={4: bytes([2, 0])}),
    "encrypted": orc_file(3, SEVEN, footer={10: {4: 1}}),
    "claims 4 rows": orc_file(3, SEVEN, footer={6: 4}),
    "outside its place": orc_file(3, SEVEN, footer={3: {1: 3, 3: 1 << 50, 5: 3}}),
    "'c1' is a union": orc_file(3, column(o.UNION, children=[2]), SEVEN),
    "out of order": orc_file(3, column(o.LIST, children=[1])),
    "100 levels": nested(100),
    "over its limit": deflated_footer("0000", 1 << 25),
    "once parsed": deflated_footer("3a00", 1 << 24),
    "time zone '../../etc/passwd'": orc_file(3, column(o.TIMESTAMP), zone=b"../../etc/passwd"),
    "'c1', stripe 0, row group 0: a run": orc_file(4, SEVEN),
    "PRESENT stream ends early": orc_file(9, column(o.INT, {PRESENT: "ff00"})),
    "too short": orc_file(HUGE, SEVEN),
    "over the limit": orc_file(1 << 60, SEVEN),
    "without any values": orc_file(1 << 60, column(o.STRUCT)),
    "'c1.element'": orc_file(1, column(o.LIST, {LENGTH: ONE_HUGE_LENGTH}, o.DIRECT, children=[2]), SEVEN),
    "stream is too short": orc_file(1, column(o.STRING, {LENGTH: ONE_HUGE_LENGTH, DATA: "61"}, o.DIRECT)),
    "shorter than it claims": orc_file(3, column(o.STRING, {DATA: "0000"}, o.DICTIONARY_V2, entries=HUGE)),
    "outside the dictionary": orc_file(
        3, column(o.STRING, {DATA: "0003", LENGTH: "0001", DICTIONARY_DATA: "616263"}, o.DICTIONARY_V2, entries=3)
    ),
    "dictionary is damaged": orc_file(
        3, column(o.STRING, {DATA: "0002", LENGTH: "0002", DICTIONARY_DATA: "616263"}, o.DICTIONARY_V2, entries=3)
    ),
    "outside the range": orc_file(3, column(o.SHORT, {DATA: "10010000"})),
    "a value is outside": orc_file(3, column(o.INT, {DATA: "200100000000"})),
    "decimal does not fit": orc_file(1, column(o.DECIMAL, {DATA: "02", SECONDARY: "ff06"}, o.DIRECT, scale=2)),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_is_refused_quickly(tmp_path, cause, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "max_allocation_size_mb=64:hard_rss_limit_mb=512")
    source = saved(tmp_path, DAMAGED[cause])
    limit_time = partial(resource.setrlimit, resource.RLIMIT_CPU, (20, 20))
    assert cause in refusal(source, tmp_path / "out.parquet", preexec_fn=limit_time)


def test_nesting_up_to_the_limit_is_read(tmp_path):
    assert orc.ORCFile(transcode(saved(tmp_path, nested(99)), tmp_path / "out.orc")).nrows == 0


def test_a_union_that_is_not_selected_is_no_obstacle(tmp_path):
    union = pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])])
    orc.write_table(pa.table({"u": union, "n": [3, 4]}), tmp_path / "in.orc")
    assert read(transcode(tmp_path / "in.orc", tmp_path / "out.parquet", "--columns", "n")).to_pydict() == {"n": [3, 4]}
