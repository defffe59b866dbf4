# SPDX-License-Identifier: Apache-2.0
"""Seeded random nested tables, with values shaped to reach every kind of run."""

import numpy as np
import pyarrow as pa

# The types that pyarrow writes to both formats, and those that it writes only to Parquet.
SHARED_LEAVES = [
    *(pa.bool_(), pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.string(), pa.binary()),
    *(pa.date32(), pa.timestamp("ns"), pa.timestamp("ns", "UTC"), pa.decimal128(9, 2), pa.decimal128(38, 10)),
]
PARQUET_LEAVES = [
    *(pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64(), pa.float16(), pa.binary(5), pa.time32("ms"), pa.time64("us")),
    *(pa.timestamp("ms"), pa.timestamp("us", "UTC"), pa.decimal128(18, 0)),
]


def stretch(rng, size, bits):
    """Signed values of at most `bits` bits, in one pattern."""
    width = int(rng.integers(1, bits + 1))
    noise = rng.integers(-(1 << width - 1), 1 << width - 1, size)
    small = rng.integers(0, 1 << min(width, bits - 1, 5), size)
    return [
        noise,
        np.sort(noise),
        np.sort(noise)[::-1],
        np.repeat(noise, rng.integers(1, 14, size))[:size],
        np.full(size, noise[0]),
        np.arange(size) % (1 << min(bits - 1, 20)),
        np.where(rng.random(size) < 0.03, noise, small),
        rng.choice([-(1 << bits - 1), 0, (1 << bits - 1) - 1], size),
    ][rng.integers(8)]


def integers(rng, size, bits):
    parts, longest = [np.zeros(0, np.int64)], rng.choice([20, 700, 30_000])
    while size > 0:
        parts.append(stretch(rng, min(size, int(rng.integers(1, longest))), bits))
        size -= len(parts[-1])
    return np.concatenate(parts)


def nulls(rng, size):
    """True for a null."""
    share = rng.choice([0, 0, 0.001, 0.1, 0.5, 0.99, 1])
    return np.repeat(rng.random(size) < share, rng.choice([1, 1, 9, 300]))[:size] if size else np.zeros(0, bool)


def texts(rng, kind, size):
    alphabet = list("abcé€\0")
    words = ["".join(rng.choice(alphabet, rng.integers(0, 12))) for _ in range(rng.choice([1, 20, 500]))]
    picks = integers(rng, size, 12) % len(words)
    unique = rng.random() < 0.4
    return pa.array([words[pick] + (str(row) if unique else "") for row, pick in enumerate(picks)]).cast(kind)


def leaf(rng, kind, size):
    is_ = pa.types
    if kind in (pa.string(), pa.binary()):
        return texts(rng, kind, size)
    if is_.is_boolean(kind):
        return pa.array(integers(rng, size, 8) % 2 == 0)
    if is_.is_floating(kind):
        values = rng.standard_normal(size) * 100
        values = np.where(rng.random(size) < 0.02, rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], size), values)
        return pa.array(values.astype(f"f{kind.byte_width}"))
    if is_.is_fixed_size_binary(kind) and not is_.is_decimal(kind):
        data = rng.integers(0, 4, size * kind.byte_width, np.uint8)
    elif is_.is_decimal(kind):
        low = integers(rng, size, min(kind.precision * 3, 64))
        data = np.stack([low, integers(rng, size, 60) if kind.precision == 38 else low >> 63], axis=1)
    elif is_.is_time(kind):
        data = (integers(rng, size, 30) % 86_400_000).astype(f"i{kind.byte_width}")
    elif is_.is_timestamp(kind):
        ticks, step = integers(rng, size, {"ms": 43, "us": 53, "ns": 63}[kind.unit]), 10 ** int(rng.integers(10))
        data = ticks // step * step
    else:
        data = integers(rng, size, 22 if is_.is_date(kind) else kind.bit_width).astype(f"i{kind.byte_width}")
    return pa.Array.from_buffers(kind, size, [None, pa.py_buffer(np.ascontiguousarray(data))])


def column(rng, size, leaves, depth, under_null=False):
    """What lies under a null struct is null too, or pyarrow would write an ORC file of other values."""
    absent = nulls(rng, size) | under_null
    mask = pa.array(absent, pa.bool_())
    shape = rng.choice(["leaf", "struct", "list", "map"], p=[0.4, 0.25, 0.25, 0.1]) if depth else "leaf"
    if shape == "leaf":
        return leaf(rng, leaves[rng.integers(len(leaves))], size).take(pa.array(np.arange(size), mask=absent))
    if shape == "struct":
        children = [column(rng, size, leaves, depth - 1, absent) for _ in range(rng.integers(1, 4))]
        return pa.StructArray.from_arrays(children, [f"f{i}" for i in range(len(children))], mask=mask)
    ends = np.concatenate([[0], np.cumsum(integers(rng, size, 8) % 4 * ~absent)])
    offsets, items = pa.array(ends, pa.int32()), column(rng, int(ends[-1]), leaves, depth - 1)
    if shape == "list":
        return pa.ListArray.from_arrays(offsets, items, mask=mask)
    keys = leaf(rng, [pa.int32(), pa.string()][rng.integers(2)], len(items))
    return pa.MapArray.from_arrays(offsets, keys, items, mask=mask)


def random_table(rng, rows, leaves, columns=5):
    return pa.table({f"c{i}": column(rng, rows, leaves, depth=i % 4) for i in range(columns)})
