# SPDX-License-Identifier: Apache-2.0
"""Runs the transcode command, and compares tables as pyarrow reads them."""

import os
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

SAMPLE = Path(__file__).parents[2] / "examples/formats/sample.parquet"
TINY_LIMITS = ("--output-limit", 1, "--input-limit", 1)


def command(source, out, *flags):
    return [os.environ["TRANSCODE"], *map(str, (source, out, "--on", os.environ["TRANSCODE_ON"], *flags))]


def run(source, out, *flags, **options):
    words = command(source, out, *flags)
    return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False, **options)


def succeed(source, out, *flags, **options):
    done = run(source, out, *flags, **options)
    assert done.returncode == 0, done.stderr
    return done


def transcode(source, out, *flags, **options):
    """Returns the path of the output."""
    succeed(source, out, *flags, **options)
    return out


def left_out(source, out, *flags):
    """Returns the keys that the run says it left out."""
    lines = succeed(source, out, *flags).stderr.splitlines()
    return {re.fullmatch(r"transcode: left out the key '(.*?)': .+", line)[1] for line in lines}


def refusal(source, out, *flags, **options):
    """Returns the one line that the command gives for a file that it cannot take."""
    before = set(out.parent.iterdir())
    done = run(source, out, *flags, **options)
    assert done.returncode == 1, done.stderr
    assert set(out.parent.iterdir()) == before
    (line,) = done.stderr.splitlines()
    return line


def read(path):
    return orc.read_table(path) if path.suffix == ".orc" else pq.ParquetFile(path).read()


def plain(array):
    """A label for the logical type, and Python values that are equal exactly when the stored ones are."""
    kind, is_ = array.type, pa.types
    if is_.is_dictionary(kind):
        return plain(array.dictionary_decode())
    if is_.is_nested(kind):
        if is_.is_struct(kind):
            labels, columns = zip(*map(plain, array.flatten()), strict=True)
            label, rows = tuple(zip(kind.names, labels, strict=True)), zip(*columns, strict=True)
        else:
            (inner, items), ends = plain(array.values), array.offsets.to_pylist()
            label = ("map", inner[0][1], inner[1][1]) if is_.is_map(kind) else ("list", inner)
            rows = (items[begin:end] for begin, end in pairwise(ends))
        return label, [row if valid else None for row, valid in zip(rows, array.is_valid().to_pylist(), strict=True)]
    if is_.is_temporal(kind):
        ticks = array.view(pa.int32() if kind.bit_width == 32 else pa.int64()).to_pylist()
        if not is_.is_timestamp(kind):
            return "date" if is_.is_date(kind) else "integer", ticks
        nanos = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}[kind.unit]
        return "instant" if kind.tz else "timestamp", [tick and tick * nanos for tick in ticks]
    if is_.is_floating(kind):
        return "real", [value if value is None else value.hex() for value in array.cast(pa.float64()).to_pylist()]
    if is_.is_integer(kind) or is_.is_decimal(kind):
        return f"decimal/{kind.scale}" if getattr(kind, "scale", 0) else "integer", array.to_pylist()
    label = "binary" if is_.is_fixed_size_binary(kind) else str(kind).removeprefix("large_")
    return label, array.to_pylist()


def assert_same(got, want):
    """Names, logical types and values agree, up to the widenings that a change of format forces."""
    assert (got.column_names, got.num_rows) == (want.column_names, want.num_rows)
    for name, ours, theirs in zip(want.column_names, got.columns, want.columns, strict=True):
        (label, values), (wanted_label, wanted) = plain(ours.combine_chunks()), plain(theirs.combine_chunks())
        assert label == wanted_label, f"column {name}"
        if values != wanted:
            row = next(i for i in range(len(wanted)) if values[i] != wanted[i])
            raise AssertionError(f"column {name}, row {row}: {values[row]!r:.200}, not {wanted[row]!r:.200}")
