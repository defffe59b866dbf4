# SPDX-License-Identifier: Apache-2.0
"""The values at which readers' orders and bounds go wrong, dealt at random into groups of a few rows."""

import operator
from decimal import Decimal
from math import inf, nan

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

GROUP = 3
COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
SECOND, DAY = 10**6, 86_400 * 10**6
REALS = [-inf, -1.5, -0.0, 0.0, 1.0, 6.0, inf, nan]
TEXTS = ["", " ", "a", "a ", "b", "\x7f", "é", "\ud7ff", "\ue000", "\uffff", "😀", "a\uffff", "a😀"]
LONG_TEXTS = ["a" * 1024, "a" * 1025, "a" * 1025 + "b", "é" * 513, "z" * 1025]
DAYS = [-719_162, -281_237, -141_438, -141_427, -25_568, -1, 0, 18_414, 2_932_896]  # The years 1 to 9999.
NEAR_1970 = [-2 * SECOND, -1_500_000, -1_000_001, 0, 1, 999, 1000]  # Java reads nothing in the last second of 1969.
NOON = 18_414 * DAY + DAY // 2
MICROS = [day * DAY + DAY // 2 for day in DAYS[:5]] + NEAR_1970 + [NOON, NOON + 1, NOON + 3600 * SECOND, DAYS[-1] * DAY]


def integers(kind):
    limits = np.iinfo(kind)
    return pa.array(sorted({limits.min, limits.min + 1, 0, 1, limits.max // 2 + 1, limits.max}), kind)


def decimals(precision, scale):
    digits = [1 - 10**precision, -129, -1, 0, 1, 128, 10**precision - 1]
    return pa.array([Decimal(f"{each}e-{scale}") for each in digits], pa.decimal128(precision, scale))


EDGES = {
    **{f"{sign}int{bits}": integers(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": pa.array(np.array(REALS, f"float{bits}")) for bits in (16, 32, 64)},
    **{f"decimal{precision}": decimals(precision, 2) for precision in (4, 18, 38)},
    "boolean": pa.array([False, True]),
    "string": pa.array(TEXTS + LONG_TEXTS),
    "binary": pa.array([b"", b"\0", b"\x7f", b"\x80", b"\xff", b"\xff" * 1025]),
    "fixed": pa.array([b"\0\0", b"\0\xff", b"\x7f\0", b"\x80\0", b"\xff\xff"], pa.binary(2)),
    "date": pa.array(DAYS, pa.date32()),
    "time": pa.array([0, 1, DAY - 1], pa.time64("us")),
    "clock": pa.array(MICROS, pa.timestamp("us")),
    "instant": pa.array(MICROS, pa.timestamp("us", "UTC")),
    "millis": pa.array([each // 1000 for each in MICROS], pa.timestamp("ms", "UTC")),
    "nanos": pa.array([each * 1000 + 1 for each in NEAR_1970], pa.timestamp("ns")),
}


def write_edges(path, name, groups=40):
    """Columns `row` and `c`, without statistics. Half of the groups hold neighbours, so their bounds are tight."""
    rng, edges = np.random.default_rng(list(name.encode())), EDGES[name]
    spread = rng.choice([2, len(edges)], (groups, 1))
    picks = (rng.integers(0, len(edges), (groups, 1)) + rng.integers(0, spread, (groups, GROUP))).ravel() % len(edges)
    table = pa.table(
        {"row": np.arange(len(picks)), "c": edges.take(pa.array(picks, mask=rng.random(len(picks)) < 0.2))}
    )
    pq.write_table(table, path, write_statistics=False)
    return table
