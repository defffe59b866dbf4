# SPDX-License-Identifier: Apache-2.0
"""Seeded columns for the Parquet tests, with values that fill their types."""

from decimal import Decimal

import numpy as np
import pyarrow as pa


def with_nulls(rng, array, share=0.2):
    return array.take(pa.array(np.arange(len(array)), mask=rng.random(len(array)) < share))


def random_bytes(rng, rows, kind):
    return pa.Array.from_buffers(kind, rows, [None, pa.py_buffer(rng.bytes(rows * kind.byte_width))])


def words(rng, rows, longest=20):
    ends = np.concatenate([[0], np.cumsum(rng.integers(0, longest + 1, rows))]).astype(np.int32)
    letters = rng.integers(97, 100, ends[-1], dtype=np.uint8)
    return pa.StringArray.from_buffers(rows, pa.py_buffer(ends), pa.py_buffer(letters))


def decimals(rng, rows, precision):
    bound = 10**precision - 1
    unscaled = [-bound, bound, *(int.from_bytes(rng.bytes(17)) % (2 * bound) - bound for _ in range(rows - 2))]
    return pa.array([Decimal(f"{each}E-2") for each in unscaled], pa.decimal128(precision, 2))


def lists(rng, rows, make_items, longest=4):
    absent = rng.random(rows) < 0.1
    ends = np.concatenate([[0], np.cumsum(rng.integers(0, longest + 1, rows) * ~absent)]).astype(np.int32)
    return pa.ListArray.from_arrays(ends, make_items(ends[-1]), mask=pa.array(absent))


def integer_columns(rng, rows):
    kinds = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    return {name: random_bytes(rng, rows, pa.type_for_alias(name)) for name in kinds} | {
        "steps": pa.array(np.arange(rows) * 3),
        "runs": pa.array(np.repeat(rng.integers(0, 9, rows), rng.integers(1, 40, rows))[:rows].astype(np.int32)),
        "date": pa.array(rng.integers(-(10**5), 10**5, rows, np.int32), pa.date32()),
        "time_ms": pa.array(rng.integers(0, 86_400_000, rows, np.int32), pa.time32("ms")),
        "time_us": pa.array(rng.integers(0, 86_400 * 10**6, rows), pa.time64("us")),
        "timestamp_ms": pa.array(rng.integers(-(10**12), 10**12, rows), pa.timestamp("ms")),
        "instant_us": pa.array(rng.integers(-(10**15), 10**15, rows), pa.timestamp("us", "UTC")),
    }


def real_columns(rng, rows):
    return {f"float{bits}": pa.array(rng.normal(0, 99, rows).astype(f"float{bits}")) for bits in (16, 32, 64)}


def fixed_columns(rng, rows):
    return {"fixed": random_bytes(rng, rows, pa.binary(5))} | {f"d{p}": decimals(rng, rows, p) for p in (4, 18, 38)}


def text_columns(rng, rows):
    long = words(rng, 9, 3000).take(pa.array(rng.integers(0, 9, rows), mask=rng.random(rows) < 0.97)).fill_null("x")
    return {"words": words(rng, rows), "sorted": words(rng, rows).sort(), "long": long.cast(pa.binary())}


def boolean_columns(rng, rows):
    return {"coin": pa.array(rng.random(rows) < 0.5), "flips": pa.array(np.arange(rows) // 130 % 2 == 0)}


def nested_columns(rng, rows):
    def numbers(count):
        return with_nulls(rng, pa.array(rng.integers(0, 999, count)))

    def structs(count):
        fields = [numbers(count), lists(rng, count, lambda n: with_nulls(rng, words(rng, n)))]
        return pa.StructArray.from_arrays(fields, ["n", "words"], mask=pa.array(rng.random(count) < 0.2))

    keys = lists(rng, rows, lambda n: words(rng, n))
    return {
        "lists": lists(rng, rows, lambda n: lists(rng, n, numbers)),
        "structs": lists(rng, rows, structs, 2),
        "map": pa.MapArray.from_arrays(keys.offsets, keys.values, numbers(len(keys.values)), mask=keys.is_null()),
        "nothing": pa.nulls(rows),
    }


FLAT = (integer_columns, real_columns, fixed_columns, text_columns, boolean_columns)


def table_of(makers, rows, seed=0):
    """Each flat column twice: required, and with nulls."""
    rng = np.random.default_rng(seed)
    fields, arrays = [], []
    for make in makers:
        for name, array in make(rng, rows).items():
            if make is not nested_columns:
                fields.append(pa.field(f"{name}_required", array.type, nullable=False))
                arrays.append(array)
            fields.append(pa.field(name, array.type))
            arrays.append(with_nulls(rng, array))
    return pa.table(arrays, pa.schema(fields))
