# SPDX-License-Identifier: Apache-2.0
"""The writer, as pyarrow and DuckDB see its files."""

import math

import columns
import hand_made as h
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from transcoding import read, refusal, transcode

EVERYTHING = (*columns.FLAT, columns.nested_columns)


@pytest.fixture
def rewrite(tmp_path):
    def run(table, *flags, **options):
        pq.write_table(table, tmp_path / "in.parquet", **options)
        return transcode(tmp_path / "in.parquet", tmp_path / "out.parquet", *flags)

    return run


def chunks_of(path):
    groups = pq.read_metadata(path)
    return [groups.row_group(g).column(c) for g in range(groups.num_row_groups) for c in range(groups.num_columns)]


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd"])
def test_row_groups_cut_from_the_middle_of_masks(rewrite, codec):
    table = columns.table_of(EVERYTHING, 2500)
    out = rewrite(table, "--batch-rows", 701, "--compression", codec)
    assert read(out).equals(table)
    assert pq.read_metadata(out).num_row_groups == 4
    assert {chunk.compression for chunk in chunks_of(out)} == {codec.upper().replace("NONE", "UNCOMPRESSED")}


def test_duckdb_reads_every_type(rewrite, tmp_path):
    duckdb = pytest.importorskip("duckdb")
    out = rewrite(columns.table_of(EVERYTHING, 2500), "--batch-rows", 701)
    ours, theirs = (duckdb.read_parquet(str(path)).to_arrow_table() for path in (out, tmp_path / "in.parquet"))
    assert ours.equals(theirs)
    assert duckdb.read_parquet(str(out)).filter("steps_required = 2103").select("steps_required").fetchall() == [
        (2103,)
    ]


def test_several_pages_in_a_chunk(rewrite):
    table = columns.table_of([columns.nested_columns, columns.boolean_columns], 45_000)
    assert read(rewrite(table)).equals(table)


def test_statistics_equal_those_of_pyarrow(rewrite, tmp_path):
    out = rewrite(columns.table_of(EVERYTHING, 2000), "--batch-rows", 701, row_group_size=701)
    for ours, theirs in zip(chunks_of(out), chunks_of(tmp_path / "in.parquet"), strict=True):
        assert (ours.path_in_schema, ours.num_values) == (theirs.path_in_schema, theirs.num_values)
        if theirs.statistics is None:
            continue
        if not ours.path_in_schema.startswith("structs"):  # There pyarrow leaves out some nulls above the leaf.
            assert ours.statistics.null_count == theirs.statistics.null_count, ours.path_in_schema
        if not ours.path_in_schema.startswith("long"):
            bounds = [(each.statistics.min_raw, each.statistics.max_raw) for each in (ours, theirs)]
            assert bounds[0] == bounds[1], ours.path_in_schema


def test_statistics_count_nulls_above_the_leaf_and_keep_an_empty_minimum(rewrite):
    (chunk,) = chunks_of(rewrite(pa.table({"c": [[{"s": "b"}, None, {"s": None}, {"s": ""}], None, []]})))
    assert (chunk.statistics.null_count, chunk.statistics.min, chunk.statistics.max) == (4, "", "b")


def test_bounds_cover_both_zeros_and_a_nan_allows_none(rewrite):
    zeros, nans = chunks_of(rewrite(pa.table({"zeros": [None, 0.0], "nans": [math.nan, 1.0]})))
    assert (zeros.statistics.min.hex(), zeros.statistics.max.hex()) == ("-0x0.0p+0", "0x0.0p+0")
    assert not nans.statistics.has_min_max


def test_dictionary_only_where_it_saves_space(rewrite):
    table = pa.table({"few": np.arange(5000) % 7, "many": np.arange(5000)})
    assert [chunk.has_dictionary_page for chunk in chunks_of(rewrite(table))] == [True, False]


def test_dictionary_falls_back_inside_a_chunk(rewrite):
    rng = np.random.default_rng(5)
    text = pa.concat_arrays([pa.array(["few", "values"] * 30_000), columns.words(rng, 40_000, 99)])
    table = pa.table({"c": columns.with_nulls(rng, text)})
    out = rewrite(table, "--compression", "none")
    (chunk,) = chunks_of(out)
    assert read(out).equals(table)
    assert 0 < chunk.data_page_offset - chunk.dictionary_page_offset < 1_200_000
    assert out.read_bytes().count(b"few") == 1


def test_dictionary_page_of_only_nulls_has_its_bit_width(rewrite):
    table = pa.table({"c": [None] * 20_000 + [7] * 100})
    out = rewrite(table, "--compression", "none")
    (chunk,) = chunks_of(out)
    assert chunk.has_dictionary_page
    assert read(out).equals(table)
    levels = bytes.fromhex("04000000 c0b802 00")  # A run of 20,000 zeros. The next page's header begins with 15.
    assert levels + b"\x01\x15" in out.read_bytes()


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd"])
@pytest.mark.parametrize(
    "kind", ["ids", "codes", "prices", "words", "lists", "sparse", "turns_unique", "repeats", "runs"]
)
def test_size_is_within_a_tenth_of_pyarrow(rewrite, tmp_path, kind, codec):
    rng = np.random.default_rng(3)
    make = {
        "ids": lambda: np.arange(600_000) * 1001,
        "codes": lambda: columns.with_nulls(rng, pa.array(rng.integers(0, 30_000, 600_000))),
        "prices": lambda: rng.integers(0, 100_000, 400_000) / 100,
        "words": lambda: columns.words(rng, 200_000, 40),
        "lists": lambda: columns.lists(rng, 150_000, lambda n: rng.integers(0, 1 << 30, n)),
        "sparse": lambda: columns.with_nulls(rng, pa.array(rng.random(1_000_000)), 0.87),
        "turns_unique": lambda: np.concatenate([rng.integers(0, 9, 300_000), rng.integers(0, 1 << 62, 300_000)]),
        "runs": lambda: np.repeat(rng.integers(0, 60_000, 350_000), rng.choice([1, 1, 1, 1, 24], 350_000)),
        "repeats": lambda: np.repeat(np.cumsum(rng.integers(1, 1 << 20, 240_000)), 4),
    }
    table = pa.table({"c": make[kind]()})
    out = rewrite(table, "--compression", codec, compression=codec)
    assert read(out).equals(table)
    assert 1_000_000 < (tmp_path / "in.parquet").stat().st_size >= out.stat().st_size / 1.1


def test_null_map_key_is_refused(tmp_path):
    pair = h.group("map", h.REPEATED, h.leaf("key", repetition=h.OPTIONAL), h.leaf("value"))
    keys, values = ([h.page(1, h.levels(0) + h.levels(1) + body)] for body in (b"", h.ints(1)))
    (tmp_path / "in.parquet").write_bytes(h.file([h.group("c", h.REQUIRED, pair, converted=h.MAP)], 1, keys, values))
    assert "a null where Parquet allows none" in refusal(tmp_path / "in.parquet", tmp_path / "out.parquet")
