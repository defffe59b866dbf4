# SPDX-License-Identifier: Apache-2.0
"""The reader on files that were put together by hand."""

import os
import re

import pyarrow.parquet as pq
import pytest
from damaged_files import DAMAGED, ONE, nested, one_page
from sound_files import SOUND
from transcoding import TINY_LIMITS, read, refusal, transcode

# The sanitizer reserves more address space than any limit on it would allow, so it enforces the cap itself.
CAPPED = os.environ | {"ASAN_OPTIONS": "max_allocation_size_mb=256:hard_rss_limit_mb=512"}


@pytest.fixture
def save(tmp_path):
    def write(data):
        (tmp_path / "in.parquet").write_bytes(data)
        return tmp_path / "in.parquet", tmp_path / "out.parquet"

    return write


@pytest.mark.parametrize("limits", [(), TINY_LIMITS], ids=["default", "tiny"])
@pytest.mark.parametrize("name", SOUND)
def test_sound_file(save, name, limits):
    data, values = SOUND[name]
    out = pq.ParquetFile(transcode(*save(data), *limits), coerce_int96_timestamp_unit="us")
    assert out.read()["c"].to_pylist() == values


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_file_is_refused_in_little_memory(save, name):
    data, cause = DAMAGED[name]
    line = refusal(*save(data), env=CAPPED)
    assert cause in line
    assert not re.search(r"[\x00-\x1f]", line)


def test_deepest_nesting_is_read(save):
    source, out = save(one_page([nested(100)], ONE))
    value = read(transcode(source, out.with_suffix(".orc")))["g"][0].as_py()
    for _ in range(98):
        value = value["g"]
    assert value == {"x": 1}


def test_negative_decimal_statistics(save):
    bounds = pq.read_metadata(transcode(*save(SOUND["fixed_decimal"][0]))).row_group(0).column(0).statistics
    assert (bounds.min_raw, bounds.max_raw, bounds.min) == (b"\xff\x85", b"\x00\x7b", -123)
