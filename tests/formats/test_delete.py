# SPDX-License-Identifier: Apache-2.0
"""`--delete` with bitmaps that CRoaring writes, against pyarrow's filter."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyroaring import BitMap, BitMap64
from random_tables import SHARED_LEAVES, random_table
from test_random_tables import SEEDS, pick, write_orc, write_parquet
from transcoding import SAMPLE, assert_same, left_out, read, refusal, transcode


def random_deletions(rng, rows):
    """Single rows and long stretches, and both in turn."""
    share = pick(rng, 0.0, 0.01, 0.5, 0.999)
    stretch = pick(rng, 150, 1100, 1500, 4000)
    gone = np.repeat(rng.random(rows // stretch + 1) < pick(rng, 0, 0.3, 0.8), stretch)[:rows]
    return gone | (rng.random(rows) < share)


@pytest.mark.parametrize("write", [write_parquet, write_orc])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_tables(tmp_path, seed, write):
    rng = np.random.default_rng([3, seed])
    table = random_table(rng, pick(rng, 33, 6000, 6000, 21_000), SHARED_LEAVES)
    write(rng, table, tmp_path / "in")
    gone = random_deletions(rng, table.num_rows)
    bitmap = pick(rng, BitMap, BitMap64)([*np.flatnonzero(gone).tolist(), table.num_rows + 70_000])
    (tmp_path / "gone").write_bytes(bitmap.serialize())
    first, rows = pick(rng, (0, table.num_rows), rng.integers(table.num_rows, size=2).tolist())
    out = transcode(
        *(tmp_path / "in", tmp_path / pick(rng, "out.orc", "out.parquet"), "--delete", tmp_path / "gone"),
        *("--first-row", first, "--rows", rows),
        *("--output-limit", pick(rng, 1, "100KB", "1GB"), "--input-limit", pick(rng, 1, "300KB", "1GB")),
    )
    assert_same(read(out), table.slice(first, rows).filter(~gone[first : first + rows]))


@pytest.mark.parametrize("states_rows", [{"write_page_index": True}, {"data_page_version": "2.0"}, {}])
def test_a_page_of_lists_with_no_wanted_row_is_not_read(tmp_path, states_rows):
    """Pages with a wrong checksum stand before, between and after the wanted rows."""
    table = pa.table({"l": [[10**15 + row] * (row % 4) for row in range(5000)]})
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    pq.write_table(table, tmp_path / "in", max_rows_per_page=100, write_page_checksum=True, **plain, **states_rows)
    stored = (tmp_path / "in").read_bytes()
    for row in 1, 999, 1301, 2999, 3101:
        stored = stored.replace((10**15 + row).to_bytes(8, "little"), bytes(8))
    (tmp_path / "in").write_bytes(stored)
    wanted = [*range(1000, 1299), *range(3000, 3050)]
    (tmp_path / "gone").write_bytes((BitMap(range(5000)) - BitMap(wanted)).serialize())
    arguments = tmp_path / "in", tmp_path / "out.parquet", "--delete", tmp_path / "gone"
    if states_rows:
        assert_same(read(transcode(*arguments)), table.take(wanted))
    else:
        assert "checksum" in refusal(*arguments)


def test_a_damaged_bitmap_is_refused(tmp_path):
    (tmp_path / "gone").write_bytes(BitMap([1, 5]).serialize()[:-1])
    line = refusal(SAMPLE, tmp_path / "out.orc", "--delete", tmp_path / "gone")
    assert line == "transcode: --delete: the Roaring bitmap is cut short"


def test_a_key_that_counts_rows_is_left_out(tmp_path):
    pq.write_table(pa.table({"n": [1, 2]}, metadata={"hive.acid.stats": "2,0,0"}), tmp_path / "in")
    for rows, keys in ([2], set()), ([1], {"hive.acid.stats"}):
        (tmp_path / "gone").write_bytes(BitMap(rows).serialize())
        assert left_out(tmp_path / "in", tmp_path / "out.parquet", "--delete", tmp_path / "gone") == keys
