# SPDX-License-Identifier: Apache-2.0
"""The reader on what pyarrow writes. The output is Parquet too, so types and values must come back exactly."""

import columns
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from transcoding import TINY_LIMITS, read, transcode

ENCODINGS = {
    "PLAIN": (*columns.FLAT, columns.nested_columns),
    "RLE": (columns.boolean_columns,),
    "DELTA_BINARY_PACKED": (columns.integer_columns,),
    "DELTA_LENGTH_BYTE_ARRAY": (columns.text_columns,),
    "DELTA_BYTE_ARRAY": (columns.text_columns, columns.fixed_columns),
    "BYTE_STREAM_SPLIT": (columns.integer_columns, columns.real_columns, columns.fixed_columns),
}
SMALL_PAGES = {"max_rows_per_page": 333, "row_group_size": 1400, "data_page_version": "2.0"}


@pytest.fixture
def round_trip(tmp_path):
    def run(table, *flags, **options):
        pq.write_table(table, tmp_path / "in.parquet", **options)
        return read(transcode(tmp_path / "in.parquet", tmp_path / "out.parquet", *flags))

    return run


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoding_in_v1_pages_of_several_tiles(round_trip, encoding):
    table = columns.table_of(ENCODINGS[encoding], 9001)
    assert round_trip(table, use_dictionary=False, column_encoding=encoding, compression="none").equals(table)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoding_in_small_v2_pages_under_tiny_limits(round_trip, encoding):
    table = columns.table_of(ENCODINGS[encoding], 2000)
    assert round_trip(table, *TINY_LIMITS, use_dictionary=False, column_encoding=encoding, **SMALL_PAGES).equals(table)


@pytest.mark.parametrize("limit", [500, 1 << 20], ids=["falling_back", "whole"])
def test_dictionaries(round_trip, limit):
    table = columns.table_of(ENCODINGS["PLAIN"], 5000)
    assert round_trip(table, dictionary_pagesize_limit=limit, store_decimal_as_integer=True).equals(table)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("codec", ["snappy", "gzip", "brotli", "lz4", "zstd"])
def test_codec_with_checksums(round_trip, codec, version):
    table = columns.table_of([columns.nested_columns], 500)
    assert round_trip(table, compression=codec, data_page_version=version, write_page_checksum=True).equals(table)


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.99, 1])
def test_one_large_page_with_any_share_of_nulls(round_trip, share):
    rng = np.random.default_rng(1)
    rows = 150_000
    arrays = {"n": pa.array(rng.integers(0, 99, rows)), "s": columns.words(rng, rows, 9)}
    table = pa.table({name: columns.with_nulls(rng, array, share) for name, array in arrays.items()})
    assert round_trip(table, use_dictionary=["n"], max_rows_per_page=rows, data_page_size=1 << 30).equals(table)


def test_one_string_that_spans_most_of_a_large_page(round_trip):
    short = columns.words(np.random.default_rng(6), 40_000, 5)
    table = pa.table({"s": pa.concat_arrays([short, pa.array(["\0" * 2_000_000]), short])})
    assert round_trip(table, use_dictionary=False, max_rows_per_page=1 << 20, data_page_size=1 << 30).equals(table)


@pytest.mark.parametrize("length", [200, 3000])
def test_page_headers_with_long_statistics(round_trip, length):
    table = pa.table({"s": [letter * (length if letter in "cdk" else 1) for letter in "abcdefghijkl"]})
    assert round_trip(table, use_dictionary=False, max_rows_per_page=1).equals(table)


def test_strings_that_look_like_lengths(round_trip):
    rng = np.random.default_rng(2)
    pieces = [b"", bytes(4), bytes(9), b"\1\0\0\0", b"\4\0\0\0\0\0\0\0", b"a"]
    table = pa.table({"s": [b"".join(pieces[i] for i in rng.integers(0, 6, 3)) for _ in range(15_000)]})
    assert round_trip(table, use_dictionary=False).equals(table)


def test_int96(round_trip):
    table = pa.table({"t": pa.array([-(2**62), -1, None, 0, 2**62 + 1], pa.timestamp("ns"))})
    assert round_trip(table, use_deprecated_int96_timestamps=True).equals(table)


def test_rows_from_the_middle_of_a_mask(round_trip):
    assert round_trip(pa.table({"c": [10, None, 30, 40]}), "--first-row", 2)["c"].to_pylist() == [30, 40]


@pytest.mark.parametrize("limits", [(), TINY_LIMITS], ids=["default", "tiny"])
@pytest.mark.parametrize(("first", "count"), [(1, 1), (333, 1067), (1399, 2), (2900, 500), (3000, 1), (5, 0)])
def test_columns_and_rows(round_trip, first, count, limits):
    table = columns.table_of([columns.nested_columns, columns.boolean_columns, columns.text_columns], 3000)
    names = ["words", "structs", "coin", "map"]
    got = round_trip(table, "--columns", ",".join(names), "--first-row", first, "--rows", count, *limits, **SMALL_PAGES)
    assert got.equals(table.select(names).slice(first, count))


def test_strings_long_enough_for_several_warps_to_share_a_tile(round_trip):
    rng = np.random.default_rng(4)
    array = pa.concat_arrays([columns.words(rng, rows, longest) for rows, longest in ((99, 9), (9, 900_000), (999, 9))])
    table = pa.table({"plain": columns.with_nulls(rng, array), "prefixed": array.sort()})
    assert round_trip(table, use_dictionary=False, column_encoding={"prefixed": "DELTA_BYTE_ARRAY"}).equals(table)
