#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Writes sample.parquet, the file that `./dev demo` transcodes: readings of made-up weather stations."""

import datetime
import decimal
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def reading(rng: random.Random, hour: int) -> dict[str, object]:
    row: dict[str, object] = {
        "station": rng.choice(["harbour", "ridge", "airfield", "øy"]),
        "raining": rng.random() < 0.3,
        "celsius": rng.randrange(-80, 250) / 10,
        "rain_mm": decimal.Decimal(rng.randrange(400)).scaleb(-2),
        "wind": {"degrees": rng.randrange(360), "gusts": [rng.randrange(40) for _ in range(rng.randrange(4))]},
    }
    taken = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc) + datetime.timedelta(hours=hour)
    return {"taken": taken} | {name: None if rng.random() < 0.1 else value for name, value in row.items()}


def main() -> None:
    rng = random.Random(0)
    table = pa.Table.from_pylist([reading(rng, hour) for hour in range(500)])
    pq.write_table(table, Path(__file__).with_name("sample.parquet"), compression="snappy", store_schema=False)


if __name__ == "__main__":
    main()
