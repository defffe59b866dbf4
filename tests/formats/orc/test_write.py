# SPDX-License-Identifier: Apache-2.0
"""The ORC writer, as pyarrow reads it."""

from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_orc import probe
from orc_bytes import DATA, DICTIONARY_DATA, PRESENT, first_stripe
from pyarrow import orc
from transcoding import TINY_LIMITS, assert_same, read, refusal, transcode


def written(tmp_path, columns, *flags, **parquet_options):
    table = pa.table(columns)
    pq.write_table(table, tmp_path / "in.parquet", **parquet_options)
    out = transcode(tmp_path / "in.parquet", tmp_path / "out.orc", *(flags or ("--compression", "none")))
    assert_same(read(out), table)
    return out


def test_present_is_compacted_under_a_null_parent_and_absent_without_nulls(tmp_path):
    parent = pa.array([{"a": 7, "b": 1}, None, {"a": None, "b": 2}, {"a": 9, "b": 3}])
    streams = first_stripe(written(tmp_path, {"parent": parent, "full": [1, 2, 3, 4]}))
    present = {column: body.hex() for (column, kind), body in streams.items() if kind == PRESENT}
    assert present == {1: "ffb0", 2: "ffa0"}


def test_512_columns_in_chunks_of_4096_and_8192_rows(tmp_path):
    """What exact_masks.cpp writes from guarded masks, here for another reader."""

    def even_rows(rows):
        values = pa.array(np.arange(rows, dtype=np.int32), mask=np.arange(rows) % 2 == 1)
        return pa.table({f"c{i}": values for i in range(512)})

    tables = [even_rows(4096), even_rows(8192)]
    with pq.ParquetWriter(tmp_path / "in.parquet", tables[0].schema) as writer:
        for table in tables:
            writer.write_table(table)
    assert read(transcode(tmp_path / "in.parquet", tmp_path / "out.orc", *TINY_LIMITS)) == pa.concat_tables(tables)


def test_booleans_have_no_padding_between_row_groups(tmp_path):
    row = np.arange(20_000)
    out = written(tmp_path, {"b": pa.array(row % 3 == 0, mask=row == 77)})
    assert probe("seek", out, 10_001) == ['{"b": false}', '{"b": true}', '{"b": false}']


def test_values_after_two_row_groups_of_nulls(tmp_path):
    row = np.arange(23_938)
    out = written(tmp_path, {"n": pa.array(row, mask=row < 23_838)})
    assert probe("seek", out, 23_837) == ['{"n": null}', '{"n": 23838}', '{"n": 23839}']


def test_byte_runs_survive_the_edges_of_windows_and_chunks(tmp_path):
    row = np.arange(100_000)
    columns = {"bits": row // 130 % 2 == 0, "whole_runs": row // 1040 % 2 == 0, "bytes": (row // 130).astype(np.int8)}
    out = written(tmp_path, columns, "--compression", "none", *TINY_LIMITS, max_rows_per_page=1001)
    assert len(first_stripe(out)[3, DATA]) <= 2 * (100_000 // 130 + 11)


def test_timestamps_before_1970_go_both_ways(tmp_path):
    times = list(map(datetime.fromisoformat, ["1839-12-24 03:58:55.000826", "1969-12-31 23:59:59.500"]))
    near_zero = [second * 10**9 + nanos for second in (-2, -1, 0) for nanos in (0, 1, 999_999, 10**6, 10**9 - 1)]
    nanos = pa.concat_arrays([pa.array(times, pa.timestamp("ns")), pa.array(near_zero, pa.timestamp("ns"))])
    table = read(written(tmp_path, {"clock": nanos, "instant": nanos.cast(pa.timestamp("ns", "UTC"))}))
    orc.write_table(table, tmp_path / "theirs.orc")
    assert_same(read(transcode(tmp_path / "theirs.orc", tmp_path / "back.parquet")), table)


@pytest.mark.parametrize("int96", [False, True])
def test_the_years_1_and_9999_do_not_wrap(tmp_path, int96):
    times = pa.array(["9999-12-31 23:59:59.999999", "0001-01-01", None]).cast(pa.timestamp("us"))
    pq.write_table(pa.table({"t": times}), tmp_path / "in.parquet", use_deprecated_int96_timestamps=int96)
    out = transcode(tmp_path / "in.parquet", tmp_path / "out.orc")
    assert probe("seek", out, 0)[:2] == ['{"t": "9999-12-31 23:59:59.999999"}', '{"t": "1-01-01 00:00:00.0"}']
    assert read(transcode(out, tmp_path / "back.parquet"))["t"].to_pylist() == times.to_pylist()


def test_types_that_orc_lacks_widen(tmp_path):
    cases = [
        (255, pa.uint8(), pa.int16()),
        (2**16 - 1, pa.uint16(), pa.int32()),
        (2**32 - 1, pa.uint32(), pa.int64()),
        (2**64 - 1, pa.uint64(), pa.decimal128(20, 0)),
        (np.float16(6e-8), pa.float16(), pa.float32()),
        (time(23, 59, 59), pa.time32("ms"), pa.int32()),
        (time(23, 59, 59), pa.time64("ns"), pa.int64()),
        (b"abc", pa.binary(3), pa.binary()),
        (date(9999, 12, 31), pa.date32(), pa.date32()),
        (Decimal(1 - 10**38), pa.decimal128(38, 0), pa.decimal128(38, 0)),
    ]
    out = written(tmp_path, {str(kind): pa.array([value, None], kind) for value, kind, _ in cases})
    assert read(out).schema.types == [wider for _, _, wider in cases]


def test_what_orc_cannot_hold_is_refused_by_name(tmp_path):
    too_long = pa.array([Decimal(100)], pa.decimal128(3, 0)).view(pa.decimal128(2, 0))
    for name, values in {"too_long": too_long, "too_wide": pa.array([Decimal(1)], pa.decimal256(50, 0))}.items():
        pq.write_table(pa.table({name: values}), tmp_path / "in.parquet")
        assert name in refusal(tmp_path / "in.parquet", tmp_path / "out.orc")


def test_a_dictionary_is_sorted(tmp_path):
    out = written(tmp_path, {"state": ["Nevada", "California", "Ísland", None, "", "Florida", "Nevad"] * 100})
    assert first_stripe(out)[1, DICTIONARY_DATA].decode() == "CaliforniaFloridaNevadNevadaÍsland"


def test_long_and_short_strings_share_a_dictionary(tmp_path):
    sizes = [0, 1, 7, 8, 9, 255, 256, 257, 5000, 70_001]
    words = sorted(
        {"x" * (size // 2) + middle + "x" * (size - size // 2) for size in sizes for middle in ("", "a", "b")}
    )
    picks = np.random.default_rng(0).integers(0, len(words), 400)
    out = written(tmp_path, {"text": pa.array(words).take(pa.array(picks, mask=np.arange(400) % 9 == 0))})
    assert first_stripe(out)[1, DICTIONARY_DATA].decode() == "".join(words)
    assert_same(read(transcode(out, tmp_path / "back.parquet")), read(out))


def test_metadata_that_compresses_very_well_is_read_back(tmp_path):
    text = pa.array(["x" * 1000])
    for table in (pa.table({f"c{i}": text for i in range(3000)}), pa.table({"c": text.take([0] * 50_000)})):
        pq.write_table(table, tmp_path / "in.parquet")
        out = transcode(tmp_path / "in.parquet", tmp_path / "out.orc")
        assert read(transcode(out, tmp_path / "back.orc", "--rows", 5)) == table.slice(0, 5)


def test_chunks_do_not_set_the_stripes(tmp_path):
    columns = {"n": np.arange(25_000), "s": [[str(i)] * (i % 3) for i in range(25_000)]}
    flags = ("--batch-rows", 11_000, "--batch-bytes", "300KB")
    whole = written(tmp_path, columns, *flags).read_bytes()
    out = written(tmp_path, columns, *flags, *TINY_LIMITS, max_rows_per_page=700)
    assert out.read_bytes() == whole
    assert orc.ORCFile(out).nstripes == 3


def shapes(rows):
    rng = np.random.default_rng(0)
    words = np.array([bytes(rng.integers(97, 123, rng.integers(1, 20), np.uint8)).decode() for _ in range(rows // 4)])
    return {
        "random": pa.array(rng.integers(0, 1 << 40, rows), mask=rng.random(rows) < 0.1),
        "small": rng.integers(0, 1000, rows * 4),
        "outliers": np.where(rng.random(rows * 4) < 0.02, 1 << 40, rng.integers(0, 100, rows * 4)),
        "rising": np.cumsum(rng.integers(0, 500, rows * 4)),
        "prices": rng.integers(0, 100_000, rows) / 100,
        "few_words": words[rng.integers(0, 1000, rows * 4)],
        "many_words": words[rng.integers(0, len(words), rows)],
        "stretches": np.array([f"word{i * 7919 % 100_003}" for i in range(rows // 4)]).repeat(20),
        "keys": [f"order-{i:09}-{word}" for i, word in enumerate(words.repeat(4))],
        "times": pa.array(np.cumsum(rng.integers(0, 10**7, rows)), pa.timestamp("us")),
    }


@pytest.mark.parametrize("codec", ["none", "zlib", "snappy", "zstd"])
def test_files_are_at_most_a_tenth_larger_than_pyarrows(tmp_path, codec):
    for name, values in shapes(100_000).items():
        table = pa.table({name: values})
        pq.write_table(table, tmp_path / "in.parquet")
        orc.write_table(table, tmp_path / "theirs.orc", compression="uncompressed" if codec == "none" else codec)
        ours = transcode(tmp_path / "in.parquet", tmp_path / "out.orc", "--compression", codec)
        assert ours.stat().st_size <= 1.1 * (tmp_path / "theirs.orc").stat().st_size, name
