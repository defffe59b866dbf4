# SPDX-License-Identifier: Apache-2.0
"""Saves, loads and filters single files with Spark."""

import re
from functools import reduce

from pyspark.sql import DataFrame


def in_zone(spark, zone):
    """Moves the whole JVM there, as ORC's library goes by its default zone."""
    zones = spark._jvm.java.util.TimeZone
    zones.setDefault(zones.getTimeZone(zone))
    moved = spark.newSession()
    moved.conf.set("spark.sql.session.timeZone", zone)
    return moved


def save(frame, path):
    folder = path.with_name(path.name + ".parts")
    frame.coalesce(1).write.format(path.suffix[1:]).save(str(folder))
    return next(folder.glob("*" + path.suffix)).rename(path)


def load(spark, path):
    return spark.read.format(path.suffix[1:]).load(str(path))


def shown(frame):
    """Every value as the bytes of Spark's own text, which no Python type has rounded or moved."""
    texts = frame.selectExpr(*(f"cast(cast(`{name}` as string) as binary)" for name in frame.columns))
    return [tuple(row) for row in texts.collect()]


def literals(frame, column):
    """Each distinct value of a column, as a constant in SQL."""
    kind = frame.selectExpr(column).dtypes[0][1]
    texts = {text for (text,) in shown(frame.selectExpr(f"{column} as c"))} - {None}
    quoted = (
        f"'{text.decode()}'" if re.fullmatch(rb"[\w :.+-]*", text) else f"x'{text.hex()}'" for text in sorted(texts)
    )
    return [f"cast(cast({each} as string) as {kind})" for each in quoted]


def assert_filters_lose_nothing(frame, tests):
    """Each test keeps the rows for which it is true, where Spark only computes it and so cannot skip."""
    truths = frame.selectExpr("row", *tests).collect()
    kept = reduce(DataFrame.union, (frame.where(test).selectExpr(str(i), "row") for i, test in enumerate(tests)))
    got = set(map(tuple, kept.collect()))
    wanted = {(i, row) for row, *each in truths for i, is_true in enumerate(each) if is_true}
    assert wanted
    assert got == wanted, {f"{tests[i]:.100}": row for i, row in got ^ wanted}
