# SPDX-License-Identifier: Apache-2.0
"""What a file says beside its values: logical types, field ids, attributes, categories and key-value metadata."""

import base64
import json

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from orc import orc_bytes as o
from parquet import hand_made as h
from transcoding import left_out, read, transcode

ARROW, SPARK = "ARROW:schema", "org.apache.spark.sql.parquet.row.metadata"
ENUM, JSON, INTERVAL = 4, 19, 21


@pytest.fixture
def files(tmp_path):
    return tuple(tmp_path / name for name in ("in.parquet", "out.parquet", "out.orc"))


def keys_of(path):
    return {key.decode(): value for key, value in (pq.read_metadata(path).metadata or {}).items()}


def elements(path):
    """Parquet's schema as DuckDB lists it, without the root."""
    columns = "name, type, type_length, converted_type, logical_type, field_id"
    return duckdb.sql(f"select {columns} from parquet_schema('{path}')").fetchall()[1:]


@pytest.mark.parametrize(
    ("length", "converted", "logical", "has_bounds"),
    [
        (None, ENUM, None, True),
        (None, None, {4: {}}, True),
        (None, JSON, {12: {}}, True),
        (None, None, {13: {}}, True),
        (16, None, {14: {}}, True),
        (12, INTERVAL, None, False),
        (None, None, {17: {1: "EPSG:3857"}}, False),
        (None, None, {18: {1: "OGC:CRS84", 2: 4}}, False),
        (None, None, {2555: {1: "from the future", 2: [1, 2]}}, False),
    ],
    ids=str,
)
def test_a_logical_type_stays_known_or_not(files, length, converted, logical, has_bounds):
    source, out, _ = files
    (leaf,), value = h.leaf("c", h.FIXED if length else h.BYTE_ARRAY, converted=converted, length=length), b"1"
    source.write_bytes(h.file([[leaf | {10: logical}]], 1, [h.page(1, value * length if length else h.sized(value))]))
    transcode(source, out)
    assert read(out).equals(read(source))
    assert pq.read_metadata(out).schema.equals(pq.read_metadata(source).schema)
    assert not logical or h.thrift(logical)[1] in out.read_bytes()
    bounds = duckdb.sql(f"select stats_min_value is not null from parquet_metadata('{out}')").fetchall()
    assert bounds == [(has_bounds,)]


def test_duckdbs_types_stay(files):
    source, out, _ = files
    values = "uuid() u, interval 14 month i, '[1]'::json j, {'a': 1}::variant v, 'POINT(1 2)'::geometry g, 1::int n"
    duckdb.sql(f"copy (select {values}) to '{source}'")
    transcode(source, out)
    assert elements(out) == elements(source)
    ours, theirs = (
        duckdb.sql(f"select typeof(columns(*)), columns(*)::text from '{p}'").fetchall() for p in (out, source)
    )
    assert ours == theirs


def test_an_enum_is_text_in_orc(files):
    source, _, orc = files
    source.write_bytes(h.file([h.leaf("c", h.BYTE_ARRAY, converted=ENUM)], 1, [h.page(1, h.sized(b"RED"))]))
    assert read(transcode(source, orc))["c"].to_pylist() == ["RED"]


def test_a_decimal_over_its_precision_stays_in_parquet(files):
    source, out, _ = files
    leaf = h.leaf("c", converted=h.DECIMAL, precision=2, scale=0)
    source.write_bytes(h.file([leaf], 3, [h.page(3, h.ints(120, -(2**31), 2**31 - 1))]))
    assert read(transcode(source, out))["c"].to_pylist() == [120, -(2**31), 2**31 - 1]
    assert not pq.read_metadata(out).row_group(0).column(0).statistics.has_min_max


def test_field_ids_cross_at_every_depth(files):
    source, out, orc = files
    ids = iter(range(-1, 9))

    def field(name, kind, nullable=True):
        return pa.field(name, kind, nullable, {"PARQUET:field_id": str(next(ids) + 1)})

    pairs = pa.map_(field("key", pa.int64(), False), field("value", pa.list_(field("element", pa.float64()))))
    schema = pa.schema([field("s", pa.struct([field("m", pairs), pa.field("none", pa.int64())]))])
    pq.write_table(pa.table([[{"m": [(1, [2.0])], "none": 3}]], schema), source)
    assert [each[-1] for each in elements(source)] == [4, 3, None, 0, 2, None, 1, None]
    assert elements(transcode(source, out)) == elements(source)
    types = o.footer_of(transcode(source, orc, "--compression", "none"))[4]
    assert o.parse(types[1])[7] == [o.message({1: b"iceberg.id", 2: b"4"})]
    assert left_out(orc, out) == set()
    assert elements(out) == elements(source)


def test_ids_of_repeated_groups_and_of_older_lists(files):
    source, out, _ = files
    standard = h.group("a", h.REQUIRED, h.group("list", h.REPEATED, h.leaf("element")), converted=h.LIST)
    two_levels = h.group("b", h.REQUIRED, h.leaf("x", repetition=h.REPEATED), converted=h.LIST)
    columns = [standard, two_levels, h.leaf("c", repetition=h.REPEATED)]
    for number, element in enumerate(element for column in columns for element in column):
        element[9] = number
    source.write_bytes(h.file(columns, 1, *[[h.page(1, h.levels(0) + h.levels(1) + h.ints(7))]] * 3))
    assert [each[-1] for each in elements(transcode(source, out))] == [0, 1, 2, 3, None, 4, 5, None, None]


@pytest.mark.parametrize("kind", [o.VARCHAR, o.CHAR])
def test_orcs_types_attributes_and_metadata_stay(tmp_path, files, kind):
    _, out, orc = files
    attributes = [{1: b"iceberg.id", 2: b"7"}, {1: b"mask", 2: b"\xff"}]
    column = o.column(kind, {o.DATA: "6120", o.LENGTH: "ff02"}, o.DIRECT, described={4: 2, 7: attributes})
    pairs = [{1: b"owner", 2: b"team"}, {1: b"bytes\x1b", 2: b"\xff"}, {1: b"owner", 2: b"again"}]
    (source := tmp_path / "in.orc").write_bytes(o.orc_file(1, column, footer={5: pairs}))
    assert left_out(source, orc, "--compression", "none") == set()
    ours, theirs = o.footer_of(orc), o.footer_of(source)
    assert (ours[4][1], ours[5]) == (theirs[4][1], theirs[5])
    assert left_out(source, out) == {"mask", r"bytes\x1b"}
    assert duckdb.sql(f"select value from parquet_kv_metadata('{out}')").fetchall() == [(b"team",), (b"again",)]
    assert (read(out)[0].to_pylist(), elements(out)[0][-1]) == (["a "], 7)


def test_a_key_without_a_value_and_one_of_a_column_chunk(files):
    source, out, _ = files
    fields = {"footer_fields": {5: [{1: "bare"}]}, "chunk_fields": {8: [{1: "chunk", 2: "0"}]}}
    source.write_bytes(h.file([h.leaf("c")], 1, [h.page(1, h.ints(1))], **fields))
    assert left_out(source, out) == {"chunk"}
    assert b"\x18\x04bare\0" in out.read_bytes()


def described(path, index, **more):
    geo = {"columns": {"shape": {"crs": {"name": "WGS 84"}, "covering": {"bbox": {"xmin": ["box", "xmin"]}}}}}
    keys = {"owner": "team", SPARK: "{}", "geo": json.dumps(geo), "pandas": json.dumps({"index_columns": [index]})}
    pq.write_table(pa.table({"name": ["a", "b"], "shape": [b"", b""], "box": [1, 2]} | more, metadata=keys), path)
    return keys_of(path)


@pytest.mark.parametrize(
    ("index", "flags", "untrue"),
    [
        ({"kind": "range"}, (), set()),
        ({"kind": "range"}, ("--columns", "name,shape,box", "--rows", 2), set()),
        ({"kind": "range"}, ("--first-row", 1), {"pandas"}),
        ("name", ("--first-row", 1), set()),
        ("name", ("--columns", "box,shape,name"), {ARROW, SPARK}),
        ("name", ("--columns", "shape,box"), {ARROW, SPARK, "pandas"}),
        ("name", ("--columns", "name,shape"), {ARROW, SPARK, "pandas", "geo"}),
        ("name", ("--columns", "name,box"), {ARROW, SPARK, "pandas", "geo"}),
    ],
    ids=str,
)
def test_a_selection_leaves_out_only_what_it_makes_untrue(files, index, flags, untrue):
    source, out, orc = files
    keys = described(source, index)
    for start in (source, transcode(source, orc)):
        assert left_out(start, out, *flags) == untrue
        assert keys_of(out) == {key: value for key, value in keys.items() if key not in untrue}


@pytest.mark.parametrize(
    ("values", "untrue"),
    [
        (pa.array([1, 2], pa.uint8()), {ARROW, SPARK, "pandas"}),
        (pa.array(["1", "2"], pa.json_()), {ARROW, SPARK, "pandas"}),
        (pa.array(["1", "2"]).dictionary_encode(), {ARROW, SPARK, "pandas"}),
        (pa.array([1, 2], pa.timestamp("ms")), {ARROW}),
        (pa.array([[1], [2]], pa.list_(pa.field("element", pa.int32(), False))), {ARROW}),
    ],
    ids=lambda each: str(getattr(each, "type", "")),
)
def test_a_widening_leaves_out_the_keys_that_state_the_type(files, values, untrue):
    source, out, orc = files
    keys = described(source, "name", more=values)
    assert left_out(source, orc) == untrue
    assert keys_of(transcode(orc, out)).keys() == keys.keys() - untrue


@pytest.mark.parametrize("codec", ["none", "zstd"])
def test_categories_keep_their_order_in_every_row_group(files, codec):
    source, out, _ = files

    def categories(indexes, names):
        return pa.DictionaryArray.from_arrays(pa.array(indexes, pa.int32()), pa.array(names, pa.string()), ordered=True)

    grades = categories([2, 0, None, None, 0], ["low", "unused", "high"])
    many = categories([7, 1, 4, 1, 99_999], [f"{i:020}" for i in range(100_000)][::-1])
    nested = pa.ListArray.from_arrays([0, 1, 1, 1, 1, 5], grades)
    table = pa.table({"text": list("abcde"), "g": grades, "m": many, "n": nested, "e": categories([None] * 5, [])})
    pq.write_table(table, source, compression=codec, dictionary_pagesize_limit=1 << 30)
    copy = pq.ParquetFile(transcode(source, out, "--batch-rows", 2))
    for group in range(3):
        got = copy.read_row_group(group)
        assert got.to_pylist() == table.slice(2 * group, 2).to_pylist()
        for name in "gme":
            assert got[name].chunk(0).dictionary == table[name].chunk(0).dictionary
        chunks = map(copy.metadata.row_group(group).column, range(5))
        assert [chunk.has_dictionary_page for chunk in chunks] == [False, True, True, True, True]


def test_bytes_that_arrow_calls_integers_have_no_bounds(files):
    """Polars keeps its signed integers of 128 bits so."""
    source, out, _ = files
    text = base64.b64encode(pa.schema({"i": pa.int64(), "b": pa.binary(16)}).serialize()).decode()
    leaves, pages = [h.leaf(name, h.FIXED, length=16) for name in "ib"], [[h.page(1, bytes(16))]] * 2
    source.write_bytes(h.file(leaves, 1, *pages, footer_fields={5: [{1: ARROW, 2: text}]}))
    bounds = duckdb.sql(f"select stats_min_value is not null from parquet_metadata('{transcode(source, out)}')")
    assert bounds.fetchall() == [(False,), (True,)]


def test_a_damaged_arrow_schema_is_carried_as_it_is(files):
    source, out, _ = files
    sound = pa.schema({"c": pa.dictionary(pa.int8(), pa.string())}).serialize().to_pybytes()
    rng = np.random.default_rng(0)
    for _ in range(30):
        damaged = np.where(rng.random(len(sound)) < 0.03, rng.integers(0, 256, len(sound)), list(sound))
        text = base64.b64encode(bytes(damaged.tolist())).decode()
        page = h.page(1, h.sized(b"x"))
        source.write_bytes(h.file([h.leaf("c", h.BYTE_ARRAY)], 1, [page], footer_fields={5: [{1: ARROW, 2: text}]}))
        assert text.encode() in transcode(source, out).read_bytes()
